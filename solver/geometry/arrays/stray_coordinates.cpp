#include "solver/geometry/arrays/stray_coordinates.hpp"

#include <algorithm>
#include <cmath>

namespace stencilsim {
namespace {

using Numbers = std::vector<double>;

/// Whether column `fast` runs one way while column `slow` stands still, and starts again when that moves on.
bool goes_through_grid(const Pixels& matrix, int slow, int fast) {
  const int rows = matrix.extent.height;
  const double slow_way = matrix(slow, rows - 1) - matrix(slow, 0);
  const double fast_way = matrix(fast, 1) - matrix(fast, 0);
  int moves = 0;
  int restarts = 0;
  for (int row = 1; row < rows; ++row) {
    const double slow_step = matrix(slow, row) - matrix(slow, row - 1);
    const bool goes_on = (matrix(fast, row) - matrix(fast, row - 1)) * fast_way > 0;
    if (!(slow_step == 0 ? goes_on : slow_step * slow_way > 0)) return false;
    moves += int{slow_step != 0};
    restarts += int{!goes_on};
  }
  return restarts > 0 && 2 * moves < rows;
}

double mean_step(const Numbers& line) {
  return (line.back() - line.front()) / static_cast<double>(line.size() - 1);
}

/// Whether the numbers are `step` apart, allowing for their rounding in a file.
bool has_step(const Numbers& line, double step) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    if (!(std::abs(line[i] - line[i - 1] - step) <= 0.02 * std::abs(step))) return false;
  }
  return true;
}

double largest_difference(const Numbers& a, const Numbers& b) {
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i) largest = std::max(largest, std::abs(a[i] - b[i]));
  return largest;
}

}  // namespace

bool lists_points(const Pixels& matrix) {
  return matrix.extent.width >= 3 && matrix.extent.height >= 6 &&
         (goes_through_grid(matrix, 0, 1) || goes_through_grid(matrix, 1, 0));
}

bool begins_with_coordinates(const Pixels& matrix, bool is_column) {
  // Fewer numbers than this are too often evenly spaced by chance.
  constexpr int fewest = 4;
  const auto [width, height] = matrix.extent;
  const int length = is_column ? height : width;
  std::vector<Numbers> lines(std::min(is_column ? width : height, 4));
  if (length < fewest || lines.size() < 2) return false;
  for (int k = 0; k < std::ssize(lines); ++k) {
    // Leave out the corner, which may hold anything.
    for (int i = length > fewest ? 1 : 0; i < length; ++i)
      lines[k].push_back(is_column ? matrix(k, i) : matrix(i, k));
  }
  const double step = mean_step(lines[0]);
  if (step == 0 || !has_step(lines[0], step)) return false;
  if (lines.size() == 2) return !has_step(lines[1], step);
  // A field may have a ramp along its edge too, but then the next line is much like it.
  const auto stalls = [&](double a, double b) { return (b - a) * step <= 0; };
  const bool is_ramp = mean_step(lines[1]) != 0 && has_step(lines[1], mean_step(lines[1]));
  if (!is_ramp && std::ranges::adjacent_find(lines[1], stalls) != lines[1].end()) return true;
  return largest_difference(lines[0], lines[1]) >
         10 * std::max(largest_difference(lines[1], lines[2]), largest_difference(lines[2], lines.back()));
}

}  // namespace stencilsim
