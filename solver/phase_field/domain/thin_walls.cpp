#include "solver/phase_field/domain/thin_walls.hpp"

#include <algorithm>
#include <utility>

#include "kernels/core/portable.hpp"
#include "solver/geometry/raster/outline_nodes.hpp"

namespace stencilsim::phase_field {
namespace {

/// Whether a wall blocks the straight way between two centres, and a detour of half a cell to either side.
/// The rim of a round post, which only clips the straight way, does not.
bool is_parted(const Patch& patch, Point from, Point to) {
  const auto meets_wall = [&](Point start, Point end) {
    double before = 0;
    // Shapes that abut leave seams of no width, which are no walls.
    return std::ranges::any_of(patch.along(start, end), [&](const LabelRun& run) {
      return run.end - std::exchange(before, run.end) > 1e-4 && run.label == 0;
    });
  };
  const auto blocks_detour = [&](double side) {
    const Point step{side * (to[1] - from[1]), side * (to[0] - from[0])};
    const Point first{from[0] + step[0], from[1] + step[1]};
    const Point second{to[0] + step[0], to[1] + step[1]};
    return meets_wall(from, first) || meets_wall(first, second) || meets_wall(second, to);
  };
  // Not quite half a cell, where the edges of rectangles often lie.
  return meets_wall(from, to) && blocks_detour(0.49) && blocks_detour(-0.49);
}

}  // namespace

std::array<std::vector<std::vector<int>>, 2> find_sealed_faces(const Scene& scene, const LabelGrid& mask,
                                                               int threads) {
  const Extent cells = scene.mesh().extent();
  std::array<std::vector<std::vector<int>>, 2> sealed;
  sealed.fill(std::vector<std::vector<int>>(cells.height));
  const OutlineSearch search{cells, [](Label /*label*/) { return true; },
                             [](Label /*label*/) { return false; }, threads};
  // Node (x, y) is the south-west corner of its cell.
  for_outline_nodes(scene, search, [&](int x, int y, const Patch& patch) {
    if (mask(x, y) == 0) return;
    if (mask(wrapped(x - 1, cells.width), y) != 0 && is_parted(patch, {-0.5, 0.5}, {0.5, 0.5}))
      sealed[0][y].push_back(x);
    if (mask(x, wrapped(y - 1, cells.height)) != 0 && is_parted(patch, {0.5, -0.5}, {0.5, 0.5}))
      sealed[1][y].push_back(x);
  });
  return sealed;
}

}  // namespace stencilsim::phase_field
