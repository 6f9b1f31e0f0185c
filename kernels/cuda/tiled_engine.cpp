#include "kernels/cuda/tiled_engine.cuh"

#include <algorithm>
#include <vector>

#include "kernels/core/maps.hpp"
#include "kernels/cuda/driver.cuh"
#include "kernels/cuda/node_plan.hpp"
#include "kernels/cuda/site_plan.hpp"

namespace stencilsim::cuda {
namespace {

/// Tables of site words up to this size stay in the second-level cache.
constexpr std::int64_t site_table_bytes = 8 << 20;
/// With fewer tiles for each block, a tile that is ready would often wait for a busy block.
constexpr double tiles_per_block_to_draw_ahead = 2.5;
/// The tickets' counter lies on a line of its own.
constexpr int first_tile_counter = 32;

class TiledEngine final : public EngineCore {
 public:
  TiledEngine(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule, const KernelFacts& facts,
              Kernel kernel);

  [[nodiscard]] int depth() const override { return tiling_.depth; }

 private:
  [[nodiscard]] TilePlan plan_for(const EngineSetup& setup, int reads);
  void plan_memory(TilePlan& plan);
  void upload_nodes(NodePlan nodes, const TilePlan& plan);
  void upload_sites(const SitePlan& sites, int max_steps);
  /// The shared memory that is left for a stage, a bank and a room.
  [[nodiscard]] std::int64_t free_shared_bytes() const {
    return gpu_.shared_bytes_per_block() - fixed_bytes_;
  }
  [[nodiscard]] int most_rounds() const;
  [[nodiscard]] int count_blocks(int rounds) const;

  void run(const Advance& advance) override;
  template <class Real>
  void run_in(const Advance& advance);
  template <class Real>
  void spread_signals(const SiteTables<void>& tables, int first_step, int steps);
  template <class Real>
  void pick_taps(const SiteTables<void>& tables, int first_step, int steps);
  void describe_sources(const Advance& advance, int round);
  void launch(const Advance& advance, int first_round, int rounds);

  Gpu& gpu_;
  Kernel kernel_;
  int value_bytes_;
  std::int64_t fixed_bytes_;
  bool has_step_values_;
  std::vector<VariantShape> shapes_;
  /// The size of a tile's layered fields in each variant.
  std::vector<std::int64_t> bank_bytes_;
  /// The loaded fields that cover the grid, which a stage holds.
  std::vector<int> dense_sources_;
  Tiling tiling_;
  std::size_t shared_bytes_ = 0;
  /// The most rounds that the tables of site words hold.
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

TiledEngine::TiledEngine(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule,
                         const KernelFacts& facts, Kernel kernel)
    : EngineCore(grid, rule),
      gpu_(Gpu::of(grid.device())),
      kernel_(kernel),
      value_bytes_(rule.value_bytes),
      fixed_bytes_(facts.fixed_bytes),
      has_step_values_(facts.has_step_values),
      shapes_(facts.variants) {
  for (const std::int64_t bytes : facts.bank_bytes_per_layer) bank_bytes_.push_back(grid.layers() * bytes);
  for (int f = 0; f < std::ssize(rule.fields); ++f) {
    if (rule.fields[f].used_with(0) && rule.fields[f].loaded()) dense_sources_.push_back(f);
  }
  kernel_.allow_shared_bytes(gpu_.shared_bytes_per_block());

  TilePlan plan = plan_for(setup, facts.reads);
  tiling_ = plan.tiling;
  table_.tile_count = static_cast<int>(plan.tiles.size());

  table_.staged_fields = plan.stage_bytes > 0 ? static_cast<int>(dense_sources_.size()) : 0;
  table_.stage_box = shapes_[0].tile(tiling_.warps);
  table_.staged_field_bytes = static_cast<int>(table_.stage_box.cells()) * value_bytes_;
  plan_memory(plan);
  upload_sites(plan_sites(plan, SiteIndex(grid.stored_extent(), setup.sites), shapes_), setup.max_steps);

  tiles_ = Buffer(gpu_, plan.tiles);

  neighbours_ = Buffer(gpu_, plan.neighbours);
  counters_ = Buffer<unsigned>(gpu_, first_tile_counter + plan.tiles.size());
  table_.tiles = tiles_.data();
  table_.rim = plan.rim;
  upload_nodes(plan_nodes(plan, grid.nodes(), shapes_), plan);
  const int blocks = gpu_.facts().multiprocessors * (block_warps / tiling_.warps);
  table_.chain = {neighbours_.data(),
                  plan.neighbours_per_tile,
                  counters_.data() + first_tile_counter,
                  0,
                  counters_.data(),
                  0,
                  table_.tile_count >= tiles_per_block_to_draw_ahead * blocks};
}

TilePlan TiledEngine::plan_for(const EngineSetup& setup, int reads) {
  // A tile whose layers do not fit gives way to the smaller one of the last variant.
  for (std::size_t v = 0; v + 1 < shapes_.size(); ++v)
    shapes_[v].is_available = bank_bytes_[v] <= free_shared_bytes();
  const auto stored = std::ranges::count_if(
      rule().fields, [](FieldSpec field) { return field.used_with(0) && field.stored(); });
  const RuleFacts facts{shapes_,
                        rule().reach,
                        value_bytes_,
                        reads,
                        static_cast<int>(dense_sources_.size()),
                        static_cast<int>(stored)};
  GpuFacts gpu = gpu_.facts();
  gpu.stage_room = kernel_.has_tma() ? free_shared_bytes() : 0;
  return plan_tiles(grid().features(), facts, gpu, setup.max_steps,
                    gpu_.tiling_for(rule().name, value_bytes_, grid().stored_extent().cells()), setup.rows);
}

void TiledEngine::plan_memory(TilePlan& plan) {
  const std::int64_t room = free_shared_bytes();
  std::int64_t largest = plan.stage_bytes;
  bool spills = false;
  for (Tile& tile : plan.tiles) {
    const std::int64_t bytes = bank_bytes_[tile.variant];
    if (bytes > 0) tile.is_staged = 0;
    if (bytes > room) {
      spills = true;
    } else {
      largest = std::max(largest, bytes);
    }
  }
  table_.bank_bytes = bank_bytes_.back();
  spilled_banks_ = Buffer<std::byte>(gpu_, spills ? count_blocks(most_rounds()) * table_.bank_bytes : 0);
  table_.spilled_banks = spilled_banks_.data();
  shared_bytes_ = fixed_bytes_ + largest;
}

void TiledEngine::upload_nodes(NodePlan nodes, const TilePlan& plan) {
  const std::int64_t free_bytes = free_shared_bytes();
  std::int64_t largest_spilled = 0;
  for (std::size_t t = 0; t < nodes.rooms.size(); ++t) {
    const std::int64_t bytes = nodes.room_values[t] * value_bytes_;
    const std::int64_t bank = bank_bytes_[plan.tiles[t].variant];
    const std::int64_t start = bank <= free_bytes ? bank : 0;
    if (start + bytes <= free_bytes) {
      nodes.rooms[t].shared_at = static_cast<int>(start);
      shared_bytes_ = std::max<std::size_t>(shared_bytes_, fixed_bytes_ + start + bytes);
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

void TiledEngine::upload_sites(const SitePlan& sites, int max_steps) {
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

int TiledEngine::most_rounds() const {
  return tiling_.rounds == Tiling::Rounds::chained ? Fault::last_step : 1;
}

template <class Real>
void TiledEngine::spread_signals(const SiteTables<void>& tables, int first_step, int steps) {
  table_.sites.first_step = first_step;
  const int pitch = table_.sites.drive_pitch;
  if (pitch == 0) return;
  Maps<PickColumns<Real>>::run(
      gpu_, {pitch, steps},
      {static_cast<const Real*>(tables.signals) + std::int64_t{first_step} * tables.signal_count,
       tables.signal_count, drive_columns_.data(), reinterpret_cast<Real*>(drive_words_.data()), pitch,
       true});
}

template <class Real>
void TiledEngine::pick_taps(const SiteTables<void>& tables, int first_step, int steps) {
  if (tap_places_.size() == 0) return;
  Maps<PickColumns<Real>>::run(
      gpu_, {static_cast<int>(tap_places_.size()), steps},
      {reinterpret_cast<const Real*>(tap_words_.data()), table_.sites.tap_pitch, tap_places_.data(),
       static_cast<Real*>(tables.taps) + std::int64_t{first_step} * tables.tap_count, tables.tap_count,
       false});
}

void TiledEngine::describe_sources(const Advance& advance, int round) {
  static_assert(sizeof(TensorMap) == sizeof(CUtensorMap));
  static const auto encode = STENCILSIM_DRIVER(cuTensorMapEncodeTiled);
  const cuuint64_t sides[]{static_cast<cuuint64_t>(grid().stored_extent().width),
                           static_cast<cuuint64_t>(grid().stored_extent().height)};
  const cuuint64_t pitch = static_cast<cuuint64_t>(grid().layout(0).pitch) * value_bytes_;
  const cuuint32_t box[]{static_cast<cuuint32_t>(table_.stage_box.width),
                         static_cast<cuuint32_t>(table_.stage_box.height)};
  const cuuint32_t strides[]{1, 1};
  // As integers, so that no bit changes on the way.
  const CUtensorMapDataType type =
      value_bytes_ == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32 : CU_TENSOR_MAP_DATA_TYPE_UINT64;
  for (int i = 0; i < table_.staged_fields; ++i) {
    void* const source = const_cast<void*>(advance.arrays[dense_sources_[i]].source(round));
    check(encode(reinterpret_cast<CUtensorMap*>(&table_.stage_sources[i]), type, 2, source, sides, &pitch,
                 box, strides, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
                 CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE),
          "describing a field to TMA");
  }
}

int TiledEngine::count_blocks(int rounds) const {
  // A spare block can wait for a tile's neighbours with all else in hand.
  const int tiles = table_.tile_count * std::min(rounds, 2);
  const int multiprocessors = gpu_.facts().multiprocessors;
  return std::min(tiles,
                  multiprocessors * (table_.tile_count > multiprocessors ? block_warps / tiling_.warps : 1));
}

void TiledEngine::launch(const Advance& advance, int first_round, int rounds) {
  table_.first_step = advance.series.first_step(first_round);
  table_.first_round = first_round;
  table_.rounds = rounds;
  if (table_.staged_fields > 0) describe_sources(advance, first_round);
  const int blocks = count_blocks(rounds);
  kernel_.launch(gpu_, blocks, tiling_.warps * warp_lanes,
                 {advance.rule, &advance.series, advance.arrays.data(), &table_}, shared_bytes_);
  if (rounds == 1) return;
  table_.chain.rounds_before += rounds;
  // Each block draws one that is too high, and another if it draws ahead.
  table_.chain.tickets_before += rounds * table_.tile_count + blocks * (table_.chain.draws_ahead ? 2 : 1);
}

template <class Real>
void TiledEngine::run_in(const Advance& advance) {
  const Series& series = advance.series;
  for (int first = 0; first < series.rounds;) {
    const int end = std::min(series.rounds, first + most_site_rounds_);
    const int first_step = series.first_step(first);
    const int steps = series.first_step(end) - first_step;
    spread_signals<Real>(series.tables, first_step, steps);
    for (int rounds = 0; first < end; first += rounds) {
      rounds =
          std::min({end - first, most_rounds(), has_step_values_ ? max_steps_with_values / depth() : end});
      launch(advance, first, rounds);
    }
    pick_taps<Real>(series.tables, first_step, steps);
  }
}

void TiledEngine::run(const Advance& advance) {
  return value_bytes_ == sizeof(float) ? run_in<float>(advance) : run_in<double>(advance);
}

}  // namespace

void KernelFacts::keep_variants_for(const FeatureMap& features) {
  const Features present = features.within({0, 0, features.extent().width, features.extent().height});
  std::size_t count = 1;
  while (count < variants.size() && (present & ~variants[count - 1].features) != 0) ++count;
  variants.resize(count);
  bank_bytes_per_layer.resize(count);
}

std::unique_ptr<EngineCore> make_tiled_engine(const Grid& grid, const EngineSetup& setup,
                                              const RuleSpec& rule, const KernelFacts& facts, Kernel kernel) {
  return std::make_unique<TiledEngine>(grid, setup, rule, facts, kernel);
}

}  // namespace stencilsim::cuda
