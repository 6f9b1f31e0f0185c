// The host's side of the GPU engine, as far as it is the same for every rule.
#pragma once

#include <functional>
#include <span>

#include "kernels/core/engine.hpp"
#include "kernels/cuda/gpu.cuh"
#include "kernels/cuda/tile_table.cuh"

namespace stencilsim::cuda {

/// What a rule's kernel needs of shared memory.
struct SharedNeeds {
  /// Before the stage or the bank.
  std::int64_t fixed_bytes;
  /// For each variant.
  std::span<const std::int64_t> bank_bytes;
};

class TileSchedule {
 public:
  /// `kernel` is the rule's.
  TileSchedule(const Grid& grid, const EngineSetup& setup, RuleFacts rule, SharedNeeds needs,
               const void* kernel);

  [[nodiscard]] Tiling tiling() const { return tiling_; }
  /// The most rounds that one call of launch() takes.
  [[nodiscard]] int most_rounds() const;

  /// Around launches of no more than most_site_rounds().
  template <class Real>
  void spread_signals(const SiteTables<Real>& tables, int first_step, int steps);
  template <class Real>
  void pick_taps(const SiteTables<Real>& tables, int first_step, int steps);
  [[nodiscard]] int most_site_rounds() const { return most_site_rounds_; }

  /// `series` is the kernel's first argument, and `sources` are the first round's loaded fields that cover
  /// the grid.
  void launch(const void* series, int first_step, int first_round, int rounds,
              std::span<const void* const> sources);

 private:
  void plan_memory(TilePlan& plan, SharedNeeds needs);
  void upload_nodes(NodePlan nodes, const TilePlan& plan, SharedNeeds needs);
  [[nodiscard]] int count_blocks(int rounds) const;
  void upload_sites(const SitePlan& sites, int max_steps);
  void describe_sources(std::span<const void* const> sources);

  const Grid& grid_;
  Gpu& gpu_;
  const void* kernel_;
  int value_bytes_;
  Tiling tiling_;
  std::size_t shared_bytes_ = 0;
  int most_site_rounds_ = Fault::last_step;
  TileTable table_{};

  Buffer<Tile> tiles_;
  Buffer<std::byte> spilled_banks_;
  Buffer<Room> rooms_;
  Buffer<RoomNode> room_nodes_;
  Buffer<ThreadEdges> thread_edges_;
  Buffer<std::byte> spilled_rooms_;

  Buffer<int> neighbours_;
  /// The tickets' count, and then each tile's rounds.
  Buffer<unsigned> counters_;
  Buffer<int> thread_entries_;
  Buffer<ThreadSites> records_;
  Buffer<int> drive_columns_;
  Buffer<int> tap_places_;
  Buffer<std::byte> drive_words_;
  Buffer<std::byte> tap_words_;
};

}  // namespace stencilsim::cuda
