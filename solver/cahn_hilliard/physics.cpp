#include "solver/cahn_hilliard/physics.hpp"

#include <algorithm>

namespace stencilsim::cahn_hilliard {

double Physics::spectral_radius(Range values) const {
  values += wells;
  const double middle = (wells.low + wells.high) / 2;
  const double offset = std::max(middle - values.low, values.high - middle);
  const double curvature = energy_unit() * (3 * offset * offset - phase_distance() * phase_distance() / 4);
  const double laplacian = 4 * (1 + mesh.aspect()) / (mesh.x().spacing * mesh.x().spacing);
  return mobility * laplacian * (kappa * laplacian + curvature);
}

double Physics::safe_spectral_radius(Range values) const {
  const double overshoot = 0.05 * phase_distance();
  return spectral_radius(values += {wells.low - overshoot, wells.high + overshoot});
}

schema::Keys physics_keys() {
  using namespace schema;
  const Key double_well =
      variant("double-well",
              {with_default("scale", number({}, positive), "0.25", "W"),
               with_default("wells", pair(number()), "[-1, 1]", "the two phases, a and b")},
              "W(c - a)^2 (b - c)^2");
  return {
      boundary_key({"no-flux"}, "periodic"),
      with_default("free_energy",
                   tagged("type", {double_well, planned("flory-huggins"), planned("formula")}, "double-well"),
                   "{}", "the bulk free energy f(c)"),
      required("kappa", number({}, positive), "the coefficient of the gradient energy"),
      with_default("mobility", formula({{"c", {}}}, positive), "1", "M"),
      with_default("laplacian", choice({"five-point"}, {"spectral"}), "five-point", "how it is discretised"),
      planned("domain"),
      planned("contact_angle", "90"),
      planned("thermal_noise", "0"),
      planned("long_range", "0")};
}

Physics read_physics(const Value& root, Diagnostics& diagnostics) {
  const Mesh mesh = read_mesh(root["grid"], root["boundary"], diagnostics);
  const Value& mobility = root["mobility"];
  if (!mobility.formula().is_constant()) mobility.fail("as a formula of c is not built yet in this version");
  const Value& energy = root["free_energy"];
  const auto [a, b] = energy["wells"].pair();
  if (a == b) energy["wells"].fail("must be two different values");
  return {mesh,
          energy["scale"].number(),
          {std::min(a, b), std::max(a, b)},
          root["kappa"].number(),
          mobility.number()};
}

}  // namespace stencilsim::cahn_hilliard
