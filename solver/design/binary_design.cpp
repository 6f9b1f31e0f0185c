#include "solver/design/binary_design.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "kernels/core/portable.hpp"

namespace stencilsim::design {

BinaryDesign::BinaryDesign(const PixelGrid& grid, const Density& density)
    : grid_(grid), orbits_(grid.orbits()), is_solid_(grid.size()) {
  for (const int a : {0, 1})
    diameter_[a] = std::max(1, static_cast<int>(std::ceil(grid.feature / grid.mesh.axes[a].spacing - 1e-6)));
  for (int y = 0; y < diameter_[1]; ++y) {
    for (int x = 0; x < diameter_[0]; ++x) {
      if (std::hypot((x + 0.5) / diameter_[0] - 0.5, (y + 0.5) / diameter_[1] - 0.5) < 0.5)
        disc_.push_back({x, y});
    }
  }
  // All starts as void.
  const auto discs = static_cast<std::size_t>(grid.width() + diameter_[0]) * (grid.height() + diameter_[1]);
  in_disc_.fill(std::vector<int>(discs));
  covers_ = {std::vector(grid.size(), static_cast<int>(disc_.size())), std::vector(grid.size(), 0)};
  for (int pixel = 0; pixel < grid.size(); ++pixel) {
    const auto [y, x] = std::div(pixel, grid.width());
    for (const auto [dx, dy] : disc_) ++in_disc_[0][disc_index(x - dx, y - dy)];
  }
  for (const std::vector<int>& orbit : orbits_) {
    if (density[orbit.front()] > 0.5) std::ranges::for_each(orbit, [&](int pixel) { flip(pixel); });
  }
}

int BinaryDesign::disc_index(int x, int y) const {
  const auto along = [&](int a, int at) {
    const Axis& axis = grid_.mesh.axes[a];
    return axis.periodic ? wrapped(at, axis.cells) : at + diameter_[a];
  };
  return along(1, y) * (grid_.width() + diameter_[0]) + along(0, x);
}

void BinaryDesign::count_in(Offset corner, bool kind, int change) {
  int& count = in_disc_[kind ? 1 : 0][disc_index(corner[0], corner[1])];
  const bool was_pure = count == 0;
  count += change;
  if (was_pure == (count == 0)) return;
  for (const auto [dx, dy] : disc_) {
    if (const int pixel = grid_.index(corner[0] + dx, corner[1] + dy); pixel >= 0)
      covers_[kind ? 0 : 1][pixel] -= change;
  }
}

void BinaryDesign::flip(int pixel) {
  const auto [y, x] = std::div(pixel, grid_.width());
  const bool was_solid = is_solid_[pixel];
  is_solid_[pixel] = !was_solid;
  for (const auto [dx, dy] : disc_) {
    count_in({x - dx, y - dy}, !was_solid, 1);
    count_in({x - dx, y - dy}, was_solid, -1);
  }
}

bool BinaryDesign::is_narrow(int pixel) const {
  const auto [y, x] = std::div(pixel, grid_.width());
  const auto differs = [&](int other) { return other >= 0 && is_solid_[other] != is_solid_[pixel]; };
  if (diameter_[0] > 2 && differs(grid_.index(x - 1, y)) && differs(grid_.index(x + 1, y))) return true;
  if (diameter_[1] > 2 && differs(grid_.index(x, y - 1)) && differs(grid_.index(x, y + 1))) return true;
  const std::vector<int>& covers = covers_[is_solid_[pixel] ? 1 : 0];
  for (const int dy : {0, -1, 1}) {
    for (const int dx : {0, -1, 1}) {
      if (const int other = grid_.index(x + dx, y + dy); other >= 0 && covers[other] > 0) return false;
    }
  }
  return true;
}

bool BinaryDesign::is_on_outline(int pixel) const {
  const auto [y, x] = std::div(pixel, grid_.width());
  return std::ranges::any_of(
      std::array{grid_.index(x + 1, y), grid_.index(x - 1, y), grid_.index(x, y + 1), grid_.index(x, y - 1)},
      [&](int other) { return other < 0 || is_solid_[other] != is_solid_[pixel]; });
}

std::vector<int> BinaryDesign::narrow_pixels(bool kind) const {
  std::vector<int> found;
  for (int pixel = 0; pixel < grid_.size(); ++pixel) {
    if (is_solid_[pixel] == kind && is_narrow(pixel)) found.push_back(pixel);
  }
  return found;
}

/// Lays a solid disc over each narrow solid pixel.
void BinaryDesign::widen_solid() {
  std::vector<bool> is_covered(grid_.size());
  for (const int pixel : narrow_pixels(true)) {
    const auto [y, x] = std::div(pixel, grid_.width());
    for (const auto [dx, dy] : disc_) {
      const int other = grid_.index(x + dx - diameter_[0] / 2, y + dy - diameter_[1] / 2);
      if (other >= 0) is_covered[other] = true;
    }
  }
  for (const std::vector<int>& orbit : orbits_) {
    if (is_solid_[orbit.front()] || std::ranges::none_of(orbit, [&](int pixel) { return is_covered[pixel]; }))
      continue;
    for (const int pixel : orbit) flip(pixel);
  }
}

/// Flipping narrow solid and narrow void in turn changes least, but may go round in circles. From then on the
/// solid only grows, which has to end.
void BinaryDesign::repair() {
  constexpr int most_turns = 20;
  for (int turn = 0; !narrow_pixels(true).empty() || !narrow_pixels(false).empty(); ++turn) {
    if (turn < most_turns) {
      for (const int pixel : narrow_pixels(true)) flip(pixel);
    } else {
      widen_solid();
    }
    for (const int pixel : narrow_pixels(false)) flip(pixel);
  }
}

bool BinaryDesign::try_flipping(std::span<const int> pixels) {
  const auto has_narrow_surroundings = [&](int pixel) {
    const auto [y, x] = std::div(pixel, grid_.width());
    for (int dy = -diameter_[1]; dy <= diameter_[1]; ++dy) {
      for (int dx = -diameter_[0]; dx <= diameter_[0]; ++dx) {
        if (const int other = grid_.index(x + dx, y + dy); other >= 0 && is_narrow(other)) return true;
      }
    }
    return false;
  };
  for (const int pixel : pixels) flip(pixel);
  if (std::ranges::none_of(pixels, has_narrow_surroundings)) return true;
  for (const int pixel : pixels) flip(pixel);
  return false;
}

}  // namespace stencilsim::design
