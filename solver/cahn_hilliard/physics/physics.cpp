#include "solver/cahn_hilliard/physics/physics.hpp"

#include <numbers>

namespace stencilsim::cahn_hilliard {
namespace {

/// With a domain, the sides that the case leaves open are walls.
void assume_walls(Value& boundary) {
  for (const char* axis : {"x", "y"}) {
    if (!boundary.is_given() || !boundary[axis].is_given()) boundary.assume(axis, "no-flux");
  }
}

}  // namespace

double Physics::largest_eigenvalue() const {
  return (laplacian == Laplacian::spectral ? std::numbers::pi * std::numbers::pi : 4) * (1 + mesh.aspect());
}

std::optional<std::string> Physics::obstacle_to_modes() const {
  if (!domain.is_whole_grid()) return "a domain";
  if (!mobility.is_constant()) return "a mobility that depends on c";
  if (thermal_noise > 0) return "thermal_noise";
  return std::nullopt;
}

schema::Keys physics_keys() {
  using namespace schema;
  Key boundary = boundary_key({"no-flux"}, "periodic");
  boundary.help += " With a domain, the default is no-flux.";
  return Keys{boundary,
              free_energy_key(),
              required("kappa", number({}, positive), "The coefficient of the gradient energy."),
              with_default("mobility", formula({{"c", {}}}, positive), "1",
                           "The mobility M, as a number or a formula of c."),
              with_default("thermal_noise", number({}, not_negative), "0",
                           "The strength kT of conserved noise."),
              with_default("long_range", number({}, not_negative), "0",
                           "Adds this times (mean c - c) to the rate of c."),
              with_default("laplacian", choice({"five-point", "spectral"}), "five-point",
                           "How the Laplacian is discretised.")} +
         domain_keys();
}

Physics read_physics(Value& root, Diagnostics& diagnostics) {
  const std::optional<FreeEnergy> energy =
      diagnostics.try_reading([&] { return read_free_energy(root["free_energy"]); });
  if (!root["domain"].items().empty()) assume_walls(root["boundary"]);
  const Mesh mesh = read_mesh(root["grid"], root["boundary"], diagnostics);
  const Domain domain(root, mesh, diagnostics);
  if (!energy) throw AlreadyReported();
  Physics physics{mesh,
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
