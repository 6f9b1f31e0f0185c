#include "kernels/cuda/margin_plan.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace stencilsim::cuda {
namespace {

/// The parts of runs that set cells of a region, which wraps around the grid.
std::vector<TurnedRun> runs_within(const TurnedCopies& copies, Region region, Extent extent) {
  std::vector<TurnedRun> found;
  const int first = wrapped(region.x, extent.width);
  const int width = std::min(region.width, extent.width);
  for (int y = region.y; y < region.y + std::min(region.height, extent.height); ++y) {
    for (const TurnedRun& run :
         std::ranges::equal_range(copies.runs, wrapped(y, extent.height), {}, &TurnedRun::y)) {
      for (const int part : {0, 1}) {
        for (const int start : {first, first - extent.width}) {
          const int x = run.x + part * copies.pitch;
          const int skipped = std::max(0, start - x);
          const int count = std::min(run.count, start + width - x) - skipped;
          if (count <= 0) continue;
          found.push_back({run.x + skipped,
                           run.y,
                           run.from_x + skipped,
                           run.from_y,
                           count,
                           run.cosine,
                           run.sine,
                           {part == 0, part == 1}});
        }
      }
    }
  }
  return found;
}

/// One box for each distance over which the runs copy, in either part.
std::vector<Region> sources_of(const std::vector<TurnedRun>& runs, int pitch) {
  std::map<std::pair<int, int>, Region> boxes;
  for (const TurnedRun& run : runs) {
    const Region own{run.from_x, run.from_y, run.count, 1};
    Region& box = boxes.try_emplace({run.from_x - run.x, run.from_y - run.y}, own).first->second;
    box = box | own;
  }
  std::vector<Region> sources;
  for (const auto& [distance, box] : boxes)
    sources.insert(sources.end(), {box, {box.x + pitch, box.y, box.width, box.height}});
  return sources;
}

}  // namespace

MarginPlan plan_margins(const TilePlan& tiles, const Grid& grid, const TurnedCopies& copies) {
  const StretchCutter cutter(grid, tiles.costs.rule().fields, copies.pitch, margin_stretch_length);
  MarginPlan plan{{0}, {}, {}};
  for (const Tile& tile : tiles.tiles) {
    const std::vector<TurnedRun> runs =
        runs_within(copies, tiles.costs.needed_by(tile), grid.stored_extent());
    for (const TurnedRun& run : runs) cutter.add(run, plan.stretches);
    plan.starts.push_back(static_cast<int>(plan.stretches.size()));
    plan.sources.push_back(sources_of(runs, copies.pitch));
  }
  return plan;
}

}  // namespace stencilsim::cuda
