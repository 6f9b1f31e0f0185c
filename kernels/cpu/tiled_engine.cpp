#include "kernels/cpu/tiled_engine.hpp"

#include <omp.h>

#include "kernels/core/flush_denormals.hpp"
#include "kernels/cpu/tile_sweep.hpp"

namespace stencilsim::cpu {

namespace {

class TiledEngine final : public EngineCore {
 public:
  TiledEngine(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule, const TileKernel& kernel)
      : EngineCore(grid, rule), plan_(plan_tiles(grid, setup, rule, kernel)) {
    const bool is_dealt = std::ssize(plan_.shares) > plan_.threads && plan_.threads > 1;
    for (int i = 0; i < (is_dealt ? grid.device().options().threads : plan_.threads); ++i)
      rings_.emplace_back(grid, rule, plan_);
  }

  [[nodiscard]] int depth() const override { return plan_.depth; }
  [[nodiscard]] EngineSkills skills() const override { return {.skips_unwanted_rows = true}; }

 private:
  void run(const Advance& advance) override {
    const auto shares = static_cast<int>(plan_.shares.size());
    // As in parallel_for(), the team has all the device's threads, however few have work.
#pragma omp parallel num_threads(grid().device().options().threads) if (plan_.threads > 1)
    for (int round = 0; round < advance.series.rounds; ++round) {
      // A thread's first share is the same in every round, so that a small grid stays in its cache.
#pragma omp for schedule(static, 1) nowait
      for (int share = 0; share < plan_.threads; ++share) sweep(advance, round, share);
#pragma omp for schedule(dynamic)
      for (int share = plan_.threads; share < shares; ++share) sweep(advance, round, share);
    }
  }

  void sweep(const Advance& advance, int round, int share) {
    const FlushDenormals flush;
    for (const Tile& tile : plan_.shares[share].of(plan_.tiles))
      sweep_tile({advance, round, rule(), plan_, grid().device().options().widest_vectors}, tile,
                 rings_[omp_get_thread_num()]);
  }

  TilePlan plan_;
  std::vector<RowRing> rings_;
};

}  // namespace

std::unique_ptr<EngineCore> make_tiled_engine(const Grid& grid, const EngineSetup& setup,
                                              const RuleSpec& rule, const TileKernel& kernel) {
  return std::make_unique<TiledEngine>(grid, setup, rule, kernel);
}

}  // namespace stencilsim::cpu
