#include "solver/design/projection.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

namespace stencilsim::design {

namespace {

constexpr double radius_per_feature = 1.3;

}  // namespace

double filter_radius(const PixelGrid& grid) {
  return std::max(radius_per_feature * grid.feature,
                  1.5 * std::min(grid.mesh.x().spacing, grid.mesh.y().spacing));
}

Projection::Projection(const PixelGrid& grid, const ConicFilter& filter, double steepness,
                       const Density& variables)
    : grid_(grid), filter_(filter), steepness_(steepness), filtered_(filter.applied_to(variables)) {
  const double at_ends = std::tanh(steepness / 2);
  for (const double value : filtered_)
    density_.push_back(std::clamp(0.5 + std::tanh(steepness * (value - 0.5)) / at_ends / 2, 0.0, 1.0));
}

Projection::Penalised Projection::penalised(double objective, Density gradient, double weight) const {
  Density by_filtered(gradient.size());
  if (weight > 0) objective -= weight * measure_narrowness(weight, gradient, by_filtered);
  const double at_ends = std::tanh(steepness_ / 2);
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    const double step = (2 * density_[i] - 1) * at_ends;
    by_filtered[i] += gradient[i] * steepness_ * (1 - step * step) / at_ends / 2;
  }
  return {objective, filter_.pulled_back(std::move(by_filtered))};
}

/// The geometric constraints of Zhou et al. (2015). Along the middle of a feature the filtered values are
/// level, and if it is wide enough they lie at least a margin away from ½.
double Projection::measure_narrowness(double weight, Density& by_density, Density& by_filtered) const {
  constexpr double selectivity = 24;
  const double margin = 1 / (4 * radius_per_feature * radius_per_feature);
  const double share = 1.0 / grid_.size() / margin / margin;
  const std::array per_pixel{filter_.radius() / grid_.mesh.x().spacing / 2,
                             filter_.radius() / grid_.mesh.y().spacing / 2};
  double sum = 0;
  for (int pixel = 0; pixel < grid_.size(); ++pixel) {
    const double lack_of_solid = std::max(0.5 + margin - filtered_[pixel], 0.0);
    const double lack_of_void = std::max(filtered_[pixel] - 0.5 + margin, 0.0);
    const double density = density_[pixel];
    const double lack = density * lack_of_solid * lack_of_solid + (1 - density) * lack_of_void * lack_of_void;

    const auto beside = [&, at = std::div(pixel, grid_.width())](int dx, int dy) {
      const int other = grid_.index(at.rem + dx, at.quot + dy);
      return other < 0 ? pixel : other;
    };
    const std::array ahead{beside(1, 0), beside(0, 1)};
    const std::array behind{beside(-1, 0), beside(0, -1)};
    std::array<double, 2> slope{};
    for (const int a : {0, 1}) slope[a] = (filtered_[ahead[a]] - filtered_[behind[a]]) * per_pixel[a];
    const double level = share * std::exp(-selectivity * (slope[0] * slope[0] + slope[1] * slope[1]));

    sum += level * lack;
    by_density[pixel] -= weight * level * (lack_of_solid * lack_of_solid - lack_of_void * lack_of_void);
    by_filtered[pixel] -= weight * level * 2 * ((1 - density) * lack_of_void - density * lack_of_solid);
    for (const int a : {0, 1}) {
      const double pull = 2 * selectivity * weight * level * lack * slope[a] * per_pixel[a];
      by_filtered[ahead[a]] += pull;
      by_filtered[behind[a]] -= pull;
    }
  }
  return sum;
}

}  // namespace stencilsim::design
