#include "solver/fdtd/absorber/profile.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "solver/fdtd/absorber/ladder.hpp"
#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim::fdtd {
namespace {

/// The constants of a passive profile, fitted together for the least reflection. Stability does not depend on
/// them.
struct Fit {
  /// factor·(10·ω)^exponent.
  struct PowerLaw {
    double factor;
    double exponent;
  };
  /// One power law for each of `thicknesses`.
  using Constant = std::array<PowerLaw, 3>;

  std::array<double, 3> thicknesses;
  Interval omegas;
  Constant sigma_scale, sigma_power, sigma_steepening;
  Constant kappa_scale, kappa_power, kappa_steepening;
  Constant alpha_scale, alpha_growth, alpha_bulge;
  Constant loss_scale;

  [[nodiscard]] double value(const Constant& laws, double cells, double omega) const {
    const auto at = [&](int i) {
      return laws[i].factor * std::pow(10 * std::clamp(omega, omegas.low, omegas.high), laws[i].exponent);
    };
    const int i = cells > thicknesses[1] ? 1 : 0;
    const double part = std::log(cells / thicknesses[i]) / std::log(thicknesses[i + 1] / thicknesses[i]);
    return at(i) * std::pow(at(i + 1) / at(i), std::clamp(part, 0.0, 1.0));
  }
};

/// scale·d^power·steepening^(d³) at the depth d.
struct Ramp {
  double scale;
  double power;
  double steepening;

  [[nodiscard]] double operator()(double depth) const {
    return scale * std::pow(depth, power) * std::pow(steepening, depth * depth * depth);
  }
};

/// Fitted for the least reflection, lossy sheet included: up to 75° and three times ω, in indices up to 3.5.
constexpr Fit for_waves{
    .thicknesses = {4, 10, 32},
    .omegas = {0.003, 0.6},
    .sigma_scale = {{{2.26, 0.063}, {2.36, 0.076}, {11.5, 0.160}}},
    .sigma_power = {{{1.62, 0.055}, {1.99, 0.040}, {4.48, 0.048}}},
    .sigma_steepening = {{{1.81, -0.005}, {2.31, -0.084}, {0.418, -0.138}}},
    .kappa_scale = {{{0.66, 0.089}, {0.84, -0.016}, {2, 0.560}}},
    .kappa_power = {{{2.25, 0.223}, {2.42, 0.091}, {5.25, 0.313}}},
    .kappa_steepening = {{{6.48, -0.134}, {13.3, 0.070}, {65.1, -0.468}}},
    .alpha_scale = {{{0.186, -0.673}, {0.2, -0.658}, {2.08, -0.132}}},
    .alpha_growth = {{{0.734, 0.709}, {0.292, 0.688}, {0.0169, 0.146}}},
    .alpha_bulge = {{{6.77, 0.691}, {16, 0.881}, {0.177, 0.009}}},
    .loss_scale = {{{0.0876, -0.017}, {0.00808, -0.008}, {4.1e-05, -0.067}}},
};

/// Fitted for the least reflection together with the least Ladder::near_field_error() at 21 cells.
constexpr Fit for_near_fields{
    .thicknesses = {6, 10, 16},
    .omegas = {0.002, 0.02},
    .sigma_scale = {{{1.23, 0.272}, {1.62, 0.272}, {2.51, 0.272}}},
    .sigma_power = {{{0.521, -0.111}, {0.907, -0.111}, {1.12, -0.111}}},
    .sigma_steepening = {{{3.18, -0.344}, {3.56, -0.344}, {3.7, -0.344}}},
    .kappa_scale = {{{1.8, 0.433}, {1.43, 0.433}, {1.73, 0.433}}},
    .kappa_power = {{{2.98, 0.310}, {3.19, 0.310}, {4.86, 0.310}}},
    .kappa_steepening = {{{4.67, -0.145}, {10.1, -0.145}, {27.6, -0.145}}},
    .alpha_scale = {{{4.66, -0.239}, {5.55, -0.239}, {6.36, -0.239}}},
    .alpha_growth = {{{0.0578, 0.276}, {0.0373, 0.276}, {0.0149, 0.276}}},
    .alpha_bulge = {{{0.00736, -0.505}, {0.00416, -0.505}, {0.00567, -0.505}}},
    .loss_scale = {{{0.0182, -0.276}, {0.00322, -0.276}, {0.000402, -0.276}}},
};

/// A safety factor on the sheet's loss, since the ladder is only sampled and knows no interfaces.
constexpr double sheet_margin = 1.25;

}  // namespace

rules::EdgePoint<double> Stratum::stepped(double courant) const {
  if (sigma == 0) return {};
  const double half_rate = (alpha + sigma / kappa) * courant / 2;
  const double at_rest = alpha / (kappa * alpha + sigma);
  const double feed = (1 / kappa - at_rest) / (1 - half_rate);
  return {.decay = 2 * half_rate / (1 + half_rate), .feed = feed, .direct = feed + at_rest};
}

Stratum quiet_stratum(double depth, double courant) {
  // With these, the CPML's auxiliary field ψ falls by exactly exp(−3.2·depth³) in a unit of time.
  const double per_step = std::expm1(3.2 * courant * depth * depth * depth);
  return {.sigma = per_step / courant, .kappa = 1 + per_step / 2};
}

Profile passive_profile(int half_cells, double omega, double courant, Aim aim, double strength) {
  const Fit& fit = aim == Aim::waves ? for_waves : for_near_fields;
  const double cells = half_cells / 2.0;
  const auto of = [&](const Fit::Constant& constant) { return fit.value(constant, cells, omega); };
  const double thinning = std::sqrt(std::min(1.0, fit.thicknesses.back() / cells));
  const Ramp sigma{strength * thinning * of(fit.sigma_scale), of(fit.sigma_power), of(fit.sigma_steepening)};
  const Ramp kappa{thinning * of(fit.kappa_scale) / omega, of(fit.kappa_power), of(fit.kappa_steepening)};
  const Ramp loss{thinning * of(fit.loss_scale) * omega, 4, 1};

  Profile profile(half_cells + 1);
  for (int i = 1; i <= half_cells; ++i) {
    const double depth = 1.0 * i / half_cells;
    Stratum& here = profile[i];
    here.sigma = sigma(depth);
    here.alpha = std::min(1.0, of(fit.alpha_scale) * omega * std::pow(of(fit.alpha_growth), depth) *
                                   std::pow(of(fit.alpha_bulge), depth * (1 - depth)));
    // Stratum::stepped() needs an auxiliary field ψ that outlasts a step.
    here.kappa = std::max(1 + kappa(depth), here.sigma / (1.8 / courant - here.alpha));
    here.loss = i % 2 == 0 ? loss(depth) : 0;
  }
  // κ and α shrink what returns of an evanescent wave. A faint lossy sheet at the face outweighs the rest.
  profile.front().loss = sheet_margin * Ladder(profile, courant).sheet_for_any_wave(omega);
  return profile;
}

Profile strengthened(Profile profile, double strength) {
  for (Stratum& stratum : profile) {
    stratum.sigma *= strength;
    stratum.kappa = 1 + strength * (stratum.kappa - 1);
  }
  return profile;
}

}  // namespace stencilsim::fdtd
