// Chooses how a GPU's blocks hold a pipeline. This is plain host code.
#pragma once

#include <cmath>

#include "kernels/march/gpu_launch.hpp"
#include "kernels/march/pipeline.hpp"

namespace stencilsim::march {

struct GpuPlan {
  /// A third step's planes would leave the registers only a tile that is mostly rim.
  static constexpr int deepest = 2;

  /// `plane` is the extent of one of the grid's, and `shared_bytes` what a block may have.
  GpuPlan(const RuleProgram& program, int variant, int steps, Extent plane, int shared_bytes);

  Pipeline line;
  MarchShape shape{};
  /// For one step of one plane, in cycles of a multiprocessor. Infinite if no tile would hold more than its
  /// rim.
  double time = HUGE_VAL;
};

}  // namespace stencilsim::march
