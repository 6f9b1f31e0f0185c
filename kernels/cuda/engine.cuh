// The GPU engine. One kernel holds all of a rule's variants, so a launch needs no second stream.
#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include "kernels/cuda/register_tile.cuh"
#include "kernels/cuda/tile_schedule.cuh"

namespace stencilsim::cuda {

template <class Rule, int V = 0>
__device__ __forceinline__ void run_variant(int variant, const Series<Rule>& series, const TileTable& table,
                                            TileQueue& queue) {
  if constexpr (V + 1 < variant_count<Rule>) {
    if (variant != V) return run_variant<Rule, V + 1>(variant, series, table, queue);
  }
  RegisterTile<Rule, V>(series, table, queue).run();
}

template <class Rule>
__global__ void __launch_bounds__(block_threads, 1)
    advance_tiles(const __grid_constant__ Series<Rule> series, const __grid_constant__ TileTable table) {
  if constexpr (HasStepValues<Rule>) {
    const int step = table.first_step + static_cast<int>(threadIdx.x);
    if (step < series.first_step(table.first_round + table.rounds))
      reinterpret_cast<typename Rule::StepValues*>(SharedLayout<Rule>::step_values())[threadIdx.x] =
          series.whole.rule.step_values[step];
  }
  for (TileQueue queue(table, SharedLayout<Rule>::queue_state(), SharedLayout<Rule>::stage());
       queue.work().index >= 0; queue.advance()) {
    run_variant<Rule>(queue.work().tile.variant, series, table, queue);
  }
}

template <class Rule>
class TiledEngine final : public Engine<Rule> {
 public:
  TiledEngine(const Grid& grid, const EngineSetup& setup)
      : Engine<Rule>(grid),
        schedule_(grid, setup, facts(), {SharedLayout<Rule>::fixed_bytes, bank_bytes(grid.layers())},
                  reinterpret_cast<const void*>(&advance_tiles<Rule>)) {}

  [[nodiscard]] int depth() const override { return schedule_.tiling().depth; }

 private:
  static constexpr auto variant_indices = std::make_integer_sequence<int, variant_count<Rule>>{};

  template <int... V>
  static constexpr auto shapes_of(std::integer_sequence<int, V...> /*variants*/) {
    return std::array{VariantShape{Rule::variants[V].features, thread_shape<Rule, V>}...};
  }
  static constexpr auto shapes = shapes_of(variant_indices);

  static std::array<std::int64_t, variant_count<Rule>> bank_bytes(int layers) {
    std::array<std::int64_t, variant_count<Rule>> bytes{};
    for_constants<variant_count<Rule>>([&]<int V>() { bytes[V] = layers * bank_bytes_per_layer<Rule, V>; });
    return bytes;
  }

  static RuleFacts facts() {
    RuleFacts facts{name_of<Rule>,
                    shapes,
                    step_reach<Rule>,
                    sizeof(typename Rule::Real),
                    0,
                    stage_slot<Rule, field_count<Rule>>,
                    0};
    for_constants<field_count<Rule>>(
        [&]<int F>() { facts.stored_fields += FieldOf<Rule, F, 0>::stored ? 1 : 0; });
    for_constants<pass_count<Rule>>([&]<int P>() {
      for_constants<PassOf<Rule, P>::read_count>([&]<int I>() {
        facts.reads += FieldOf<Rule, PassOf<Rule, P>::template Read<I>::field, 0>::used ? 1 : 0;
      });
    });
    return facts;
  }

  void run(const Series<Rule>& series) override {
    for (int first = 0; first < series.rounds;) {
      const int end = std::min(series.rounds, first + schedule_.most_site_rounds());
      const int first_step = series.first_step(first);
      const int steps = series.first_step(end) - first_step;
      schedule_.spread_signals(series.whole.tables, first_step, steps);
      for (int rounds = 0; first < end; first += rounds) {
        rounds = std::min({end - first, schedule_.most_rounds(),
                           HasStepValues<Rule> ? max_steps_with_values / depth() : end});
        std::array<const void*, field_count<Rule>> sources{};
        for_constants<field_count<Rule>>([&]<int F>() {
          if constexpr (FieldOf<Rule, F, 0>::loaded)
            sources[stage_slot<Rule, F>] = series.template in<F>(first);
        });
        schedule_.launch(&series, series.first_step(first), first, rounds, sources);
      }
      schedule_.pick_taps(series.whole.tables, first_step, steps);
    }
  }

  TileSchedule schedule_;
};

template <class Rule>
std::unique_ptr<Engine<Rule>> Engines<Rule>::make(const Grid& grid, const EngineSetup& setup) {
  return std::make_unique<TiledEngine<Rule>>(grid, setup);
}

}  // namespace stencilsim::cuda
