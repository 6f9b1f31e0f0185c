#include "kernels/cpu/tiled_engine.hpp"

#include <omp.h>

#include "kernels/core/flush_denormals.hpp"
#include "kernels/core/parallel.hpp"

namespace stencilsim::cpu {

namespace {

class TiledEngine final : public EngineCore {
 public:
  TiledEngine(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule, TileKernel kernel)
      : EngineCore(grid, rule), kernel_(kernel), plan_(plan_tiles(grid, setup, rule)) {
    const int rows = kernel.ring_size(plan_.depth);
    const std::ptrdiff_t row_stride =
        (rule.array_count(grid.layers()) | 1) * ring_field_stride(rule.value_bytes);
    const auto memory = [&](std::size_t values) {
      return Buffer<std::byte>(grid.device(), values * rule.value_bytes);
    };
    while (rings_.size() < std::min<std::size_t>(plan_.threads, plan_.tiles.size())) {
      rings_.push_back({rows, row_stride, plan_.node_states, memory(rows * row_stride + 2 * max_rim),
                        memory(rows * plan_.node_states)});
    }
  }

  [[nodiscard]] int depth() const override { return plan_.depth; }

 private:
  void run(const Advance& advance) override {
    const int threads = static_cast<int>(rings_.size());
    const InstructionSet vectors = grid().device().options().widest_vectors;
    for (int round = 0; round < advance.series.rounds; ++round) {
      parallel_for(threads, static_cast<int>(plan_.tiles.size()), [&](int tile) {
        const FlushDenormals flush;
        // With one thread no team is made, and the number would be that in the caller's own team.
        RingMemory& ring = rings_[threads == 1 ? 0 : omp_get_thread_num()];
        kernel_.sweep(advance, round, plan_.tiles[tile], ring, vectors);
      });
    }
  }

  TileKernel kernel_;
  TilePlan plan_;
  std::vector<RingMemory> rings_;
};

}  // namespace

std::unique_ptr<EngineCore> make_tiled_engine(const Grid& grid, const EngineSetup& setup,
                                              const RuleSpec& rule, TileKernel kernel) {
  return std::make_unique<TiledEngine>(grid, setup, rule, kernel);
}

}  // namespace stencilsim::cpu
