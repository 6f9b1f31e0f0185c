#include "solver/cahn_hilliard/integrators/stepping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/case/schema/duration.hpp"
#include "solver/phase_field/stepping/rkc_weights.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

/// The default Euler step, as a fraction of the stability limit.
constexpr double usual_euler_step = 0.8;
/// The most by which noise may shorten the step. Toward a pure phase, it would otherwise shrink without end.
constexpr double most_slowing_for_noise = 20;
/// etdrk4 is faster than rkc once the shortest wave's κk² is this many times f″ in the wells.
constexpr double etdrk4_stiffness = 30;

struct Choice {
  std::string method;
  std::string reason;
};

/// The method that `auto` stands for. The choice is the same on every device that holds the grid, so that
/// their results agree.
Choice fastest_method(const Stepping& stepping, const Scales& scales,
                      const std::optional<std::string>& of_device) {
  const Physics& physics = scales.physics();
  if (physics.thermal_noise > 0) return {"euler", "thermal_noise needs it"};
  if (physics.laplacian == Laplacian::spectral) return {"etdrk4", "the Laplacian is spectral"};
  if (const auto obstacle = physics.obstacle_to_modes()) return {"rkc", "the case has " + *obstacle};
  if (stepping.step) return {"rkc", "the step is fixed"};
  const double k2 = physics.largest_eigenvalue() / std::pow(physics.mesh.x().spacing, 2);
  if (!(physics.kappa * k2 > etdrk4_stiffness * scales.curvature(scales.wells())))
    return {"rkc", "the interfaces are only a few cells wide"};
  return of_device ? Choice{"rkc", *of_device} : Choice{"etdrk4", "the grid is fine beside the interfaces"};
}

/// The step at which the typical noise flux through a face, at the mean composition, is half of the most that
/// a face may move. The variance of a dilute mixture is then about 6 % low.
double longest_noisy_step(const Scales& scales) {
  const Physics& physics = scales.physics();
  const auto [range, limits] = std::pair(physics.energy.range, physics.energy.limits);
  const double room = std::min(limits.low == range.low ? HUGE_VAL : scales.mean() - range.low,
                               limits.high == range.high ? HUGE_VAL : range.high - scales.mean());
  const double spacing = std::min({physics.mesh.x().spacing, physics.mesh.y().spacing,
                                   physics.mesh.z ? physics.mesh.z->spacing : HUGE_VAL});
  const double strength = physics.thermal_noise * physics.mobility(scales.mean());
  if (!(strength > 0)) return HUGE_VAL;
  return std::pow(physics.confining_share() * room * spacing / 2, 2) * physics.mesh.cell_volume() / strength;
}

void check_noisy_step(const Stepping& stepping, const Scales& scales, Diagnostics& diagnostics) {
  const double longest = longest_noisy_step(scales);
  if (*stepping.step <= 1.001 * longest) return;
  scales.physics().keys["thermal_noise"].warn(
      diagnostics, fmt::format("is so strong for a mixture this dilute that keeping c within its range damps "
                               "the fluctuations. Lower time.step to {:.2g}, or take larger cells",
                               0.95 * longest));
}

double euler_step(const Stepping& stepping, const Scales& scales) {
  const Range initial = scales.initial().range;
  if (!stepping.step) {
    const double stable = usual_euler_step * 2 / scales.spectral_radius(scales.ahead_of(initial));
    const double longest = std::clamp(longest_noisy_step(scales), stable / most_slowing_for_noise, stable);
    // read_end() refuses a run of too many steps.
    const double end = read_end(stepping.keys, longest);
    return end / std::ceil(end / longest);
  }
  if (const double limit = 2 / scales.spectral_radius(scales.wells() += initial); *stepping.step > limit) {
    stepping.keys["step"].fail(
        fmt::format("is unstable: the limit of euler for this case is {:.7g}{}", limit,
                    scales.physics().thermal_noise > 0 ? "" : "; rkc takes longer steps"));
  }
  return *stepping.step;
}

void check_rkc_step(const Stepping& stepping, const Scales& scales) {
  if (!stepping.step) {
    // read_end() refuses a run of too many steps. The bound uses the mean of c, since extremes may decay.
    read_end(stepping.keys,
             rkc_stiffness_for(max_rkc_stages) / scales.spectral_radius(Range::of(scales.mean())));
    return;
  }
  const double limit =
      rkc_stiffness_for(max_rkc_stages) / scales.spectral_radius(scales.ahead_of(scales.initial().range));
  if (*stepping.step <= limit) return;
  stepping.keys["step"].fail(fmt::format(
      "needs more than {} stages: the limit of rkc for this case is {:.7g}", max_rkc_stages, limit));
}

/// Warns of a fixed step that is too long. ETDRK4's linear part gives an interface an inertia that grows as
/// the square of the step. At the limit used here, it delays the finest pattern by a few per cent.
void check_etdrk4_step(const Stepping& stepping, const Scales& scales, Diagnostics& diagnostics) {
  if (!stepping.step || !scales.phases()) return;
  const Phases& phases = *scales.phases();
  const double longest = 0.08 * std::pow(phases.values.width() * phases.interface_width, 2) /
                         (scales.mobility_unit() * phases.tension) *
                         std::sqrt(scales.physics().kappa / scales.curvature(phases.values));
  if (!(*stepping.step > longest)) return;
  stepping.keys["step"].warn(
      diagnostics,
      fmt::format("is so long that interfaces may lag behind with etdrk4. Lower it to {:.2g}, or "
                  "leave it out, so that it adapts",
                  0.95 * longest));
}

}  // namespace

void check_method(const Stepping& stepping, const Physics& physics, Diagnostics& diagnostics) {
  check_stepping(stepping, physics.thermal_noise > 0, diagnostics);
  if (const auto obstacle = physics.obstacle_to_modes(); obstacle && stepping.method == "etdrk4")
    stepping.keys["method"].fail("'etdrk4' does not work with " + *obstacle + "; use rkc");
}

Stepping settle(Stepping stepping, const Scales& scales, const std::optional<std::string>& obstacle,
                Diagnostics& diagnostics) {
  if (stepping.method == "auto") {
    const auto [method, reason] = fastest_method(stepping, scales, obstacle);
    diagnostics.note(fmt::format("time.method is {}, since {}", method, reason));
    stepping.method = method;
  }
  if (stepping.method == "euler") {
    stepping.step = euler_step(stepping, scales);
    check_noisy_step(stepping, scales, diagnostics);
  }
  if (stepping.method == "rkc") check_rkc_step(stepping, scales);
  if (stepping.method == "etdrk4") check_etdrk4_step(stepping, scales, diagnostics);
  return stepping;
}

}  // namespace stencilsim::cahn_hilliard
