#include "solver/design/initial_density.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/geometry/shapes/image.hpp"

namespace stencilsim::design {
namespace {

/// Each pixel takes the mean of the array's entries under it.
Density resampled(const Pixels& array, const PixelGrid& grid) {
  const auto under = [](int pixel, int pixels, int entries) {
    return overlaps({1.0 * pixel, pixel + 1.0}, {0, 1.0 * pixels}, entries);
  };
  Density density;
  for (int y = 0; y < grid.height(); ++y) {
    const std::vector<Weighted> rows = under(y, grid.height(), array.extent.height);
    for (int x = 0; x < grid.width(); ++x) {
      double sum = 0;
      double total = 0;
      for (const auto [column, of_column] : under(x, grid.width(), array.extent.width)) {
        for (const auto [row, of_row] : rows) {
          sum += of_column * of_row * array(column, row);
          total += of_column * of_row;
        }
      }
      density.push_back(sum / total / array.white.value_or(1));
    }
  }
  return density;
}

Density sampled(const Formula& formula, const PixelGrid& grid) {
  Density density;
  for (int y = 0; y < grid.height(); ++y) {
    for (int x = 0; x < grid.width(); ++x) density.push_back(grid.mesh.x().position(x + 0.5));
    formula.evaluate_row(grid.mesh.y().position(y + 0.5), std::span(density).last(grid.width()));
  }
  return density;
}

}  // namespace

schema::Key initial_density_key() {
  using namespace schema;
  const Keys array{required("file", file(), "An array that spans the region: HDF5, NumPy, PNG or text."),
                   optional("dataset", text(), "The array's name, if the file holds several.")};
  return with_default("initial", either({formula_of_position(), record(array)}), "0.5",
                      "The density, from 0 to 1: a number, a formula of x and y, or a file.");
}

Density read_initial_density(const Value& initial, const PixelGrid& grid) {
  constexpr double rounding = 1e-6;
  Density density = initial.kind() == Value::Kind::map ? resampled(read_pixels(initial), grid)
                                                       : sampled(initial.formula(), grid);
  for (int pixel = 0; double& value : density) {
    const auto [y, x] = std::div(pixel++, grid.width());
    if (!(value >= -rounding && value <= 1 + rounding)) {
      initial.fail(fmt::format("is {:.6g} at x = {:.6g}, y = {:.6g}, but a density lies between 0 and 1",
                               value, grid.mesh.x().position(x + 0.5), grid.mesh.y().position(y + 0.5)));
    }
    value = std::clamp(value, 0.0, 1.0);
  }
  return density;
}

std::vector<Weighted> overlaps(Interval stretch, Interval whole, int parts) {
  const double part = (whole.high - whole.low) / parts;
  const double low = std::max(0.0, (stretch.low - whole.low) / part);
  const double high = std::min<double>(parts, (stretch.high - whole.low) / part);
  std::vector<Weighted> found;
  for (auto i = static_cast<int>(std::min<double>(low, parts)); i < high; ++i) {
    const double length = (std::min<double>(high, i + 1) - std::max<double>(low, i)) * part;
    if (length > 1e-9 * std::min(part, stretch.high - stretch.low)) found.push_back({i, length});
  }
  return found;
}

}  // namespace stencilsim::design
