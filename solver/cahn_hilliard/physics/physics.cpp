#include "solver/cahn_hilliard/physics/physics.hpp"

#include <algorithm>
#include <numbers>

namespace stencilsim::cahn_hilliard {
namespace {

schema::Key contact_angle_key() {
  using namespace schema;
  const Type angle = number({}, {.low = 0, .high = 180});
  return with_default(
      "contact_angle",
      record({with_default("x", one_or_pair(angle), "90", "The contact angle on the left and right sides."),
              with_default("y", one_or_pair(angle), "90", "The contact angle on the bottom and top sides."),
              with_default("z", one_or_pair(angle), "90",
                           "The contact angle on the two ends of z, on a 3D grid."),
              with_default("domain", angle, "90", "The contact angle on the domain's edge.")},
             {"x", "y", "z", "domain"}),
      "90",
      "The angle in degrees at which interfaces meet the walls, measured through the phase of higher c.");
}

Wetting read_wetting(const Value& angles, const Mesh& mesh, bool has_edge, Diagnostics& diagnostics) {
  std::vector<double> used{90};
  std::vector<double> unused;
  Wetting wetting;
  for (const int wall : possible_walls(mesh)) {
    const double angle = at_wall(angles, wall).number();
    const bool has_wall = wall_exists(wall, mesh, has_edge);
    (has_wall ? used : unused).push_back(angle);
    wetting.cosines[wall] = has_wall ? direction(angle)[0] : 0;
  }
  if (std::ranges::any_of(unused, [&](double angle) { return std::ranges::count(used, angle) == 0; })) {
    angles.warn(diagnostics, "has no effect where there is no wall: on a periodic side, or without a domain");
  }
  return wetting;
}

}  // namespace

double Wetting::strongest() const {
  const auto [least, most] = std::ranges::minmax(cosines);
  return std::max(-least, most);
}

double Physics::largest_eigenvalue() const {
  return (laplacian == Laplacian::spectral ? std::numbers::pi * std::numbers::pi : 4) *
         (1 + mesh.aspect() + mesh.aspect(2));
}

std::optional<std::string> Physics::obstacle_to_modes() const {
  if (!domain.is_whole_grid()) return "a domain";
  if (!mobility.is_constant()) return "a mobility that depends on c";
  if (thermal_noise > 0) return "thermal_noise";
  return std::nullopt;
}

schema::Keys physics_keys() {
  using namespace schema;
  return Keys{
      sides_key(),
      free_energy_key(),
      required("kappa", number({}, positive), "The coefficient of the gradient energy."),
      with_default("mobility", formula({{"c", {}}}, positive), "1",
                   "The mobility M, as a number or a formula of c."),
      with_default("thermal_noise", number({}, not_negative), "0", "The strength kT of conserved noise."),
      with_default("long_range", number({}, not_negative), "0",
                   "Adds this times (mean c - c) to the rate of c."),
      with_default("laplacian", choice({"five-point", "spectral"}), "five-point",
                   "How the Laplacian is discretised. In 3D, five-point stands for seven points."),
      domain_key(),
      contact_angle_key()};
}

Physics read_physics(Value& root, Diagnostics& diagnostics) {
  const std::optional<FreeEnergy> energy =
      diagnostics.try_reading([&] { return read_free_energy(root["free_energy"]); });
  const Mesh mesh = read_grid(root, diagnostics);
  fit_to_axes(root["contact_angle"], mesh.dimensions());
  const Wetting wetting =
      read_wetting(root["contact_angle"], mesh, !root["domain"].items().empty(), diagnostics);
  const Domain domain(
      root, mesh, wetting.cosines[edge_wall] != 0 ? Domain::Edge::cut : Domain::Edge::staircase, diagnostics);
  if (!energy) throw AlreadyReported();
  Physics physics{mesh,
                  wetting,
                  domain,
                  *energy,
                  root["kappa"].number(),
                  root["mobility"].formula(),
                  root["thermal_noise"].number(),
                  root["long_range"].number(),
                  root["laplacian"].is("spectral") ? Laplacian::spectral : Laplacian::five_point,
                  root};
  if (const auto obstacle = physics.obstacle_to_modes();
      obstacle && physics.laplacian == Laplacian::spectral) {
    root["laplacian"].fail("'spectral' does not work with " + *obstacle + "; use five-point");
  }
  return physics;
}

}  // namespace stencilsim::cahn_hilliard
