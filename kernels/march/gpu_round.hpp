// The launches that make up a round on a GPU. This is plain host code.
#pragma once

#include <vector>

#include "kernels/march/column_cut.hpp"
#include "kernels/march/gpu_plan.hpp"

namespace stencilsim::march {

struct GpuRoom {
  int multiprocessors;
  /// What a block may have.
  int shared_bytes;
};

struct PlannedLaunch {
  int variant;
  GpuPlan plan;
  std::vector<Column> columns;
};

/// The steps of the fastest round.
int best_depth(const Grid& grid, const EngineSetup& setup, GpuRoom room);

/// One launch or, where that is faster, one for the columns near walls and one for the others.
std::vector<PlannedLaunch> plan_round(const Grid& grid, const EngineSetup& setup, int steps, GpuRoom room);

}  // namespace stencilsim::march
