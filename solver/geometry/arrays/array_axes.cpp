#include "solver/geometry/arrays/array_axes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "solver/case/text/words.hpp"

namespace stencilsim {
namespace {

enum class Bearing : std::uint8_t { unknown, x, y };

/// Tells x from y by an axis's name, such as x, X_um, nx or latitude.
Bearing bearing_of(const StoredAxis& axis, int length) {
  const std::string name = lower_case(axis.name);
  for (const std::string_view word : split_words(name, " _-.([0123456789")) {
    if (is_any_of(word, {"x", "nx", "xc", "lon", "longitude", "easting", "column", "columns", "col"}))
      return Bearing::x;
    if (is_any_of(word, {"y", "ny", "yc", "lat", "latitude", "northing", "row", "rows"})) return Bearing::y;
    if (length > 1 && is_any_of(word, {"time", "t", "frequency", "wavelength"}))
      throw ArrayFileError(
          fmt::format("its array runs along {}, where x and y are needed", in_quotes(axis.name)));
  }
  return Bearing::unknown;
}

bool falls(const StoredAxis& axis) {
  const std::vector<double>& points = axis.coordinates;
  // netCDF keeps zeros for a dimension that has no coordinates.
  if (std::ranges::adjacent_find(points, std::not_equal_to()) == points.end()) return false;
  const double step = (points.back() - points.front()) / static_cast<double>(points.size() - 1);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (std::abs(points[i] - points.front() - static_cast<double>(i) * step) < std::abs(step) / 4) continue;
    throw ArrayFileError(fmt::format("its coordinates{} are not evenly spaced, as pixels are; resample it",
                                     axis.name.empty() ? "" : " along " + in_quotes(axis.name)));
  }
  return step < 0;
}

Pixels transposed(const Pixels& stored) {
  Pixels pixels{
      {stored.extent.height, stored.extent.width}, std::vector<double>(stored.values.size()), stored.white};
  for (int y = 0; y < pixels.extent.height; ++y) {
    for (int x = 0; x < pixels.extent.width; ++x) pixels(x, y) = stored(y, x);
  }
  return pixels;
}

}  // namespace

std::size_t first_plane_axis(std::span<const std::uint64_t> shape) {
  const auto are_ones = [](std::span<const std::uint64_t> sides) {
    return std::ranges::all_of(sides, [](std::uint64_t side) { return side == 1; });
  };
  for (std::size_t end = shape.size(); end >= 2; --end) {
    if (are_ones(shape.first(end - 2)) && are_ones(shape.subspan(end))) return end - 2;
  }
  throw ArrayFileError(
      fmt::format("its array has the shape ({}), where rows and columns are needed", fmt::join(shape, ", ")));
}

Pixels oriented(Pixels stored, bool is_x_first, const StoredAxis& first, const StoredAxis& second) {
  const auto [width, height] = stored.extent;
  const Bearing of_first = bearing_of(first, height);
  const Bearing of_second = bearing_of(second, width);
  if (of_first != of_second) is_x_first = of_first == Bearing::x || of_second == Bearing::y;
  // Reversing all values flips both axes.
  const bool first_falls = falls(first);
  if (first_falls) std::ranges::reverse(stored.values);
  if (falls(second) != first_falls) {
    for (int row = 0; row < height; ++row) std::reverse(&stored(0, row), &stored(0, row) + width);
  }
  if (is_x_first) return transposed(stored);
  return stored;
}

}  // namespace stencilsim
