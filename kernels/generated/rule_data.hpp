#pragma once

#include "kernels/generated/cell_noise.hpp"

namespace stencilsim::generated {

class CpuPasses;
struct RuleProgram;

/// The object of a generated rule. The host has one with room for all arguments, and a GPU's kernel takes as
/// much of that as it needs.
template <class StepValues, int Arguments>
struct RuleData {
  const StepValues* step_values;
  CellNoise noise;
  const RuleProgram* program;
  const CpuPasses* cpu_passes;
  /// Like the step values, they have the precision in which the passes work.
  union {
    double wide[Arguments];
    float narrow[2 * Arguments];
  };
};

}  // namespace stencilsim::generated
