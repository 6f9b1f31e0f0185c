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
    for_constants<variant_count<Rule>>([&]<int V>() {
      shapes[V] = {Rule::variants[V].features, thread_shape<Rule, V>};
      shared_bytes_ = std::max(shared_bytes_, int{EdgeExchange<Rule, V>::bytes});
    });
    const TilePlan plan = plan_tiles(grid.features(), SiteIndex(grid.extent(), setup.sites),
                                     {shapes, step_reach<Rule>, sizeof(typename Rule::Real)},
                                     {gpu_.multiprocessors(), setup.max_steps, gpu_.options().depth});
    depth_ = plan.depth;
    rim_ = plan.rim;
    tiles_ = Buffer(gpu_, plan.tiles);
    site_starts_ = Buffer(gpu_, plan.site_starts);
    sites_ = Buffer(gpu_, plan.sites);
    check(
        cudaFuncSetAttribute(advance_tiles<Rule>, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes_),
        "preparing a kernel (was it built for this GPU?)");
  }

  [[nodiscard]] int depth() const override { return depth_; }

 private:
  void launch(const Launch<Rule>& launch) override {
    advance_tiles<<<static_cast<unsigned>(tiles_.size()), block_threads, shared_bytes_, gpu_.stream()>>>(
        launch, TileTable{tiles_.data(), site_starts_.data(), sites_.data(), rim_});
    check(cudaGetLastError(), "launching a kernel");
  }

  Gpu& gpu_;
  int shared_bytes_ = 0;
  int depth_ = 0;
  Margin rim_;
  Buffer<Tile> tiles_;
  Buffer<int> site_starts_;
  Buffer<Site> sites_;
};

template <class Rule>
std::unique_ptr<Engine<Rule>> Engines<Rule>::make(const Grid& grid, const EngineSetup& setup) {
  return std::make_unique<TiledEngine<Rule>>(grid, setup);
}

}  // namespace stencilsim::cuda
