#include "solver/fdtd/absorber/profile.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "solver/fdtd/absorber/ladder.hpp"

namespace stencilsim::fdtd {
namespace {

/// A constant of the passive profile, for absorbers of 4, 10 and 32 cells.
struct Fitted {
  struct PowerLaw {
    double factor;
    double exponent;
  };
  static constexpr std::array thicknesses{4.0, 10.0, 32.0};

  /// Of 10·ω.
  std::array<PowerLaw, 3> laws;

  [[nodiscard]] double operator()(double cells, double omega) const {
    const auto at = [&](int i) {
      return laws[i].factor * std::pow(10 * std::clamp(omega, 0.003, 0.6), laws[i].exponent);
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

// These were fitted together, for the least echo of the ladder with its sheet: up to 75° and three times ω,
// in indices up to 3.5. Others would be as stable, but louder.
constexpr Fitted sigma_scale{{{{2.26, 0.063}, {2.36, 0.076}, {11.5, 0.160}}}};
constexpr Fitted sigma_power{{{{1.62, 0.055}, {1.99, 0.040}, {4.48, 0.048}}}};
constexpr Fitted sigma_steepening{{{{1.81, -0.005}, {2.31, -0.084}, {0.418, -0.138}}}};
constexpr Fitted kappa_scale{{{{0.66, 0.089}, {0.84, -0.016}, {2, 0.560}}}};
constexpr Fitted kappa_power{{{{2.25, 0.223}, {2.42, 0.091}, {5.25, 0.313}}}};
constexpr Fitted kappa_steepening{{{{6.48, -0.134}, {13.3, 0.070}, {65.1, -0.468}}}};
constexpr Fitted alpha_scale{{{{0.186, -0.673}, {0.2, -0.658}, {2.08, -0.132}}}};
constexpr Fitted alpha_growth{{{{0.734, 0.709}, {0.292, 0.688}, {0.0169, 0.146}}}};
constexpr Fitted alpha_bulge{{{{6.77, 0.691}, {16, 0.881}, {0.177, 0.009}}}};
constexpr Fitted loss_scale{{{{0.0876, -0.017}, {0.00808, -0.008}, {4.1e-05, -0.067}}}};

/// The ladder is only sampled, and knows no interfaces.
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
  // The memory then falls by exactly exp(−3.2·depth³) in a unit of time.
  const double per_step = std::expm1(3.2 * courant * depth * depth * depth);
  return {.sigma = per_step / courant, .kappa = 1 + per_step / 2};
}

Profile passive_profile(int half_cells, double omega, double courant) {
  const double cells = half_cells / 2.0;
  const auto fit = [&](const Fitted& constant) { return constant(cells, omega); };
  const double thinning = std::sqrt(std::min(1.0, Fitted::thicknesses.back() / cells));
  const Ramp sigma{thinning * fit(sigma_scale), fit(sigma_power), fit(sigma_steepening)};
  const Ramp kappa{thinning * fit(kappa_scale) / omega, fit(kappa_power), fit(kappa_steepening)};
  const Ramp loss{thinning * fit(loss_scale) * omega, 4, 1};

  Profile profile(half_cells + 1);
  for (int i = 1; i <= half_cells; ++i) {
    const double depth = 1.0 * i / half_cells;
    Stratum& here = profile[i];
    here.sigma = sigma(depth);
    here.alpha = std::min(1.0, fit(alpha_scale) * omega * std::pow(fit(alpha_growth), depth) *
                                   std::pow(fit(alpha_bulge), depth * (1 - depth)));
    // Stratum::stepped() needs a memory that outlasts a step.
    here.kappa = std::max(1 + kappa(depth), here.sigma / (1.8 / courant - here.alpha));
    here.loss = i % 2 == 0 ? loss(depth) : 0;
  }
  // κ and α shrink what returns of an evanescent wave. A faint lossy sheet at the face outweighs the rest.
  profile.front().loss = sheet_margin * Ladder(profile, courant).sheet_for_any_wave(omega);
  return profile;
}

}  // namespace stencilsim::fdtd
