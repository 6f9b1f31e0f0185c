#include "solver/design/conic_filter.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace stencilsim::design {

ConicFilter::ConicFilter(const PixelGrid& grid, double radius)
    : grid_(grid), radius_(radius), totals_(convolved(Density(grid.size(), 1))) {}

Density ConicFilter::applied_to(const Density& values) const {
  Density filtered = convolved(values);
  std::ranges::transform(filtered, totals_, filtered.begin(), std::divides());
  return filtered;
}

Density ConicFilter::pulled_back(Density gradient) const {
  std::ranges::transform(gradient, totals_, gradient.begin(), std::divides());
  return convolved(gradient);
}

Density ConicFilter::convolved(const Density& values) const {
  const auto& [along_x, along_y] = grid_.mesh.axes;
  const int width = grid_.width();
  const auto reach_x = static_cast<int>(radius_ / along_x.spacing);
  const auto reach_y = static_cast<int>(radius_ / along_y.spacing);
  Density sums(values.size());
  std::vector<double> padded(width + 2 * reach_x);
  for (int row = -reach_y; row < grid_.height() + reach_y; ++row) {
    if (grid_.index(0, row) < 0) continue;
    for (int i = 0; i < std::ssize(padded); ++i) {
      const int pixel = grid_.index(i - reach_x, row);
      padded[i] = pixel < 0 ? 0 : values[pixel];
    }
    for (int y = std::max(0, row - reach_y); y < std::min(grid_.height(), row + reach_y + 1); ++y) {
      double* const sum = &sums[grid_.index(0, y)];
      for (int dx = -reach_x; dx <= reach_x; ++dx) {
        const double weight = radius_ - std::hypot(dx * along_x.spacing, (row - y) * along_y.spacing);
        if (weight <= 0) continue;
        const double* const shifted = &padded[reach_x + dx];
#pragma omp simd
        for (int x = 0; x < width; ++x) sum[x] += weight * shifted[x];
      }
    }
  }
  return sums;
}

}  // namespace stencilsim::design
