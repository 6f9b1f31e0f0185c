// The GPU's engine for volumes: a launch for each round, and a block for each column.
#include <cstring>
#include <map>

#include "kernels/cuda/gpu.cuh"
#include "kernels/cuda/kernel.cuh"
#include "kernels/generated/gpu_rule.hpp"
#include "kernels/generated/host_rule.hpp"
#include "kernels/march/column_cut.hpp"
#include "kernels/march/gpu_code.hpp"
#include "kernels/march/gpu_plan.hpp"

namespace stencilsim::march {
namespace {

/// One variant serves the whole grid.
int variant_on(const Grid& grid, const RuleProgram& program) {
  return grid.has(generated::at_walls) ? static_cast<int>(program.variants.size()) - 1 : 0;
}

GpuPlan plan_for(const Grid& grid, const RuleProgram& program, int steps) {
  return {program,
          variant_on(grid, program),
          steps,
          {grid.extent().width, grid.slab().plane},
          cuda::Gpu::of(grid.device()).shared_bytes_per_block()};
}

int best_depth(const Grid& grid, const RuleProgram& program, int max_steps) {
  if (max_steps == 1 || std::ranges::count(program.fields, Role::state, &FieldSpec::role) == 0) return 1;
  const int asked = grid.device().options().tiling.depth;
  const double limit = asked == 0 ? plan_for(grid, program, 1).time : asked == 1 ? 0 : HUGE_VAL;
  return plan_for(grid, program, GpuPlan::deepest).time < limit ? GpuPlan::deepest : 1;
}

/// The kernel for rounds of one length.
struct MarchKernel {
  MarchKernel(const Grid& grid, const RuleProgram& program, int steps)
      : plan(plan_for(grid, program, steps)),
        code(program, variant_on(grid, program), plan.line, plan.shape),
        kernel(cuda::generated_kernel(cuda::Gpu::of(grid.device()), code.source, GpuCode::kernel_name)) {}

  GpuPlan plan;
  GpuCode code;
  cuda::Kernel kernel;
};

class MarchLaunch {
 public:
  MarchLaunch(const Grid& grid, const EngineSetup& setup, int steps)
      : grid_(grid), march_(grid, *setup.program, steps) {
    const int multiprocessors = gpu_.facts().multiprocessors;
    const ColumnRequest request{{shape_.own_width(), shape_.own_height()},
                                shape_.columns,
                                shape_.rim + shape_.lag + shape_.ahead,
                                multiprocessors};
    columns_ = Buffer(gpu_, cut_into_columns(grid, setup, request).columns);
    blocks_ = shape_.spills ? std::min<std::size_t>(columns_.size(), multiprocessors) : columns_.size();
    if (shape_.spills) spilled_edges_ = Buffer<char>(gpu_, blocks_ * shape_.edge_bytes());
    march_.kernel.allow_shared_bytes(gpu_.shared_bytes_per_block());
    if (getenv("MV"))
      printf("steps %d K %d warps %d rows %d ahead %d loads %d edges %d spills %d blocks %zu work %d\n",
             steps, shape_.columns, shape_.warps, shape_.rows, shape_.ahead, shape_.loads, shape_.edges,
             shape_.spills, blocks_, setup.program->work.back().step);  // TUNE
  }

  void run(const Advance& advance, int round) const {
    if (blocks_ == 0) return;
    const Series& series = advance.series;
    const auto& rule = *static_cast<const generated::HostRule*>(advance.rule);
    const MarchRound given{columns_.data(),
                           static_cast<int>(columns_.size()),
                           series.extent.width,
                           grid_.slab().plane,
                           series.extent.height,
                           {series.layouts[0], series.layouts[1], series.layouts[2]},
                           series.first_row,
                           series.own_rows.first,
                           series.own_rows.count,
                           series.first_step(round),
                           series.first_step(round + 1),
                           series.fault,
                           rule.noise,
                           spilled_edges_.data()};
    const std::vector<std::byte> arguments = arguments_for(advance, round, rule);
    march_.kernel.launch(gpu_, blocks_, shape_.threads(), {&given, arguments.data()}, shape_.shared_bytes());
  }

 private:
  /// See GpuCode.
  [[nodiscard]] std::vector<std::byte> arguments_for(const Advance& advance, int round,
                                                     const generated::HostRule& rule) const {
    std::vector<const void*> arrays;
    for (const int field : march_.code.loaded_fields) arrays.push_back(advance.arrays[field].source(round));
    if (arrays.empty()) arrays.push_back(nullptr);
    for (const int sheet : march_.plan.line.results)
      arrays.push_back(advance.arrays[march_.plan.line.sheets[sheet].field].target(round));

    std::vector<std::byte> bytes;
    const auto add = [&](const void* from, std::size_t first, std::size_t count) {
      std::copy_n(static_cast<const std::byte*>(from) + first, count, std::back_inserter(bytes));
    };
    const std::size_t each = rule.program->is_wide ? sizeof(double) : sizeof(float);
    const std::size_t per_step = each * rule.program->step_values.outputs.size();
    add(static_cast<const void*>(arrays.data()), 0, arrays.size() * sizeof(void*));
    add(rule.wide, 0, each * rule.program->arguments.outputs.size());
    add(rule.step_values, per_step * advance.series.first_step(round),
        per_step * advance.series.steps_of(round));
    bytes.resize(bytes.size() + sizeof(double));
    return bytes;
  }

  const Grid& grid_;
  cuda::Gpu& gpu_ = cuda::Gpu::of(grid_.device());
  MarchKernel march_;
  const MarchShape& shape_ = march_.plan.shape;
  Buffer<Column> columns_;
  std::size_t blocks_;
  Buffer<char> spilled_edges_;
};

class GpuMarch final : public EngineCore {
 public:
  GpuMarch(const Grid& grid, const EngineSetup& setup)
      : EngineCore(grid, setup.program->spec()),
        setup_(setup),
        depth_(best_depth(grid, *setup.program, setup.max_steps)) {}

  [[nodiscard]] int depth() const override { return depth_; }

 private:
  void run(const Advance& advance) override {
    for (int round = 0; round < advance.series.rounds; ++round) {
      const int steps = advance.series.steps_of(round);
      launches_.try_emplace(steps, grid(), setup_, steps).first->second.run(advance, round);
    }
  }

  EngineSetup setup_;
  int depth_;
  /// By the steps of a round.
  std::map<int, MarchLaunch> launches_;
};

}  // namespace
}  // namespace stencilsim::march

namespace stencilsim::generated {

void compile_march_for_gpu(const Grid& grid, const RuleProgram& program) {
  parallel_for(grid.device().options().threads, march::best_depth(grid, program, Fault::last_step),
               [&](int i) { const march::MarchKernel compiled(grid, program, i + 1); });
}

std::unique_ptr<EngineCore> make_gpu_march(const Grid& grid, const EngineSetup& setup) {
  return std::make_unique<march::GpuMarch>(grid, setup);
}

}  // namespace stencilsim::generated
