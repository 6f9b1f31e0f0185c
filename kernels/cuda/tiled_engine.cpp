#include "kernels/cuda/tiled_engine.cuh"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "kernels/cuda/driver.cuh"
#include "kernels/cuda/margin_plan.hpp"
#include "kernels/cuda/room_plan.hpp"

namespace stencilsim::cuda {
namespace {

/// With fewer tiles for each block, a tile that is ready would often wait for a busy block.
constexpr double tiles_per_block_to_draw_ahead = 2.5;
/// The tickets' counter lies on a line of its own.
constexpr int first_tile_counter = 32;

/// Fetches as much of a rule's tables as the nodes use.
template <class Real>
RoomFacts with_tables(const KernelFacts& facts, const NodeList& nodes, Device& device) {
  RoomFacts rooms = facts.rooms;
  if (nodes.all().empty()) return rooms;
  if (facts.branches == nullptr)
    throw std::invalid_argument("an engine for a grid with nodes needs its rule");
  const auto fetch = [&](RecordTable& table, const void* from, std::size_t count) {
    table.bytes.resize(count * table.record_bytes);
    if (count > 0) device.download(table.bytes.data(), from, table.bytes.size());
  };
  std::size_t branches = 0;
  for (const ListedNode& node : nodes.all())
    branches = std::max<std::size_t>(branches, node.first_branch + node.branch_count);
  fetch(rooms.branches, facts.branches, branches);
  std::size_t layers = 0;
  for (std::size_t b = 0; b < branches; ++b) {
    const BranchOutline<Real> branch = rooms.outline<Real>(b);
    layers = std::max<std::size_t>(layers, branch.first_layer + branch.layers);
  }
  fetch(rooms.layers, facts.layer_table, layers);
  return rooms;
}

class TiledEngine final : public EngineCore {
 public:
  TiledEngine(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule, const KernelFacts& facts,
              Kernel kernel);

  [[nodiscard]] int depth() const override { return tiling_.depth; }
  [[nodiscard]] EngineSkills skills() const override {
    return {.taps_areas = facts_.has_sites, .refills_margins = rounds_per_refill_ > 0};
  }

 private:
  [[nodiscard]] TilePlan plan_for(const EngineSetup& setup) const;
  void furnish(TilePlan& plan, const EngineSetup& setup);
  void stage(TilePlan& plan, const MarginPlan& margins);
  void chain(const TilePlan& plan, const MarginPlan& margins);
  [[nodiscard]] int host_threads() const { return gpu_.options().threads; }
  [[nodiscard]] int most_rounds() const;
  [[nodiscard]] int count_blocks(int rounds) const;

  void run(const Advance& advance) override;
  void describe_sources(const Advance& advance, int round);
  void launch(const Advance& advance, int first_round, int rounds);

  Gpu& gpu_;
  Kernel kernel_;
  KernelFacts facts_;
  /// The loaded fields that cover the grid, if a stage holds them.
  std::vector<int> dense_sources_;
  Tiling tiling_;
  int blocks_per_multiprocessor_ = 1;
  /// 0 without margins.
  int rounds_per_refill_ = 0;
  std::int64_t shared_bytes_ = 0;
  TileTable table_{};

  Buffer<Tile> tiles_;
  Buffer<std::byte> images_;
  Buffer<std::byte> spilled_banks_;
  Buffer<std::byte> spilled_rooms_;
  Buffer<int> margin_starts_;
  Buffer<TurnedStretch> margin_stretches_;
  Buffer<int> neighbours_;
  /// The tickets' count, and then each tile's rounds.
  Buffer<unsigned> counters_;
};

TiledEngine::TiledEngine(const Grid& grid, const EngineSetup& setup, const RuleSpec& rule,
                         const KernelFacts& facts, Kernel kernel)
    : EngineCore(grid, rule), gpu_(Gpu::of(grid.device())), kernel_(kernel), facts_(facts) {
  kernel_.allow_shared_bytes(gpu_.shared_bytes_per_block());
  TilePlan plan = plan_for(setup);
  tiling_ = plan.costs.tiling();
  blocks_per_multiprocessor_ = plan.costs.blocks_per_multiprocessor();
  furnish(plan, setup);
  order_tiles(plan, grid.nodes());

  MarginPlan margins;
  if (setup.margins != nullptr && facts.has_sites) {
    margins = plan_margins(plan, grid, *setup.margins);
    rounds_per_refill_ = setup.margins->interval / tiling_.depth;
    margin_starts_ = Buffer(gpu_, margins.starts);
    margin_stretches_ = Buffer(gpu_, margins.stretches);
  }
  tiling_.rounds == Tiling::Rounds::chained ? chain(plan, margins) : stage(plan, margins);
  tiles_ = Buffer(gpu_, plan.tiles);
  table_.tiles = tiles_.data();
}

TilePlan TiledEngine::plan_for(const EngineSetup& setup) const {
  GpuFacts gpu = gpu_.facts();
  gpu.shared_bytes = gpu_.shared_bytes_per_block();
  gpu.fixed_bytes = facts_.fixed_bytes;
  gpu.has_tma = kernel_.has_tma();
  // An advance that refills the margins by itself may be longer than their interval.
  const bool refills = setup.margins != nullptr && facts_.has_sites;
  const int most_steps = facts_.steps_with_values > 0 ? facts_.steps_with_values : Fault::last_step;
  return plan_tiles(
      grid().features(), rule(), facts_.shape, gpu,
      {.layers = grid().layers(),
       .max_steps = refills ? most_steps : std::min(most_steps, setup.max_steps),
       .period = refills ? setup.margins->interval : 0,
       .wanted = gpu_.tiling_for(rule().name, rule().value_bytes, grid().stored_extent().cells()),
       .rows = setup.rows,
       // A used-up halo may hold what is not finite, which a thin rim would let through a wall.
       .has_walls = grid().slab().is_whole() ? setup.has_walls : std::array{false, false},
       .sites = setup.sites,
       .threads = host_threads()});
}

void TiledEngine::furnish(TilePlan& plan, const EngineSetup& setup) {
  const NodeList& nodes = grid().nodes();
  const RoomFacts facts = rule().value_bytes == sizeof(float) ? with_tables<float>(facts_, nodes, gpu_)
                                                              : with_tables<double>(facts_, nodes, gpu_);
  const RoomPlan rooms =
      plan_rooms(plan, facts, SiteIndex(grid().stored_extent(), setup.sites), nodes, host_threads());
  table_.tile_count = static_cast<int>(plan.tiles.size());
  shared_bytes_ = rooms.shared_bytes;
  images_ = Buffer(gpu_, rooms.images);
  spilled_banks_ = Buffer<std::byte>(gpu_, count_blocks(most_rounds()) * rooms.spilled_bank_bytes);
  spilled_rooms_ = Buffer<std::byte>(gpu_, count_blocks(most_rounds()) * rooms.spilled_room_bytes);
  table_.images = images_.data();
  table_.banks = {spilled_banks_.data(), rooms.spilled_bank_bytes};
  table_.rooms = {spilled_rooms_.data(), rooms.spilled_room_bytes};
}

void TiledEngine::stage(TilePlan& plan, const MarginPlan& margins) {
  stage_tiles(plan, count_blocks(1),
              [&](int tile) { return margins.sources.empty() || margins.sources[tile].empty(); });
  share_banks(plan, count_blocks(1));
  if (std::ranges::none_of(plan.tiles, &Tile::is_staged)) return;
  for (int f = 0; f < std::ssize(rule().fields); ++f) {
    if (rule().fields[f].loaded_everywhere()) dense_sources_.push_back(f);
  }
  shared_bytes_ = std::max(shared_bytes_, plan.costs.stage_bytes());
  table_.stage_rows = facts_.shape[0].tile(tiling_.warps).height;
}

void TiledEngine::chain(const TilePlan& plan, const MarginPlan& margins) {
  const Neighbours neighbours = find_neighbours(plan, margins.sources, host_threads());
  neighbours_ = Buffer(gpu_, neighbours.lists);
  counters_ = Buffer<unsigned>(gpu_, first_tile_counter + plan.tiles.size());
  const int blocks = gpu_.facts().multiprocessors * blocks_per_multiprocessor_;
  table_.chain = {.neighbours = neighbours_.data(),
                  .neighbours_per_tile = neighbours.per_tile,
                  .rounds_done = counters_.data() + first_tile_counter,
                  .rounds_before = 0,
                  .tickets_taken = counters_.data(),
                  .tickets_before = 0,
                  .draws_ahead = table_.tile_count >= tiles_per_block_to_draw_ahead * blocks};
}

int TiledEngine::most_rounds() const {
  if (tiling_.rounds == Tiling::Rounds::apart) return 1;
  return facts_.steps_with_values > 0 ? facts_.steps_with_values / depth() : Fault::last_step;
}

void TiledEngine::describe_sources(const Advance& advance, int round) {
  static_assert(sizeof(TensorMap) == sizeof(CUtensorMap));
  static const auto encode = STENCILSIM_DRIVER(cuTensorMapEncodeTiled);
  const cuuint64_t sides[]{static_cast<cuuint64_t>(grid().stored_extent().width),
                           static_cast<cuuint64_t>(grid().stored_extent().height)};
  const cuuint64_t pitch = static_cast<cuuint64_t>(grid().layout(0).pitch) * rule().value_bytes;
  const cuuint32_t box[]{static_cast<cuuint32_t>(facts_.stage_box_width),
                         static_cast<cuuint32_t>(table_.stage_rows)};
  const cuuint32_t strides[]{1, 1};
  // As integers, so that no bit changes on the way.
  const CUtensorMapDataType type =
      rule().value_bytes == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32 : CU_TENSOR_MAP_DATA_TYPE_UINT64;
  for (int i = 0; i < std::ssize(dense_sources_); ++i) {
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
  const int each = table_.tile_count > multiprocessors ? blocks_per_multiprocessor_ : 1;
  return std::min(tiles, multiprocessors * each);
}

void TiledEngine::launch(const Advance& advance, int first_round, int rounds) {
  table_.first_step = advance.series.first_step(first_round);
  table_.first_round = first_round;
  table_.rounds = rounds;
  if (table_.stage_rows > 0) describe_sources(advance, first_round);
  const int blocks = count_blocks(rounds);
  kernel_.launch(gpu_, blocks, tiling_.warps * warp_lanes,
                 {advance.rule, &advance.series, advance.arrays.data(), &table_},
                 facts_.fixed_bytes + shared_bytes_);
  if (rounds == 1) return;
  table_.chain.rounds_before += rounds;
  // Each block draws one that is too high, and another if it draws ahead.
  table_.chain.tickets_before += rounds * table_.tile_count + blocks * (table_.chain.draws_ahead ? 2 : 1);
}

void TiledEngine::run(const Advance& advance) {
  table_.margins = {margin_starts_.data(), margin_stretches_.data(),
                    advance.refills_margins ? rounds_per_refill_ : 0};
  for (int first = 0; first < advance.series.rounds; first += most_rounds())
    launch(advance, first, std::min(advance.series.rounds - first, most_rounds()));
}

}  // namespace

std::unique_ptr<EngineCore> make_tiled_engine(const Grid& grid, const EngineSetup& setup,
                                              const RuleSpec& rule, const KernelFacts& facts, Kernel kernel) {
  return std::make_unique<TiledEngine>(grid, setup, rule, facts, kernel);
}

}  // namespace stencilsim::cuda
