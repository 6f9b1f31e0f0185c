#include "kernels/march/gpu_plan.hpp"

#include <algorithm>

#include "kernels/generated/gpu_rule.hpp"
#include "kernels/march/gpu_code.hpp"

namespace stencilsim::march {
namespace {

/// What a pipeline asks of a thread.
struct Demands {
  /// Registers for each cell, and for the values within a pass.
  int per_cell = 0;
  int between = 0;
  /// For each cell: the operations, the values from other lanes, and the bytes to and from memory.
  double operations = 0;
  double shuffles = 0;
  double bytes = 0;
};

Demands demands_of(const RuleProgram& program, int variant, const Pipeline& line) {
  const int steps = line.stages.back().step + 1;
  Demands demands{.operations = 1.0 * steps * program.work[variant].step,
                  .bytes = 1.0 * program.work[variant].moved * program.value_bytes};
  for (const Sheet& sheet : line.sheets)
    demands.per_cell += is_parked(sheet) ? 0 : sheet.oldest * program.value_bytes / 4;
  for (const Stage& stage : line.stages) {
    demands.between = std::max(demands.between, generated::most_live_values(stage.pass->of_variant[variant]) *
                                                    (program.is_wide ? 2 : 1));
    demands.shuffles +=
        static_cast<double>(std::ranges::count_if(stage.taps, [](Input tap) { return tap.dx != 0; }));
  }
  return demands;
}

/// Fills the shared memory: with the edges if they fit, and then with planes that are on their way.
MarchShape with_shared_memory(MarchShape shape, int shared_bytes) {
  // So much on its way hides the memory's latency.
  constexpr int enough_bytes = 16 << 10;
  shape.spills = shape.edge_bytes() > shared_bytes;
  while (shape.loads > 0 && shape.ahead < 3 &&
         shape.loads * shape.ahead * shape.rows * shape.row_bytes() < enough_bytes)
    ++shape.ahead;
  while (shape.ahead > 0 && shape.shared_bytes() > shared_bytes) --shape.ahead;
  return shape;
}

double time_of(const MarchShape& shape, const Demands& demands, Extent plane) {
  constexpr int registers_for_places = 62;
  constexpr double bytes_per_cycle = 12;
  constexpr double cycles_per_turn = 150;
  // If a turn moves more, a block no longer finds its neighbours' rims in the second-level cache.
  constexpr double most_bytes_in_a_turn = 80 << 10;
  if (shape.own_width() <= 0 || shape.own_height() <= 0) return HUGE_VAL;
  const int cells = shape.columns * shape.rows;
  const int spilled = std::max(0, cells * demands.per_cell + demands.between * shape.columns +
                                      registers_for_places - std::min(255, 65536 / shape.threads()));
  const double words = shape.value_bytes / 4.0;
  // Each of a thread's words takes a warp a cycle, be it through shared memory or the first-level cache.
  const double traffic = words * (shape.rows * demands.shuffles +
                                  shape.columns * (2 * shape.sides() * shape.edges * (shape.spills ? 3 : 1) +
                                                   (2 * shape.loads + shape.parked) * shape.rows)) +
                         12 * spilled;
  const double arithmetic = cells * demands.operations * words / 4;
  const double tiles =
      1.0 * ceil_div(plane.width, shape.own_width()) * ceil_div(plane.height, shape.own_height());
  const double working =
      tiles * (shape.warps * (arithmetic + traffic / 2) + cycles_per_turn * (shape.ahead > 0 ? 1 : 6));
  // Spills go to memory and back. A row costs a sector more than its cells, and a rim in that cache half of
  // one from memory.
  const double tile_bytes = (demands.bytes * cells + 8 * spilled) * shape.threads();
  const double bytes =
      tile_bytes > most_bytes_in_a_turn
          ? tiles * tile_bytes
          : std::max(static_cast<double>(plane.cells()) * demands.bytes, tiles * tile_bytes / 2);
  return std::hypot(working, bytes * (1 + 1.0 / (shape.columns * shape.value_bytes)) / bytes_per_cycle);
}

}  // namespace

GpuPlan::GpuPlan(const RuleProgram& program, int variant, int steps, Extent plane, int shared_bytes)
    : line(program, variant, steps) {
  // More would compile slowly.
  constexpr double most_operations_in_a_turn = 4000;
  const Demands demands = demands_of(program, variant, line);
  const auto loads = static_cast<int>(std::ranges::count(line.sheets, true, &Sheet::is_loaded));
  int parked = 0;
  for (const Sheet& sheet : line.sheets) parked += is_parked(sheet) ? sheet.oldest : 0;
  const auto edges = static_cast<int>(edges_of(line).size());
  for (int columns = 16 / program.value_bytes; columns > 0; columns /= 2) {
    for (const int warps : {8, 12, 16}) {
      for (int rows = 1; rows <= 8 && (rows * columns == 1 ||
                                       rows * columns * demands.operations <= most_operations_in_a_turn);
           ++rows) {
        const int piece = plane.width % columns == 0 ? columns : 1;
        const MarchShape one = with_shared_memory({program.value_bytes, columns, rows, warps, piece, line.rim,
                                                   line.lag, loads, 0, parked, edges, false},
                                                  shared_bytes);
        const double its_time = time_of(one, demands, plane) / steps;

        if (its_time < time) std::tie(shape, time) = std::pair(one, its_time);
      }
    }
  }
}

}  // namespace stencilsim::march
