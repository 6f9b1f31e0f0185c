// A generated rule as source for the GPU's ordinary kernel. This is plain host code.
#pragma once

#include <string>

#include "kernels/core/engine.hpp"
#include "kernels/cuda/tile_costs.hpp"
#include "kernels/generated/rule_program.hpp"

namespace stencilsim::generated {

/// The most values that a function holds at once, beside its inputs.
int most_live_values(const expression::Function& function);

struct GpuRule {
  static constexpr const char* kernel_name = "advance_tiles<stencilsim::GeneratedRule>";

  /// A small grid gets smaller tiles, so that it fills the multiprocessors.
  GpuRule(const RuleProgram& program, double cells_per_multiprocessor);

  cuda::KernelShape shape;
  /// See KernelFacts.
  int steps_with_values = 0;
  int fixed_bytes = 0;
  /// It depends on the value of no param.
  std::string source;
};

// These need a build with CUDA.
std::unique_ptr<EngineCore> make_gpu_engine(const Grid& grid, const EngineSetup& setup);
std::unique_ptr<EngineCore> make_gpu_march(const Grid& grid, const EngineSetup& setup);
/// Each compiles the kernel that the engine above will need. Any thread may call them.
void compile_for_gpu(const Grid& grid, const RuleProgram& program);
void compile_march_for_gpu(const Grid& grid, const RuleProgram& program);

}  // namespace stencilsim::generated
