#include "solver/geometry/arrays/array_axes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "solver/case/tables/spelt_units.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim {
namespace {

enum class Bearing : std::uint8_t { unknown, x, y };

std::vector<std::string_view> words_of_name(std::string_view name) {
  return split_words(name, " _-.()[]0123456789");
}

/// Tells x from y by a name, such as x, X_um, nx or latitude.
Bearing bearing_of(std::string_view name) {
  const std::string lower = lower_case(name);
  for (const std::string_view word : words_of_name(lower)) {
    if (is_any_of(word,
                  {"x", "xs", "xx", "nx", "xc", "lon", "longitude", "easting", "column", "columns", "col"}))
      return Bearing::x;
    if (is_any_of(word, {"y", "ys", "yy", "ny", "yc", "lat", "latitude", "northing", "row", "rows"}))
      return Bearing::y;
  }
  return Bearing::unknown;
}

/// Whether a name is that of a position and nothing more: x_um is, but x_probe, field_x and row are not.
bool names_position(std::string_view name) {
  const std::string lower = lower_case(name);
  const auto belongs = [](std::string_view word) {
    const std::optional<Unit> unit =
        word.size() > 1 || word == "m" ? unit_spelt(word, UnitKind::spectrum) : std::nullopt;
    return (axis_named(word) && !word.starts_with("col") && !word.starts_with("row")) ||
           (unit && unit->dimension == dimension::length) || word.starts_with("coord") ||
           word.starts_with("pos") ||
           is_any_of(word, {"km", "axis", "grid", "centers", "centres", "edges", "projection"});
  };
  return axis_named(name) && std::ranges::all_of(words_of_name(lower), belongs);
}

void require_spatial(const StoredAxis& axis, int length) {
  if (length == 1 || names_x_or_y(axis.name)) return;
  const std::string lower = lower_case(axis.name);
  for (const std::string_view word : words_of_name(lower)) {
    if (is_any_of(word, {"time", "t", "frequency", "wavelength"}))
      throw ArrayFileError(
          fmt::format("its array runs along {}, where positions are needed", in_quotes(axis.name)));
  }
}

bool varies(std::span<const double> points) {
  return std::ranges::adjacent_find(points, std::not_equal_to()) != points.end();
}

/// A coordinate's points along axis 0 or 1 of the values. Empty if it does not run along that axis alone.
std::vector<double> points_along(const StoredCoordinate& coordinate, int axis) {
  const Pixels& points = coordinate.points;
  const auto [width, height] = points.extent;
  if (coordinate.axis.value_or(axis) != axis) return {};
  if (std::min(width, height) == 1) return points.values;
  std::array<std::vector<double>, 2> lines;
  for (int row = 0; row < height; ++row) lines[0].push_back(points(0, row));
  lines[1].assign(points.values.begin(), points.values.begin() + width);
  return varies(lines[1 - axis]) ? std::vector<double>{} : lines[axis];
}

struct AxisMatch {
  /// 2 for as many points as pixels, 1 for as many as their edges, and 0 if nothing fits.
  int score = 0;
  StoredAxis axis = {};
};

AxisMatch best_match(std::span<const StoredCoordinate> beside, int axis, int length, Bearing bearing) {
  AxisMatch best;
  for (const StoredCoordinate& coordinate : beside) {
    if (bearing_of(coordinate.name) != bearing) continue;
    std::vector<double> points = points_along(coordinate, axis);
    const int score = std::ssize(points) == length ? 2 : int{std::ssize(points) == length + 1};
    if (score > best.score) best = {score, {coordinate.name, std::move(points)}};
  }
  return best;
}

bool falls(const StoredAxis& axis) {
  const std::vector<double>& points = axis.coordinates;
  // netCDF keeps zeros for a dimension that has no coordinates.
  if (!varies(points)) return false;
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

std::optional<int> axis_named(std::string_view name) {
  if (const Bearing bearing = bearing_of(name); bearing != Bearing::unknown)
    return bearing == Bearing::x ? 0 : 1;
  const std::string lower = lower_case(name);
  const auto is_z = [](std::string_view word) { return is_any_of(word, {"z", "zs", "zz", "nz", "zc"}); };
  return std::ranges::any_of(words_of_name(lower), is_z) ? std::optional(2) : std::nullopt;
}

bool names_x_or_y(std::string_view name) { return bearing_of(name) != Bearing::unknown; }

bool could_be_coordinate(const StoredArray& array, const Pixels& values) {
  std::vector<std::uint64_t> sides = array.shape;
  std::erase(sides, 1);
  if (values.planes > 1)
    return names_position(array.name) &&
           (sides.size() == 1 || std::reduce(sides.begin(), sides.end(), std::uint64_t{1},
                                             std::multiplies()) == values.values.size());
  const std::uint64_t width = values.extent.width;
  const std::uint64_t height = values.extent.height;
  const bool fits = sides.size() == 1 ? sides[0] - width <= 1 || sides[0] - height <= 1
                                      : array.shape == std::vector{height, width};
  return fits && names_x_or_y(array.name) && names_position(array.name);
}

StoredCoordinate volume_coordinate(const StoredArray& array, Pixels points) {
  std::size_t stride = 1;
  for (int axis = 2; axis >= 0 && array.shape.size() >= 3; --axis) {
    std::vector<double> line(array.shape[array.shape.size() - 3 + axis]);
    for (std::size_t i = 0; i < line.size(); ++i) line[i] = points.values[i * stride];
    stride *= line.size();
    if (varies(line)) return {array.name, {{static_cast<int>(line.size()), 1}, line}, axis};
  }
  return {array.name, std::move(points)};
}

Pixels oriented(Pixels stored, bool is_x_first, std::array<StoredAxis, 2> axes,
                std::span<const StoredCoordinate> beside) {
  const auto [width, height] = stored.extent;
  const std::array lengths{height, width};
  const auto match = [&](int axis, bool is_x) {
    return best_match(beside, axis, lengths[axis], is_x ? Bearing::x : Bearing::y);
  };
  const auto& [first, second] = axes;
  const int lead_of_x_first =
      match(0, true).score + match(1, false).score - match(0, false).score - match(1, true).score;
  if (bearing_of(first.name) != bearing_of(second.name)) {
    is_x_first = bearing_of(first.name) == Bearing::x || bearing_of(second.name) == Bearing::y;
  } else if (lead_of_x_first != 0) {
    is_x_first = lead_of_x_first > 0;
  }
  for (int a = 0; a < 2; ++a) {
    require_spatial(axes[a], lengths[a]);
    if (names_x_or_y(axes[a].name) && names_position(axes[a].name) && varies(axes[a].coordinates)) continue;
    if (AxisMatch found = match(a, is_x_first == (a == 0)); found.score > 0) axes[a] = std::move(found.axis);
  }
  // Reversing all values flips both axes.
  const bool first_falls = falls(first);
  if (first_falls) std::ranges::reverse(stored.values);
  if (falls(second) != first_falls) {
    for (int row = 0; row < height; ++row) std::reverse(&stored(0, row), &stored(0, row) + width);
  }
  if (is_x_first) return transposed(stored);
  return stored;
}

Pixels oriented_volume(const Pixels& stored, bool is_x_first, std::array<StoredAxis, 3> axes,
                       std::span<const StoredCoordinate> beside) {
  const std::array lengths{stored.planes, stored.extent.height / stored.planes, stored.extent.width};
  const auto coordinate = [&](int axis, int a) {
    return std::ranges::find_if(beside, [&](const StoredCoordinate& one) {
      return axis_named(one.name) == axis && one.axis.value_or(a) == a &&
             one.points.values.size() - lengths[a] <= 1;
    });
  };
  // Each order lists the axis that is stored first, second and third. The usual one wins a tie.
  std::array<std::array<int, 3>, 6> orders{
      {{2, 1, 0}, {0, 1, 2}, {1, 0, 2}, {2, 0, 1}, {0, 2, 1}, {1, 2, 0}}};
  if (is_x_first) std::swap(orders[0], orders[1]);
  const std::array order = std::ranges::max(orders, {}, [&](const std::array<int, 3>& one) {
    int fit = 0;
    for (int a = 0; a < 3; ++a)
      fit += (axis_named(axes[a].name) == one[a] ? 4 : 0) + (coordinate(one[a], a) != beside.end() ? 1 : 0);
    return fit;
  });

  std::array<int, 3> cells{};
  std::array<std::int64_t, 3> strides{};
  std::int64_t corner = 0;
  for (std::int64_t stride = 1; const int a : {2, 1, 0}) {
    require_spatial(axes[a], lengths[a]);
    if (const auto found = coordinate(order[a], a); found != beside.end() && !varies(axes[a].coordinates))
      axes[a] = {found->name, found->points.values};
    const bool is_flipped = falls(axes[a]);
    cells[order[a]] = lengths[a];
    strides[order[a]] = is_flipped ? -stride : stride;
    if (is_flipped) corner += (lengths[a] - 1) * stride;
    stride *= lengths[a];
  }
  Pixels pixels{{cells[0], cells[1] * cells[2]}, std::vector<double>(stored.values.size()), {}, cells[2]};
  for (int row = 0; row < pixels.extent.height; ++row) {
    for (int x = 0; x < cells[0]; ++x)
      pixels(x, row) =
          stored.values[corner + x * strides[0] + row % cells[1] * strides[1] + row / cells[1] * strides[2]];
  }
  return pixels;
}

}  // namespace stencilsim
