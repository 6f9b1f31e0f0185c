#include "solver/fdtd/materials/transparent.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

namespace stencilsim::fdtd {
namespace {

constexpr double loosest_tolerance = 1e-3;
constexpr int band_samples = 33;

double omega_of(double frequency) { return 2 * std::numbers::pi * frequency; }

/// The poles of one material that may go, and how well a constant and the shared pole stand in for them.
class PoleReduction {
 public:
  PoleReduction(const Material& material, const Band& band) : material_(material), fitted_(band) {
    // Beyond its data a material is only a guess, and one guess is as good as another.
    if (material.validity) {
      fitted_ = {std::max(band.low, material.validity->band.low),
                 std::min(band.high, material.validity->band.high)};
    }
    if (material.graded || fitted_.low >= fitted_.high) return;
    const double margin = material.validity ? 1.1 : 2;
    for (const Pole& pole : material.poles) {
      const double resonance = std::sqrt(pole.stiffness);
      const bool is_far =
          resonance > omega_of(fitted_.high) * margin || resonance < omega_of(fitted_.low) / margin;
      if (pole.inertia > 0 && resonance > 0 && is_far && is_lossless(pole)) far_.push_back(pole);
    }
  }

  /// The material with its far poles replaced by a shared pole at this frequency, or unchanged if nothing is
  /// gained.
  [[nodiscard]] Material reduced(double shared_frequency, double tolerance) const {
    const Pole shared{1, std::pow(omega_of(shared_frequency), 2), 0, 1};
    std::vector<Pole> replaced = far_;
    // A pole that stood in for lower ones would shorten the step.
    while (
        std::ranges::any_of(replaced, [&](const Pole& pole) { return pole.stiffness >= shared.stiffness; })) {
      if (const Fit fit = fit_to(replaced, shared, tolerance); fit.misfit <= tolerance)
        return with(replaced, fit);
      const auto misfit_if_kept = [&](const Pole& kept) {
        std::vector<Pole> rest = replaced;
        std::erase(rest, kept);
        return fit_to(rest, shared, tolerance).misfit;
      };
      std::erase(replaced, Pole(*std::ranges::min_element(replaced, {}, misfit_if_kept)));
    }
    return material_;
  }

 private:
  struct Fit {
    double constant;
    Pole pole;
    /// The largest error in the band, relative to |ε|.
    double misfit;
  };

  [[nodiscard]] double sample(int i) const {
    return std::lerp(fitted_.low, fitted_.high, i / (band_samples - 1.0));
  }
  [[nodiscard]] double magnitude(double frequency) const {
    return std::abs(material_.epsilon + material_.susceptibility(frequency));
  }

  /// A fit to a table leaves a trace of damping. The damping ignored here would limit Q to 10⁸.
  [[nodiscard]] bool is_lossless(const Pole& pole) const {
    return std::ranges::all_of(std::array{fitted_.low, fitted_.high}, [&](double frequency) {
      return pole.susceptibility(omega_of(frequency)).imag() <= 1e-8 * magnitude(frequency);
    });
  }

  /// Fits a constant and the shared pole's strength to these poles, by least squares. `shared` has the
  /// strength 1.
  [[nodiscard]] Fit fit_to(const std::vector<Pole>& poles, Pole shared, double tolerance) const {
    std::array<double, band_samples> wanted{};
    std::array<double, band_samples> shape{};
    double mean_wanted = 0;
    double mean_shape = 0;
    for (int i = 0; i < band_samples; ++i) {
      for (const Pole& pole : poles) wanted[i] += pole.susceptibility(omega_of(sample(i))).real();
      shape[i] = shared.susceptibility(omega_of(sample(i))).real();
      mean_wanted += wanted[i] / band_samples;
      mean_shape += shape[i] / band_samples;
    }
    double covariance = 0;
    double variance = 0;
    for (int i = 0; i < band_samples; ++i) {
      covariance += (wanted[i] - mean_wanted) * (shape[i] - mean_shape);
      variance += std::pow(shape[i] - mean_shape, 2);
    }
    shared.strength = covariance / variance;
    // The shared pole is dropped only if even the group index can do without it.
    const double group_share = shared.strength * std::pow(omega_of(fitted_.high) * shape.back(), 2);
    if (!(group_share > tolerance / 4 * magnitude(fitted_.high))) shared.strength = 0;

    Fit fit{mean_wanted - shared.strength * mean_shape, shared, 0};
    // A smaller constant would need a shorter step.
    if (fit.constant < 0) fit.misfit = HUGE_VAL;
    for (int i = 0; i < band_samples; ++i) {
      const double error = fit.constant + shared.strength * shape[i] - wanted[i];
      fit.misfit = std::max(fit.misfit, std::abs(error) / magnitude(sample(i)));
    }
    return fit;
  }

  [[nodiscard]] Material with(const std::vector<Pole>& replaced, const Fit& fit) const {
    Material made = material_;
    made.epsilon += fit.constant;
    for (const Pole& pole : replaced) std::erase(made.poles, pole);
    if (fit.pole.strength > 0) made.poles.insert(made.poles.begin(), fit.pole);
    return made;
  }

  const Material& material_;
  Interval fitted_;
  std::vector<Pole> far_;
};

/// The grid itself errs by (kΔ)²/12 of ε. A tolerance below that never stands in the way of convergence.
double tolerance_on(const Mesh& mesh, const std::vector<Material>& materials, double frequency,
                    const Vacuum& vacuum) {
  double densest = 1;
  for (const Material& material : materials)
    densest = std::max(densest, material.mu * (material.epsilon + material.susceptibility(frequency).real()));
  const double phase = omega_of(frequency) / vacuum.speed * std::min(mesh.x().spacing, mesh.y().spacing);
  return std::min(loosest_tolerance, densest * phase * phase / 12 / 4);
}

}  // namespace

std::vector<Material> with_far_poles_reduced(const std::vector<Material>& materials, const Band& band,
                                             const Mesh& mesh, const Vacuum& vacuum) {
  const double tolerance = tolerance_on(mesh, materials, band.central, vacuum);
  std::vector<Material> best = materials;
  std::optional<std::size_t> fewest;
  // A lower pole leaves more to the constant, and so allows a longer step. A higher one bends less.
  for (const double above_band : {2.0, 2.5, 3.0, 4.0, 6.0}) {
    const double shared_frequency = above_band * band.high;
    std::vector<Material> reduced;
    std::size_t own_poles = 0;
    for (const Material& material : materials) {
      reduced.push_back(PoleReduction(material, band).reduced(shared_frequency, tolerance));
      own_poles += std::ranges::count_if(reduced.back().poles, [&](const Pole& pole) {
        return std::ranges::count(material.poles, pole) > 0;
      });
    }
    if (fewest && own_poles >= *fewest) continue;
    fewest = own_poles;
    best = std::move(reduced);
  }
  return best;
}

}  // namespace stencilsim::fdtd
