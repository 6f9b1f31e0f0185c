// The tuned CPU engine: overlapping tiles, dealt out to threads.
#pragma once

#include <omp.h>

#include <memory>
#include <vector>

#include "kernels/core/flush_denormals.hpp"
#include "kernels/core/instruction_set.hpp"
#include "kernels/core/parallel.hpp"
#include "kernels/cpu/tile_sweep.hpp"
#include "kernels/reference/engine.hpp"

namespace stencilsim::cpu {

template <class Rule>
class TiledEngine final : public Engine<Rule> {
 public:
  TiledEngine(const Grid& grid, const EngineSetup& setup)
      : Engine<Rule>(grid),
        vectors_(grid.device().options().widest_vectors),
        plan_(plan_tiles(grid, setup,
                         {name_of<Rule>, Rule::fields, Rule::variants, read_beyond(), reach,
                          sizeof(typename Rule::Real)})) {
    while (rings_.size() < std::min<std::size_t>(plan_.threads, plan_.tiles.size())) {
      rings_.emplace_back(grid.device(), TileSweep<Rule>::ring_size(plan_.depth), grid.layers(),
                          plan_.node_states);
    }
  }

  [[nodiscard]] int depth() const override { return plan_.depth; }

 private:
  static constexpr Margin reach = step_reach<Rule>;
  static_assert(reach.widest() <= max_rim);

  static constexpr Features read_beyond() {
    Features features = Rule::fields[watched_field<Rule>].feature;
    for_constants<pass_count<Rule>>([&]<int P>() {
      for_constants<PassOf<Rule, P>::read_count>(
          [&]<int I>() { features |= Rule::fields[PassOf<Rule, P>::template Read<I>::field].feature; });
    });
    return features;
  }

  void run(const Series<Rule>& series) override {
    for (int round = 0; round < series.rounds; ++round) run_round(series[round]);
  }

  void run_round(const Launch<Rule>& launch) {
    const int threads = static_cast<int>(rings_.size());
    parallel_for(threads, static_cast<int>(plan_.tiles.size()), [&](int tile) {
      const FlushDenormals flush;
      // With one thread no team is made, and the number would be that in the caller's own team.
      RowRing<Rule>& ring = rings_[threads == 1 ? 0 : omp_get_thread_num()];
      run_with(vectors_, [&] { TileSweep<Rule>(launch, plan_.tiles[tile], ring).run(); });
    });
  }

  InstructionSet vectors_;
  TilePlan plan_;
  std::vector<RowRing<Rule>> rings_;
};

template <class Rule>
std::unique_ptr<Engine<Rule>> Engines<Rule>::make(const Grid& grid, const EngineSetup& setup) {
  if (grid.device().kind() == DeviceKind::reference) {
    return std::make_unique<reference::PlainEngine<Rule>>(grid, setup);
  }
  return std::make_unique<TiledEngine<Rule>>(grid, setup);
}

}  // namespace stencilsim::cpu
