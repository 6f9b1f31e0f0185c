// What a tile takes on a GPU, in shared memory and in time. Like all of the planning this is plain host code,
// so it is built and tested without CUDA too.
#pragma once

#include <vector>

#include "kernels/core/rule_spec.hpp"
#include "kernels/core/tiling.hpp"
#include "kernels/cuda/thread_layout.hpp"
#include "kernels/cuda/tile_table.hpp"

namespace stencilsim::cuda {

/// A variant's ThreadLayout, as data.
struct VariantShape {
  ThreadShape thread;
  int constant_slots = 0;
  int slots_per_layer = 0;
  int held_layers = 0;
  bool has_nodes = false;
  bool may_spare_warps = false;
  bool may_be_staged = false;
  bool loads_split_words = true;
  bool is_redundant = false;
  /// By axis.
  std::array<bool, 2> may_thin_rim = {};
  int uniform_constants = 0;

  [[nodiscard]] Extent tile(int warps) const { return {warp_lanes * thread.columns, warps * thread.rows}; }
};

/// A kernel's variants.
using KernelShape = std::vector<VariantShape>;

template <class Rule>
KernelShape shape_of_kernel() {
  KernelShape shape;
  for_constants<variant_count<Rule>>([&]<int V>() {
    using Layout = ThreadLayout<Rule, V>;
    shape.push_back({thread_shape<Rule, V>,
                     constant_slots<Rule, V>,
                     slots_per_layer<Rule, V>,
                     Layout::held_layers,
                     Layout::has_nodes,
                     may_spare_warps<Rule, V>,
                     may_be_staged<Rule, V>,
                     loads_split_words<Rule, V>,
                     is_redundant<Rule, V>,
                     {may_thin_rim<Rule, V, 0>, may_thin_rim<Rule, V, 1>},
                     static_cast<int>(std::ranges::count_if(Rule::fields, [](FieldSpec field) {
                       return field.used_with(Layout::with) && thread_shape<Rule, V>.holds_once(field);
                     }))});
  });
  return shape;
}

struct GpuFacts {
  /// This engine's share of the multiprocessors.
  int multiprocessors = 1;
  /// The shared memory that a block may have, and the part that the kernel needs before a stage or a bank.
  std::int64_t shared_bytes = 0;
  std::int64_t fixed_bytes = 0;
  bool has_tma = false;
  /// The time of a float64 operation over that of a float32 one.
  int float64_slowness = 2;
  std::int64_t cache_bytes = 0;
};

/// What a tile has to know of its grid.
struct GridFacts {
  Extent extent;
  int layers = 0;
  /// As in EngineSetup.
  std::array<bool, 2> has_walls = {};
};

/// The costs under one tiling. Times are in microseconds, for a round.
class TileCosts {
 public:
  TileCosts(const RuleSpec& rule, const KernelShape& kernel, const GpuFacts& gpu, const GridFacts& grid,
            Tiling tiling);

  [[nodiscard]] const RuleSpec& rule() const { return *rule_; }
  [[nodiscard]] const GpuFacts& gpu() const { return gpu_; }
  [[nodiscard]] const KernelShape& variants() const { return *kernel_; }
  [[nodiscard]] Tiling tiling() const { return tiling_; }
  [[nodiscard]] const GridFacts& grid() const { return grid_; }
  /// How far a round looks.
  [[nodiscard]] Margin rim() const { return tiling_.depth * rule_->reach; }
  /// The cells on which a tile's own depend. They end at a wall.
  [[nodiscard]] Region needed_by(const Tile& tile) const;

  /// The most that a tile of a variant can own. It is empty if the variant cannot serve.
  [[nodiscard]] Extent largest(int variant) const;
  /// How much more it can own at each side, if it lies against a wall there.
  [[nodiscard]] Margin gain_at_walls(int variant) const;
  [[nodiscard]] Tile tile(Region owned, int variant) const;

  /// The size of a tile's bank, wherever that lies.
  [[nodiscard]] std::int64_t bank_bytes(int variant, int warps) const;
  /// Whether a variant's banks lie in main memory, since too few warps' would fit into shared memory.
  [[nodiscard]] bool spills_bank(int variant) const;
  /// 0 if no tile is to be staged, or none can be.
  [[nodiscard]] std::int64_t stage_bytes() const;

  /// The time on a multiprocessor of its own, without its sites and nodes.
  [[nodiscard]] double time_of(const Tile& tile) const;
  [[nodiscard]] double time_of_sites() const;
  [[nodiscard]] double time_of_nodes(const Tile& tile, int branches, int states) const;
  /// The bytes that a tile would move to and from main memory, if the grid were not in the cache.
  [[nodiscard]] double memory_bytes(const Tile& tile) const;
  /// The bytes of its own cells among those.
  [[nodiscard]] double owned_bytes(const Tile& tile) const;
  /// Two blocks that share a multiprocessor have smaller tiles, but one works while the other loads.
  [[nodiscard]] int blocks_per_multiprocessor() const;
  /// The shared memory that is left for a stage, or for a bank and a room.
  [[nodiscard]] std::int64_t free_shared_bytes() const;

 private:
  /// The rim that a variant's threads compute, away from walls and at them.
  [[nodiscard]] Margin rim_of(int variant, bool at_walls) const;
  [[nodiscard]] int fitting_warps(int variant) const;
  /// Those that are loaded, and those that are stored.
  [[nodiscard]] int values_per_cell(int variant) const;
  [[nodiscard]] double bytes_per_cell(int variant) const;
  [[nodiscard]] double time_to_move(const Tile& tile) const;

  const RuleSpec* rule_;
  const KernelShape* kernel_;
  GpuFacts gpu_;
  GridFacts grid_;
  Tiling tiling_;
  int dense_fields_;
};

}  // namespace stencilsim::cuda
