#include "solver/fdtd/absorber/tempering.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace stencilsim::fdtd {
namespace {

using std::numbers::pi;

/// How far a pole can turn the permittivity negative: its share of all that is left just above its resonance.
double weight_of(const Pole& pole, const Permittivity& permittivity) {
  if (pole.stiffness == 0) return 1;
  double others = permittivity.epsilon;
  for (const Pole& other : permittivity.poles) {
    if (other.stiffness != pole.stiffness)
      others += std::min(0.0, other.susceptibility(std::sqrt(pole.stiffness)).real());
  }
  return pole.strength / (pole.strength + pole.stiffness * std::max(0.0, others));
}

/// Poles far from the band may be given friction, or give way to their value at its centre. Either spoils the
/// match with the material before the absorber, so this folds them only if that spoils it less.
void fold_far_poles(Permittivity& permittivity, const Band& band) {
  const double omega = 2 * pi * band.central;
  const auto far_part = [&](double at, double friction) {
    std::complex<double> sum;
    for (Pole pole : permittivity.poles) {
      if (!is_far(pole, band)) continue;
      pole.friction = friction * weight_of(pole, permittivity);
      sum += pole.susceptibility(at);
    }
    return sum;
  };
  const double constant = far_part(omega, 0).real();
  const double off_centre = std::midpoint(omega, 2 * pi * band.low);
  const double by_folding = std::abs(far_part(off_centre, 0) - constant);
  // Where a wave is still strong, the friction is about its own frequency.
  const double by_friction = std::abs(far_part(omega, omega) - constant);
  // A smaller constant would need a shorter step.
  if (constant <= 0 || by_friction < by_folding) return;
  permittivity.epsilon += constant;
  std::erase_if(permittivity.poles, [&](const Pole& pole) { return is_far(pole, band); });
}

}  // namespace

bool is_far(const Pole& pole, const Band& band) {
  const double ratio = std::sqrt(pole.stiffness) / (2 * pi * band.central);
  return pole.inertia > 0 && pole.friction == 0 && ratio > 0 && (ratio > 1.5 || ratio < 0.5);
}

Permittivity Tempering::applied_to(Permittivity permittivity, const Band& band, const Vacuum& vacuum) const {
  if (may_fold) fold_far_poles(permittivity, band);
  Permittivity result = permittivity;
  double of_poles = 0;
  for (Pole& pole : result.poles) {
    of_poles += std::max(0.0, pole.susceptibility(2 * pi * band.central).real());
    if (pole.inertia > 0) pole.friction += friction + backward_friction * weight_of(pole, permittivity);
  }
  result.conductivity += vacuum.permittivity() * (loss * of_poles + added_loss * (result.epsilon + of_poles));
  return result;
}

}  // namespace stencilsim::fdtd
