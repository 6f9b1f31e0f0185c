// The GPU's engine for volumes: a launch or two for each round, and a block for each column.
#include <deque>
#include <future>
#include <map>

#include "kernels/cuda/gpu.cuh"
#include "kernels/cuda/kernel.cuh"
#include "kernels/generated/gpu_rule.hpp"
#include "kernels/generated/host_rule.hpp"
#include "kernels/march/gpu_code.hpp"
#include "kernels/march/gpu_round.hpp"

namespace stencilsim::march {
namespace {

GpuRoom room_on(const Grid& grid) {
  const cuda::Gpu& gpu = cuda::Gpu::of(grid.device());
  return {gpu.facts().multiprocessors, gpu.shared_bytes_per_block()};
}

cuda::Kernel kernel_of(const Grid& grid, const RuleProgram& program, const PlannedLaunch& launch) {
  return cuda::generated_kernel(cuda::Gpu::of(grid.device()),
                                gpu_source(program, launch.variant, launch.plan.line, launch.plan.shape),
                                gpu_kernel_name);
}

class MarchLaunch {
 public:
  MarchLaunch(const Grid& grid, const RuleProgram& program, const PlannedLaunch& launch)
      : grid_(grid),
        plan_(launch.plan),
        kernel_(kernel_of(grid, program, launch)),
        columns_(gpu_, launch.columns),
        blocks_(shape_.spills ? std::min<std::size_t>(columns_.size(), gpu_.facts().multiprocessors)
                              : columns_.size()),
        spilled_edges_(gpu_, shape_.spills ? blocks_ * shape_.edge_bytes() : 0) {
    kernel_.allow_shared_bytes(gpu_.shared_bytes_per_block());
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
    kernel_.launch(gpu_, blocks_, shape_.threads(), {&given, arguments.data()}, shape_.shared_bytes());
  }

 private:
  /// See gpu_source().
  [[nodiscard]] std::vector<std::byte> arguments_for(const Advance& advance, int round,
                                                     const generated::HostRule& rule) const {
    std::vector<const void*> arrays;
    for (const Sheet& sheet : plan_.line.sheets) {
      if (sheet.is_loaded) arrays.push_back(advance.arrays[sheet.field].source(round));
    }
    if (arrays.empty()) arrays.push_back(nullptr);
    for (const int sheet : plan_.line.results)
      arrays.push_back(advance.arrays[plan_.line.sheets[sheet].field].target(round));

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
  GpuPlan plan_;
  const MarchShape& shape_ = plan_.shape;
  cuda::Kernel kernel_;
  Buffer<Column> columns_;
  std::size_t blocks_;
  Buffer<char> spilled_edges_;
};

class GpuMarch final : public EngineCore {
 public:
  GpuMarch(const Grid& grid, const EngineSetup& setup)
      : EngineCore(grid, setup.program->spec()),
        setup_(setup),
        depth_(best_depth(grid, setup, room_on(grid))) {}

  [[nodiscard]] int depth() const override { return depth_; }

 private:
  void run(const Advance& advance) override {
    for (int round = 0; round < advance.series.rounds; ++round) {
      for (const MarchLaunch& launch : launches_for(advance.series.steps_of(round)))
        launch.run(advance, round);
    }
  }

  const std::deque<MarchLaunch>& launches_for(int steps) {
    std::deque<MarchLaunch>& launches = launches_[steps];
    if (!launches.empty()) return launches;
    for (const PlannedLaunch& launch : plan_round(grid(), setup_, steps, room_on(grid())))
      launches.emplace_back(grid(), *setup_.program, launch);
    return launches;
  }

  EngineSetup setup_;
  int depth_;
  /// By the steps of a round.
  std::map<int, std::deque<MarchLaunch>> launches_;
};

}  // namespace
}  // namespace stencilsim::march

namespace stencilsim::generated {

void compile_march_for_gpu(const Grid& grid, const RuleProgram& program) {
  const EngineSetup setup{.program = &program};
  std::vector<march::PlannedLaunch> launches;
  for (int steps = best_depth(grid, setup, march::room_on(grid)); steps > 0; --steps)
    std::ranges::move(plan_round(grid, setup, steps, march::room_on(grid)), std::back_inserter(launches));
  // A loop of OpenMP's within compile_ahead()'s would run on one thread.
  std::vector<std::future<cuda::Kernel>> kernels;
  for (const march::PlannedLaunch& launch : launches)
    kernels.push_back(
        std::async(std::launch::async, [&] { return march::kernel_of(grid, program, launch); }));
  for (std::future<cuda::Kernel>& kernel : kernels) kernel.get();
}

std::unique_ptr<EngineCore> make_gpu_march(const Grid& grid, const EngineSetup& setup) {
  return std::make_unique<march::GpuMarch>(grid, setup);
}

}  // namespace stencilsim::generated
