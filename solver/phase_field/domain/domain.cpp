#include "solver/phase_field/domain/domain.hpp"

namespace stencilsim::phase_field {
namespace {

SolidScene read_scene(const Value& shapes, const Mesh& mesh, Diagnostics& diagnostics) {
  const bool starts_full = shapes.items().empty() || shapes.items().front()["subtract"].flag();
  SolidScene scene(mesh, starts_full ? 1 : 0);
  const auto label_of = [](const Value& keys) -> Label { return keys["subtract"].flag() ? 0 : 1; };
  for (const Value& shape : shapes.items()) {
    diagnostics.attempt([&] { scene.add(shape, label_of, diagnostics); });
  }
  return scene;
}

}  // namespace

schema::Key domain_key() {
  using namespace schema;
  return optional(
      "domain",
      solid_list({with_default("subtract", boolean(), "false",
                               "Whether the shape is cut out of the domain instead of added to it.")}),
      "The shapes that hold the material. The default is the whole grid.");
}

schema::Key sides_key() {
  schema::Key boundary = boundary_key({"no-flux"}, "periodic", 3);
  boundary.help += " With a domain, the default is no-flux.";
  return boundary;
}

Mesh read_grid(Value& root, Diagnostics& diagnostics) {
  Value& boundary = root["boundary"];
  const int dimensions = dimensions_of(root["grid"]);
  if (dimensions == 3 && root["params"].find("z") != nullptr)
    root["params"]["z"].fail("is a coordinate on a 3D grid; rename the param");
  fit_to_axes(boundary, dimensions);
  for (const char* axis : std::span(axis_names).first(dimensions)) {
    if (!root["domain"].items().empty() && (!boundary.is_given() || !boundary[axis].is_given()))
      boundary.assume(axis, "no-flux");
  }
  return read_mesh(root["grid"], boundary, diagnostics);
}

const Value& at_wall(const Value& record, int wall) {
  return wall == edge_wall ? record["domain"] : record[axis_names[axis_of(wall)]].part(wall % 2);
}

std::vector<int> possible_walls(const Mesh& mesh) {
  std::vector<int> walls(faces_in(mesh.dimensions()).begin(), faces_in(mesh.dimensions()).end());
  walls.push_back(edge_wall);
  return walls;
}

void fit_to_axes(Value& record, int dimensions) {
  if (dimensions == 3 || record.kind() != Value::Kind::map) return;
  // A single value for all sides has the record's own path.
  if (const Value& z = record["z"]; z.is_given() && z.path() != record.path()) Mesh{}.require_3d(z);
  record.drop("z");
}

Domain::Domain(const Value& root, const Mesh& mesh, Edge edge, Diagnostics& diagnostics)
    : keys_(root["domain"]), scene_(read_scene(root["domain"], mesh, diagnostics)), edge_(edge) {}

std::function<float(int, int)> Domain::indicator(int threads) const {
  return [mask = paint(threads)](int x, int y) { return !mask || (*mask)(x, y) != 0 ? 1.0F : 0.0F; };
}

std::optional<LabelGrid> Domain::paint(int threads) const {
  return is_whole_grid() ? std::nullopt : std::optional(scene_.paint(threads));
}

}  // namespace stencilsim::phase_field
