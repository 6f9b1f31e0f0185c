#include "solver/design/pixel_grid.hpp"

#include "kernels/core/portable.hpp"

namespace stencilsim::design {

int PixelGrid::index(int x, int y) const {
  if (mesh.x().periodic) x = wrapped(x, width());
  if (mesh.y().periodic) y = wrapped(y, height());
  return x < 0 || x >= width() || y < 0 || y >= height() ? -1 : y * width() + x;
}

std::vector<std::vector<int>> PixelGrid::orbits() const {
  std::vector<std::vector<int>> all;
  std::vector<bool> is_taken(size());
  for (int first = 0; first < size(); ++first) {
    if (is_taken[first]) continue;
    std::vector<int>& orbit = all.emplace_back();
    const auto take = [&](int pixel) {
      if (!is_taken[pixel]) orbit.push_back(pixel);
      is_taken[pixel] = true;
    };
    take(first);
    for (std::size_t done = 0; done < orbit.size();) {
      const auto [y, x] = std::div(orbit[done++], width());
      if (mirrors.x) take(index(width() - 1 - x, y));
      if (mirrors.y) take(index(x, height() - 1 - y));
      if (mirrors.diagonal) take(x * width() + y);
    }
  }
  return all;
}

}  // namespace stencilsim::design
