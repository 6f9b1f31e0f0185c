#include "solver/cahn_hilliard/physics/domain.hpp"

#include <algorithm>
#include <cmath>

namespace stencilsim::cahn_hilliard {
namespace {

Scene read_scene(const Value& shapes, const Mesh& mesh, Diagnostics& diagnostics) {
  const bool starts_full = shapes.items().empty() || shapes.items().front()["subtract"].flag();
  Scene scene(mesh, starts_full ? 1 : 0);
  for (const Value& shape : shapes.items()) {
    diagnostics.attempt([&] { scene.add(shape, shape["subtract"].flag() ? 0 : 1, diagnostics); });
  }
  return scene;
}

Wetting read_wetting(const Value& angles, const Mesh& mesh, bool has_edge, Diagnostics& diagnostics) {
  std::vector<double> used{90};
  std::vector<double> unused;
  const auto cosine = [&](const Value& angle, bool has_wall) {
    (has_wall ? used : unused).push_back(angle.number());
    return has_wall ? direction(angle.number())[0] : 0;
  };
  Wetting wetting{.edge = cosine(angles["domain"], has_edge)};
  for (int a = 0; a < 2; ++a) {
    for (int side = 0; side < 2; ++side) {
      wetting.sides[a][side] = cosine(angles[a == 0 ? "x" : "y"].part(side), !mesh.axes[a].periodic);
    }
  }
  if (std::ranges::any_of(unused, [&](double angle) { return std::ranges::count(used, angle) == 0; })) {
    angles.warn(diagnostics, "has no effect where there is no wall: on a periodic side, or without a domain");
  }
  return wetting;
}

}  // namespace

schema::Keys domain_keys() {
  using namespace schema;
  const Type angle = number({}, {.low = 0, .high = 180});
  return {
      optional(
          "domain",
          shape_list({with_default("subtract", boolean(), "false",
                                   "Whether the shape is cut out of the domain instead of added to it.")}),
          "The shapes that hold the material. The default is the whole grid."),
      with_default(
          "contact_angle",
          record(
              {with_default("x", one_or_pair(angle), "90", "The contact angle on the left and right sides."),
               with_default("y", one_or_pair(angle), "90", "The contact angle on the bottom and top sides."),
               with_default("domain", angle, "90", "The contact angle on the domain's edge.")},
              {"x", "y", "domain"}),
          "90",
          "The angle in degrees at which interfaces meet the walls, measured through the phase of higher "
          "c.")};
}

double Wetting::strongest() const {
  return std::max({std::abs(edge), std::abs(sides[0][0]), std::abs(sides[0][1]), std::abs(sides[1][0]),
                   std::abs(sides[1][1])});
}

Domain::Domain(const Value& root, const Mesh& mesh, Diagnostics& diagnostics)
    : cells_(mesh.extent()),
      scene_(read_scene(root["domain"], mesh, diagnostics)),
      wetting_(read_wetting(root["contact_angle"], mesh, !root["domain"].items().empty(), diagnostics)) {}

std::optional<LabelGrid> Domain::paint(int threads) const {
  return is_whole_grid() ? std::nullopt : std::optional(scene_.paint(cells_, {0.5, 0.5}, threads));
}

}  // namespace stencilsim::cahn_hilliard
