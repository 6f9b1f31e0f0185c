#include <cudaTypedefs.h>

#include <algorithm>
#include <vector>

#include "kernels/cuda/maps.cuh"
#include "kernels/cuda/tile_schedule.cuh"

namespace stencilsim::cuda {
namespace {

/// The tables of site words then stay in the second-level cache.
constexpr std::int64_t site_table_bytes = 8 << 20;
/// With fewer, a tile that is ready would often wait for a busy block.
constexpr double tiles_per_block_to_draw_ahead = 2.5;
/// The tickets' counter lies on a line of its own.
constexpr int first_tile_counter = 32;

PFN_cuTensorMapEncodeTiled_v12000 find_map_encoder() {
  void* function = nullptr;
  cudaDriverEntryPointQueryResult found{};
#if CUDART_VERSION >= 12050
  check(
      cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, cudaEnableDefault, &found),
      "looking into the driver");
#else
  check(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &function, cudaEnableDefault, &found),
        "looking into the driver");
#endif
  if (found != cudaDriverEntryPointSuccess)
    throw DeviceError("the NVIDIA driver is too old for this GPU's TMA");
  return reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(function);
}

/// A kernel that the driver compiled from an older GPU's code has no use of it.
bool has_tma(const void* kernel) {
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, kernel), "preparing a kernel");
  return attributes.ptxVersion >= 90;
}

}  // namespace

TileSchedule::TileSchedule(const Grid& grid, const EngineSetup& setup, RuleFacts rule, SharedNeeds needs,
                           const void* kernel)
    : grid_(grid), gpu_(Gpu::of(grid.device())), kernel_(kernel), value_bytes_(rule.value_bytes) {
  const std::int64_t room = gpu_.shared_bytes_per_block() - needs.fixed_bytes;
  std::vector<VariantShape> shapes(rule.variants.begin(), rule.variants.end());
  // A tile whose layers do not fit gives way to the smaller one of the last variant.
  for (std::size_t v = 0; v + 1 < shapes.size(); ++v) shapes[v].is_available = needs.bank_bytes[v] <= room;
  rule.variants = shapes;
  GpuFacts facts = gpu_.facts();
  facts.stage_room = has_tma(kernel) ? room : 0;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             gpu_.shared_bytes_per_block()),
        "preparing a kernel");

  TilePlan plan =
      plan_tiles(grid.features(), rule, facts, setup.max_steps,
                 gpu_.tiling_for(rule.name, rule.value_bytes, grid.stored_extent().cells()), setup.rows);
  tiling_ = plan.tiling;
  table_.tile_count = static_cast<int>(plan.tiles.size());

  table_.staged_fields = plan.stage_bytes > 0 ? rule.loaded_fields : 0;
  table_.stage_box = shapes[0].tile(tiling_.warps);
  table_.staged_field_bytes = static_cast<int>(table_.stage_box.cells()) * value_bytes_;
  plan_memory(plan, needs);
  upload_sites(plan_sites(plan, SiteIndex(grid.stored_extent(), setup.sites), shapes), setup.max_steps);

  tiles_ = Buffer(gpu_, plan.tiles);

  neighbours_ = Buffer(gpu_, plan.neighbours);
  counters_ = Buffer<unsigned>(gpu_, first_tile_counter + plan.tiles.size());
  table_.tiles = tiles_.data();
  table_.rim = plan.rim;
  upload_nodes(plan_nodes(plan, grid.nodes(), shapes), plan, needs);
  const int blocks = facts.multiprocessors * (block_warps / tiling_.warps);
  table_.chain = {neighbours_.data(),
                  plan.neighbours_per_tile,
                  counters_.data() + first_tile_counter,
                  0,
                  counters_.data(),
                  0,
                  table_.tile_count >= tiles_per_block_to_draw_ahead * blocks};
}

void TileSchedule::plan_memory(TilePlan& plan, SharedNeeds needs) {
  const std::int64_t room = gpu_.shared_bytes_per_block() - needs.fixed_bytes;
  std::int64_t largest = plan.stage_bytes;
  bool spills = false;
  for (Tile& tile : plan.tiles) {
    const std::int64_t bytes = needs.bank_bytes[tile.variant];
    if (bytes > 0) tile.is_staged = 0;
    if (bytes > room) {
      spills = true;
    } else {
      largest = std::max(largest, bytes);
    }
  }
  table_.bank_bytes = needs.bank_bytes.back();
  spilled_banks_ = Buffer<std::byte>(gpu_, spills ? count_blocks(most_rounds()) * table_.bank_bytes : 0);
  table_.spilled_banks = spilled_banks_.data();
  shared_bytes_ = needs.fixed_bytes + largest;
}

void TileSchedule::upload_nodes(NodePlan nodes, const TilePlan& plan, SharedNeeds needs) {
  const std::int64_t free_bytes = gpu_.shared_bytes_per_block() - needs.fixed_bytes;
  std::int64_t largest_spilled = 0;
  for (std::size_t t = 0; t < nodes.rooms.size(); ++t) {
    const std::int64_t bytes = nodes.room_values[t] * value_bytes_;
    const std::int64_t bank = needs.bank_bytes[plan.tiles[t].variant];
    const std::int64_t start = bank <= free_bytes ? bank : 0;
    if (start + bytes <= free_bytes) {
      nodes.rooms[t].shared_at = static_cast<int>(start);
      shared_bytes_ = std::max<std::size_t>(shared_bytes_, needs.fixed_bytes + start + bytes);
    } else {
      nodes.rooms[t].shared_at = -1;
      largest_spilled = std::max(largest_spilled, bytes);
    }
  }
  rooms_ = Buffer(gpu_, nodes.rooms);
  room_nodes_ = Buffer(gpu_, nodes.nodes);
  thread_edges_ = Buffer(gpu_, nodes.thread_edges);
  spilled_rooms_ = Buffer<std::byte>(gpu_, largest_spilled * count_blocks(most_rounds()));
  table_.nodes = {rooms_.data(), room_nodes_.data(), thread_edges_.data(), spilled_rooms_.data(),
                  largest_spilled};
}

void TileSchedule::upload_sites(const SitePlan& sites, int max_steps) {
  const std::int64_t drive_bytes = std::ssize(sites.drive_columns) * value_bytes_;
  const std::int64_t tap_bytes = std::int64_t{sites.tap_row_length} * value_bytes_;
  if (drive_bytes + tap_bytes == 0) return;
  most_site_rounds_ =
      static_cast<int>(std::clamp<std::int64_t>(site_table_bytes / (drive_bytes + tap_bytes) / tiling_.depth,
                                                1, ceil_div(std::min(max_steps, 1 << 13), tiling_.depth)));
  thread_entries_ = Buffer(gpu_, sites.thread_entries);
  records_ = Buffer(gpu_, sites.records);
  drive_columns_ = Buffer(gpu_, sites.drive_columns);
  tap_places_ = Buffer(gpu_, sites.tap_places);
  // The last step looks one ahead.
  drive_words_ = Buffer<std::byte>(gpu_, drive_bytes * (most_site_rounds_ * tiling_.depth + 1));
  tap_words_ = Buffer<std::byte>(gpu_, tap_bytes * most_site_rounds_ * tiling_.depth);
  table_.sites = {thread_entries_.data(),
                  records_.data(),
                  drive_words_.data(),
                  static_cast<int>(drive_columns_.size()),
                  tap_words_.data(),
                  sites.tap_row_length,
                  0};
}

int TileSchedule::most_rounds() const {
  return tiling_.rounds == Tiling::Rounds::chained ? Fault::last_step : 1;
}

template <class Real>
void TileSchedule::spread_signals(const SiteTables<Real>& tables, int first_step, int steps) {
  table_.sites.first_step = first_step;
  const int pitch = table_.sites.drive_pitch;
  if (pitch == 0) return;
  Maps<PickColumns<Real>>::run(
      gpu_, {pitch, steps},
      {tables.signals + std::int64_t{first_step} * tables.signal_count, tables.signal_count,
       drive_columns_.data(), reinterpret_cast<Real*>(drive_words_.data()), pitch, true});
}

template <class Real>
void TileSchedule::pick_taps(const SiteTables<Real>& tables, int first_step, int steps) {
  if (tap_places_.size() == 0) return;
  Maps<PickColumns<Real>>::run(
      gpu_, {static_cast<int>(tap_places_.size()), steps},
      {reinterpret_cast<const Real*>(tap_words_.data()), table_.sites.tap_pitch, tap_places_.data(),
       tables.taps + std::int64_t{first_step} * tables.tap_count, tables.tap_count, false});
}

void TileSchedule::describe_sources(std::span<const void* const> sources) {
  static const PFN_cuTensorMapEncodeTiled_v12000 encode = find_map_encoder();
  const cuuint64_t sides[]{static_cast<cuuint64_t>(grid_.stored_extent().width),
                           static_cast<cuuint64_t>(grid_.stored_extent().height)};
  const cuuint64_t pitch = static_cast<cuuint64_t>(grid_.layout(0).pitch) * value_bytes_;
  const cuuint32_t box[]{static_cast<cuuint32_t>(table_.stage_box.width),
                         static_cast<cuuint32_t>(table_.stage_box.height)};
  const cuuint32_t strides[]{1, 1};
  // As integers, so that no bit changes on the way.
  const CUtensorMapDataType type =
      value_bytes_ == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32 : CU_TENSOR_MAP_DATA_TYPE_UINT64;
  for (int i = 0; i < table_.staged_fields; ++i) {
    if (encode(&table_.stage_sources[i], type, 2, const_cast<void*>(sources[i]), sides, &pitch, box, strides,
               CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
               CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS) {
      throw DeviceError("CUDA failed while describing a field to TMA");
    }
  }
}

int TileSchedule::count_blocks(int rounds) const {
  // A spare block can wait for a tile's neighbours with all else in hand.
  const int tiles = table_.tile_count * std::min(rounds, 2);
  const int multiprocessors = gpu_.facts().multiprocessors;
  return std::min(tiles,
                  multiprocessors * (table_.tile_count > multiprocessors ? block_warps / tiling_.warps : 1));
}

void TileSchedule::launch(const void* series, int first_step, int first_round, int rounds,
                          std::span<const void* const> sources) {
  table_.first_step = first_step;
  table_.first_round = first_round;
  table_.rounds = rounds;
  if (table_.staged_fields > 0) describe_sources(sources);
  const int blocks = count_blocks(rounds);
  void* arguments[]{const_cast<void*>(series), &table_};
  check(cudaLaunchKernel(kernel_, dim3(blocks), dim3(tiling_.warps * warp_lanes), arguments, shared_bytes_,
                         gpu_.stream()),
        "launching a kernel");
  if (rounds == 1) return;
  table_.chain.rounds_before += rounds;
  // Each block draws one that is too high, and another if it draws ahead.
  table_.chain.tickets_before += rounds * table_.tile_count + blocks * (table_.chain.draws_ahead ? 2 : 1);
}

template void TileSchedule::spread_signals(const SiteTables<float>&, int, int);
template void TileSchedule::spread_signals(const SiteTables<double>&, int, int);
template void TileSchedule::pick_taps(const SiteTables<float>&, int, int);
template void TileSchedule::pick_taps(const SiteTables<double>&, int, int);

}  // namespace stencilsim::cuda
