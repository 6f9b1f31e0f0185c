// The CPU's engine for volumes: it chooses the depth and the tiles, and deals the columns out to threads.
#include <cmath>
#include <map>

#include "kernels/core/flush_denormals.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/cpu/cache_room.hpp"
#include "kernels/march/column_cut.hpp"
#include "kernels/march/cpu_column.hpp"

namespace stencilsim::march {
namespace {

struct CpuPlan {
  int depth = 1;
  Extent tile;
  ColumnCut cut;
  /// For one step, in units of an operation on a cell.
  double time = HUGE_VAL;
};

CpuPlan plan_with(const Grid& grid, const EngineSetup& setup, const Pipeline& line, int depth, Extent tile) {
  // What a value costs that goes to memory or comes from there, and how much slower a ring beyond the
  // second-level cache is.
  constexpr double operations_per_move = 12;
  constexpr double beyond_second_level = 1.2;
  // The ring cannot have all of the second level, since loads and stores pass through it too.
  constexpr double usable_share = 0.85;
  const RuleProgram& program = *setup.program;
  const int threads = grid.device().options().threads;
  const Ring ring(line, tile, grid.extent().width, program.value_bytes);
  CpuPlan plan{
      depth, tile,
      cut_into_columns(grid, setup, {tile, ring.line_values, line.rim, line.rim + line.lag, threads})};
  const cpu::CacheRoom room = cpu::cache_room(threads);
  const double bytes = static_cast<double>(ring.values()) * program.value_bytes;
  const double slowness = bytes <= usable_share * room.second_level_bytes
                              ? 1
                              : beyond_second_level * std::max(1.0, bytes / room.ring_bytes);
  const VariantWork work = program.work.front();
  plan.time = plan.cut.turns * ring.pitch *
              (slowness * work.step * (tile.height + line.rim) +
               operations_per_move * work.moved * (tile.height + line.rim) / depth);
  return plan;
}

CpuPlan fastest_plan(const Grid& grid, const EngineSetup& setup) {
  constexpr int deepest = 4;
  constexpr int widest_bytes = 2048;
  const RuleProgram& program = *setup.program;
  const int line_values = 64 / program.value_bytes;
  const auto equal_part = [](int length, int most) { return ceil_div(length, ceil_div(length, most)); };
  const int width =
      round_up(equal_part(grid.extent().width, widest_bytes / program.value_bytes), line_values);

  const int asked = std::min(grid.device().options().tiling.depth, setup.max_steps);
  CpuPlan best;
  for (int depth = std::max(asked, 1); depth <= (asked > 0 ? asked : std::min(deepest, setup.max_steps));
       ++depth) {
    const Pipeline line(program, static_cast<int>(program.variants.size()) - 1, depth);
    for (const int height : {4, 8, 12, 16, 24, 32, 48, 64, 96}) {
      CpuPlan plan = plan_with(grid, setup, line, depth, {width, equal_part(grid.slab().plane, height)});
      if (plan.time < best.time) best = std::move(plan);
    }
  }
  return best;
}

template <class Real, class T>
class CpuMarch final : public EngineCore {
 public:
  CpuMarch(const Grid& grid, const EngineSetup& setup)
      : EngineCore(grid, setup.program->spec()), program_(*setup.program), plan_(fastest_plan(grid, setup)) {}

  [[nodiscard]] int depth() const override { return plan_.depth; }

 private:
  void run(const Advance& advance) override {
    const DeviceOptions& options = grid().device().options();
    const std::vector<Column>& columns = plan_.cut.columns;
    std::vector<Fault::Key> faults(columns.size());
    for (int round = 0; round < advance.series.rounds; ++round) {
      const int steps = advance.series.steps_of(round);
      const auto& code =
          code_.try_emplace(steps, program_, steps, plan_.tile, grid().extent().width, options.widest_vectors)
              .first->second;
      parallel_for(options.threads, static_cast<int>(columns.size()), [&](int i) {
        const cpu::FlushDenormals flush;
        faults[i] = ColumnMarch<Real, T>(grid(), code, advance, round, columns[i]).run();
      });
      for (const Fault::Key fault : faults) *advance.series.fault = std::min(*advance.series.fault, fault);
    }
  }

  const RuleProgram& program_;
  CpuPlan plan_;
  /// By the steps of a round.
  std::map<int, CpuPipeline<Real, T>> code_;
};

}  // namespace
}  // namespace stencilsim::march

namespace stencilsim::generated {

std::unique_ptr<EngineCore> make_cpu_march(const Grid& grid, const EngineSetup& setup) {
  if (setup.program->value_bytes == sizeof(double))
    return std::make_unique<march::CpuMarch<double, double>>(grid, setup);
  if (setup.program->is_wide) return std::make_unique<march::CpuMarch<float, double>>(grid, setup);
  return std::make_unique<march::CpuMarch<float, float>>(grid, setup);
}

}  // namespace stencilsim::generated
