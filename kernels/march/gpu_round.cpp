#include "kernels/march/gpu_round.hpp"

#include <algorithm>

namespace stencilsim::march {
namespace {

/// The variant that would serve the whole grid.
int variant_on(const Grid& grid, const RuleProgram& program) {
  return grid.has(generated::at_walls) ? static_cast<int>(program.variants.size()) - 1 : 0;
}

GpuPlan plan_for(const Grid& grid, const RuleProgram& program, int variant, int steps, GpuRoom room) {
  return {program, variant, steps, {grid.extent().width, grid.slab().plane}, room.shared_bytes};
}

}  // namespace

int best_depth(const Grid& grid, const EngineSetup& setup, GpuRoom room) {
  const RuleProgram& program = *setup.program;
  if (setup.max_steps == 1 || std::ranges::count(program.fields, Role::state, &FieldSpec::role) == 0)
    return 1;
  const auto time_with = [&](int steps) {
    return plan_for(grid, program, variant_on(grid, program), steps, room).time;
  };
  const int asked = grid.device().options().tiling.depth;
  const double limit = asked == 0 ? time_with(1) : asked == 1 ? 0 : HUGE_VAL;
  return time_with(GpuPlan::deepest) < limit ? GpuPlan::deepest : 1;
}

std::vector<PlannedLaunch> plan_round(const Grid& grid, const EngineSetup& setup, int steps, GpuRoom room) {
  const int variant = variant_on(grid, *setup.program);
  const GpuPlan general = plan_for(grid, *setup.program, variant, steps, room);
  const MarchShape& shape = general.shape;
  ColumnRequest request{{shape.own_width(), shape.own_height()},
                        shape.columns,
                        shape.rim,
                        shape.rim + shape.lag + 1,
                        room.multiprocessors};
  ColumnCut all = cut_into_columns(grid, setup, request);
  if (variant == 0) return {{variant, general, std::move(all.columns)}};

  const GpuPlan plain = plan_for(grid, *setup.program, 0, steps, room);
  request.alignment = std::max(shape.columns, plain.shape.columns);
  request.tile = {
      std::min(shape.own_width(), plain.shape.own_width()) / request.alignment * request.alignment,
      std::min(shape.own_height(), plain.shape.own_height())};
  request.near = Near::walls;
  ColumnCut walled = cut_into_columns(grid, setup, request);
  request.near = Near::no_walls;
  ColumnCut open = cut_into_columns(grid, setup, request);
  if (walled.turns + open.turns * plain.time / general.time >= all.turns)
    return {{variant, general, std::move(all.columns)}};
  return {{variant, general, std::move(walled.columns)}, {0, plain, std::move(open.columns)}};
}

}  // namespace stencilsim::march
