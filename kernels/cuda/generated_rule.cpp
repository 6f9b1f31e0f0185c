#include "kernels/cuda/tiled_engine.cuh"
#include "kernels/generated/gpu_rule.hpp"

namespace stencilsim::generated {
namespace {

/// All ranks and slabs of a grid share one kernel.
GpuRule rule_for(const Grid& grid, const RuleProgram& program) {
  return {program,
          static_cast<double>(grid.extent().cells()) / cuda::Gpu::of(grid.device()).facts().multiprocessors};
}

cuda::Kernel kernel_of(const GpuRule& rule, const Grid& grid) {
  return cuda::generated_kernel(cuda::Gpu::of(grid.device()), rule.source, GpuRule::kernel_name);
}

}  // namespace

void compile_for_gpu(const Grid& grid, const RuleProgram& program) {
  kernel_of(rule_for(grid, program), grid);
}

std::unique_ptr<EngineCore> make_gpu_engine(const Grid& grid, const EngineSetup& setup) {
  const GpuRule rule = rule_for(grid, *setup.program);
  const cuda::KernelFacts facts{rule.shape, rule.fixed_bytes, rule.shape[0].tile(1).width,
                                rule.steps_with_values, false};
  return cuda::make_tiled_engine(grid, setup, setup.program->spec(), facts, kernel_of(rule, grid));
}

}  // namespace stencilsim::generated
