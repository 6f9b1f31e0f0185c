// The GPU engine. One kernel holds all of a rule's variants, so a launch needs no second stream.
#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include "kernels/cuda/gpu.cuh"
#include "kernels/cuda/register_tile.cuh"
#include "kernels/dispatch.hpp"

namespace stencilsim::cuda {

template <class Rule>
__global__ void __launch_bounds__(block_threads, 1)
    advance_tiles(const __grid_constant__ Launch<Rule> launch, const __grid_constant__ TileTable table) {
  extern __shared__ int4 shared[];
  const Tile& tile = table.tiles[blockIdx.x];
  const int variant = tile.variant;
  for_constants<variant_count<Rule>>([&]<int V>() {
    if (variant == V) RegisterTile<Rule, V>(launch, table, tile, shared).run();
  });
}

template <class Rule>
class TiledEngine final : public Engine<Rule> {
 public:
  TiledEngine(const Grid& grid, const EngineSetup& setup) : Engine<Rule>(grid), gpu_(Gpu::of(grid.device())) {
    std::array<VariantShape, variant_count<Rule>> shapes{};
    std::array<std::int64_t, variant_count<Rule>> bank_bytes{};
    const std::int64_t bank_room = gpu_.shared_bytes_per_block() - edge_bytes<Rule>;
    for_constants<variant_count<Rule>>([&]<int V>() {
      bank_bytes[V] = grid.layers() * bank_bytes_per_layer<Rule, V>;
      // A tile whose layers do not fit gives way to the smaller one of the last variant.
      shapes[V] = {Rule::variants[V].features, thread_shape<Rule, V>,
                   bank_bytes[V] <= bank_room || V == variant_count<Rule> - 1};
    });
    TilePlan plan = plan_tiles(grid.features(), SiteIndex(grid.extent(), setup.sites),
                               {shapes, step_reach<Rule>, sizeof(typename Rule::Real)},
                               {gpu_.multiprocessors(), setup.max_steps, gpu_.options().depth});
    int banks = 0;
    std::int64_t bank_size = 0;
    for (Tile& tile : plan.tiles) {
      if (bank_bytes[tile.variant] > 0) tile.bank = banks++;
      bank_size = std::max(bank_size, bank_bytes[tile.variant]);
    }
    if (bank_size > bank_room) spilled_banks_ = Buffer<std::byte>(gpu_, banks * bank_size);
    shared_bytes_ = edge_bytes<Rule> + (bank_size > bank_room ? 0 : bank_size);
    depth_ = plan.depth;
    tiles_ = Buffer(gpu_, plan.tiles);
    site_starts_ = Buffer(gpu_, plan.site_starts);
    sites_ = Buffer(gpu_, plan.sites);
    table_ = {tiles_.data(), site_starts_.data(), sites_.data(), plan.rim, spilled_banks_.data(), bank_size};
    check(cudaFuncSetAttribute(advance_tiles<Rule>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               gpu_.shared_bytes_per_block()),
          "preparing a kernel (was it built for this GPU?)");
  }

  [[nodiscard]] int depth() const override { return depth_; }

 private:
  void launch(const Launch<Rule>& launch) override {
    advance_tiles<<<static_cast<unsigned>(tiles_.size()), block_threads, shared_bytes_, gpu_.stream()>>>(
        launch, table_);
    check(cudaGetLastError(), "launching a kernel");
  }

  Gpu& gpu_;
  std::size_t shared_bytes_ = 0;
  int depth_ = 0;

  Buffer<Tile> tiles_;
  Buffer<int> site_starts_;
  Buffer<Site> sites_;
  Buffer<std::byte> spilled_banks_;
  TileTable table_{};
};

template <class Rule>
std::unique_ptr<Engine<Rule>> Engines<Rule>::make(const Grid& grid, const EngineSetup& setup) {
  return std::make_unique<TiledEngine<Rule>>(grid, setup);
}

}  // namespace stencilsim::cuda
