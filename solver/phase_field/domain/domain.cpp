#include "solver/phase_field/domain/domain.hpp"

namespace stencilsim::phase_field {
namespace {

Scene read_scene(const Value& shapes, const Mesh& mesh, Diagnostics& diagnostics) {
  const bool starts_full = shapes.items().empty() || shapes.items().front()["subtract"].flag();
  Scene scene(mesh, starts_full ? 1 : 0);
  for (const Value& shape : shapes.items()) {
    diagnostics.attempt([&] { scene.add(shape, shape["subtract"].flag() ? 0 : 1, diagnostics); });
  }
  return scene;
}

}  // namespace

schema::Key domain_key() {
  using namespace schema;
  return optional(
      "domain",
      shape_list({with_default("subtract", boolean(), "false",
                               "Whether the shape is cut out of the domain instead of added to it.")}),
      "The shapes that hold the material. The default is the whole grid.");
}

schema::Key sides_key() {
  schema::Key boundary = boundary_key({"no-flux"}, "periodic");
  boundary.help += " With a domain, the default is no-flux.";
  return boundary;
}

Mesh read_grid(Value& root, Diagnostics& diagnostics) {
  Value& boundary = root["boundary"];
  for (const char* axis : {"x", "y"}) {
    if (!root["domain"].items().empty() && (!boundary.is_given() || !boundary[axis].is_given()))
      boundary.assume(axis, "no-flux");
  }
  return read_mesh(root["grid"], boundary, diagnostics);
}

const Value& at_wall(const Value& record, int wall) {
  return wall == edge_wall ? record["domain"] : record[axis_of(wall) == 0 ? "x" : "y"].part(wall % 2);
}

Domain::Domain(const Value& root, const Mesh& mesh, Edge edge, Diagnostics& diagnostics)
    : keys_(root["domain"]),
      cells_(mesh.extent()),
      scene_(read_scene(root["domain"], mesh, diagnostics)),
      edge_(edge) {}

std::function<float(int, int)> Domain::indicator(int threads) const {
  return [mask = paint(threads)](int x, int y) { return !mask || (*mask)(x, y) != 0 ? 1.0F : 0.0F; };
}

std::optional<LabelGrid> Domain::paint(int threads) const {
  return is_whole_grid() ? std::nullopt : std::optional(scene_.paint(cells_, {0.5, 0.5}, threads));
}

}  // namespace stencilsim::phase_field
