#include "kernels/cuda/tile_costs.hpp"

#include <algorithm>
#include <cmath>

namespace stencilsim::cuda {
namespace {

/// The driver keeps this much shared memory for each block.
constexpr int driver_bytes = 1 << 10;

}  // namespace

TileCosts::TileCosts(const RuleSpec& rule, const KernelShape& kernel, const GpuFacts& gpu,
                     const GridFacts& grid, Tiling tiling)
    : rule_(&rule),
      kernel_(&kernel),
      gpu_(gpu),
      grid_(grid),
      tiling_(tiling),
      dense_fields_(static_cast<int>(std::ranges::count_if(rule.fields, &FieldSpec::loaded_everywhere))) {}

Region TileCosts::needed_by(const Tile& tile) const {
  const Region whole = tile.owned.grown(rim());
  Rows columns{whole.x, whole.width};
  Rows rows{whole.y, whole.height};
  if (grid_.has_walls[0]) columns = columns & Rows{0, grid_.extent.width};
  if (grid_.has_walls[1]) rows = rows & Rows{0, grid_.extent.height};
  return {columns.first, rows.first, columns.count, rows.count};
}

Margin TileCosts::rim_of(int variant, bool at_walls) const {
  const VariantShape& shape = variants()[variant];
  const auto along = [&](int axis) {
    return at_walls && grid_.has_walls[axis] && shape.may_thin_rim[axis] ? rule_->reach : rim();
  };
  const int word = shape.may_be_staged ? tile_alignment : shape.thread.columns;
  return {round_up(along(0).west, word), along(0).east, along(1).south, along(1).north};
}

Margin TileCosts::gain_at_walls(int variant) const {
  const Margin open = rim_of(variant, false);
  const Margin thin = rim_of(variant, true);
  // A tile may be halved later, and the half away from the wall must fit without any gain.
  const Extent most = largest(variant);
  const auto along_x = [&](int gain) { return std::min(gain / tile_alignment * tile_alignment, most.width); };
  return {along_x(open.west - thin.west), along_x(open.east - thin.east),
          std::min(open.south - thin.south, most.height), std::min(open.north - thin.north, most.height)};
}

int TileCosts::blocks_per_multiprocessor() const {
  return 2 * tiling_.warps <= block_warps && 3 * gpu_.fixed_bytes <= gpu_.shared_bytes ? 2 : 1;
}

std::int64_t TileCosts::free_shared_bytes() const {
  return (gpu_.shared_bytes + driver_bytes) / blocks_per_multiprocessor() - driver_bytes - gpu_.fixed_bytes;
}

std::int64_t TileCosts::bank_bytes(int variant, int warps) const {
  const VariantShape& shape = variants()[variant];
  return (shape.constant_slots + grid_.layers * shape.slots_per_layer) * shape.tile(warps).cells() *
         rule_->value_bytes;
}

int TileCosts::fitting_warps(int variant) const {
  // Enough is left for the room of a line of sites.
  const std::int64_t free_bytes = free_shared_bytes() * 15 / 16;
  const std::int64_t per_warp = std::max<std::int64_t>(1, bank_bytes(variant, 1));
  return bank_bytes(variant, tiling_.warps) <= free_bytes ? tiling_.warps
                                                          : static_cast<int>(free_bytes / per_warp);
}

bool TileCosts::spills_bank(int variant) const {
  return variant + 1 == std::ssize(rule_->variants) && 2 * fitting_warps(variant) < tiling_.warps;
}

Extent TileCosts::largest(int variant) const {
  const VariantShape& shape = variants()[variant];
  const Extent computed = shape.tile(spills_bank(variant) ? tiling_.warps : fitting_warps(variant));
  const Margin lost = rim_of(variant, false);
  const Extent owned{(computed.width - lost.west - lost.east) / tile_alignment * tile_alignment,
                     computed.height - lost.south - lost.north};
  // Held layers that the grid lacks come from the absent block, which only a grid with layers has.
  const bool suits_layers = shape.held_layers == 0 || (grid_.layers > 0 && grid_.layers <= shape.held_layers);
  return suits_layers && !shape.is_redundant && std::min(owned.width, owned.height) > 0 ? owned : Extent{};
}

Tile TileCosts::tile(Region owned, int variant) const {
  const VariantShape& shape = variants()[variant];
  const Margin open = rim_of(variant, false);
  const Margin thin = rim_of(variant, true);
  const int south = (owned.y == 0 ? thin : open).south;
  const int north = (owned.y + owned.height == grid_.extent.height ? thin : open).north;
  const int warps =
      shape.may_spare_warps ? ceil_div(south + owned.height + north, shape.thread.rows) : tiling_.warps;
  return {.owned = owned,
          .variant = static_cast<std::uint8_t>(variant),
          .warps = static_cast<std::uint8_t>(warps),
          .rim_west = static_cast<std::uint8_t>((owned.x == 0 ? thin : open).west),
          .rim_south = static_cast<std::uint8_t>(south)};
}

std::int64_t TileCosts::stage_bytes() const {
  const std::int64_t bytes = variants()[0].tile(tiling_.warps).cells() * dense_fields_ * rule_->value_bytes;
  const bool can_stage = tiling_.staging == Tiling::Staging::on && gpu_.has_tma &&
                         variants()[0].may_be_staged && bytes <= free_shared_bytes();
  return can_stage ? bytes : 0;
}

int TileCosts::values_per_cell(int variant) const {
  const VariantShape& shape = variants()[variant];
  return rule_->work[variant].per_round(grid_.layers) - shape.uniform_constants;
}

double TileCosts::bytes_per_cell(int variant) const { return values_per_cell(variant) * rule_->value_bytes; }

double TileCosts::time_to_move(const Tile& tile) const {
  const VariantShape& shape = variants()[tile.variant];
  const double bytes = static_cast<double>(shape.tile(tile.warps).cells()) * bytes_per_cell(tile.variant);
  const bool is_staged_whole = tile.variant == 0 || shape.thread.is_staged_whole;
  if (stage_bytes() > 0)
    return timings.staged_tile + bytes * (is_staged_whole ? timings.staged_byte : timings.crowded_byte);
  const int words = tile.warps * shape.thread.rows * values_per_cell(tile.variant);
  return timings.tile + words * timings.word + bytes * timings.byte;
}

double TileCosts::time_of(const Tile& tile) const {
  const VariantShape& shape = variants()[tile.variant];
  const VariantWork work = rule_->work[tile.variant];
  const auto warp_cells = static_cast<double>(shape.tile(1).cells());
  const double layer_units =
      grid_.layers * work.layer_step * (shape.slots_per_layer > 0 ? timings.banked_layers : 1);
  const double units =
      (work.step + layer_units) * (tile.variant == 0 || shape.thread.has_uniform() ? 1 : timings.featured);
  const double slowness = rule_->value_bytes == 4 ? 1 : timings.float64 * gpu_.float64_slowness;
  const double issuing = std::max<double>(round_up<int>(tile.warps, 4), timings.least_warps);
  return tiling_.depth * (timings.step + issuing * warp_cells * units * timings.work * slowness) +
         time_to_move(tile);
}

double TileCosts::time_of_sites() const { return timings.room + tiling_.depth * timings.sites; }

double TileCosts::time_of_nodes(const Tile& tile, int branches, int states) const {
  if (branches == 0) return 0;
  // Fewer warps hide less of the nodes' latency.
  const double scarcity = std::sqrt(double{block_warps} / tile.warps);
  return timings.room +
         scarcity * tiling_.depth * (timings.nodes + branches * timings.branch + states * timings.node_state);
}

double TileCosts::owned_bytes(const Tile& tile) const {
  return bytes_per_cell(tile.variant) * tile.owned.width * tile.owned.height;
}

double TileCosts::memory_bytes(const Tile& tile) const {
  const auto cells = static_cast<double>(variants()[tile.variant].tile(tile.warps).cells());
  return owned_bytes(tile) + timings.rim_misses * (cells * bytes_per_cell(tile.variant) - owned_bytes(tile));
}

}  // namespace stencilsim::cuda
