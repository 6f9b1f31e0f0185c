#include "kernels/cuda/tile_costs.hpp"

#include <algorithm>

namespace stencilsim::cuda {
namespace {

/// The driver keeps this much shared memory for each block.
constexpr int driver_bytes = 1 << 10;

}  // namespace

TileCosts::TileCosts(const RuleSpec& rule, const KernelShape& kernel, const GpuFacts& gpu, int layers,
                     Tiling tiling)
    : rule_(&rule),
      kernel_(&kernel),
      gpu_(gpu),
      layers_(layers),
      tiling_(tiling),
      rim_(tiling.depth * rule.reach),
      dense_fields_(static_cast<int>(std::ranges::count_if(rule.fields, &FieldSpec::loaded_everywhere))) {
  rim_.west = round_up(rim_.west, tile_alignment);
}

int TileCosts::blocks_per_multiprocessor() const {
  return 2 * tiling_.warps <= block_warps && 3 * gpu_.fixed_bytes <= gpu_.shared_bytes ? 2 : 1;
}

std::int64_t TileCosts::free_shared_bytes() const {
  return (gpu_.shared_bytes + driver_bytes) / blocks_per_multiprocessor() - driver_bytes - gpu_.fixed_bytes;
}

std::int64_t TileCosts::bank_bytes(int variant, int warps) const {
  const VariantShape& shape = variants()[variant];
  return (shape.constant_slots + layers_ * shape.slots_per_layer) * shape.tile(warps).cells() *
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
  const Extent owned{(computed.width - rim_.west - rim_.east) / tile_alignment * tile_alignment,
                     computed.height - rim_.south - rim_.north};
  // Held layers that the grid lacks come from the absent block, which only a grid with layers has.
  const bool suits_layers = shape.held_layers == 0 || (layers_ > 0 && layers_ <= shape.held_layers);
  return suits_layers && !shape.is_redundant && std::min(owned.width, owned.height) > 0 ? owned : Extent{};
}

Tile TileCosts::tile(Region owned, int variant) const {
  const VariantShape& shape = variants()[variant];
  const int warps =
      shape.may_spare_warps ? ceil_div(owned.grown(rim_).height, shape.thread.rows) : tiling_.warps;
  return {owned, static_cast<std::uint8_t>(variant), static_cast<std::uint8_t>(warps)};
}

std::int64_t TileCosts::stage_bytes() const {
  const std::int64_t bytes = variants()[0].tile(tiling_.warps).cells() * dense_fields_ * rule_->value_bytes;
  const bool can_stage = tiling_.staging == Tiling::Staging::on && gpu_.has_tma &&
                         variants()[0].may_be_staged && bytes <= free_shared_bytes();
  return can_stage ? bytes : 0;
}

double TileCosts::bytes_per_cell(int variant) const {
  return rule_->work[variant].per_round(layers_) * rule_->value_bytes;
}

double TileCosts::time_to_move(const Tile& tile) const {
  const VariantShape& shape = variants()[tile.variant];
  const double bytes = static_cast<double>(shape.tile(tile.warps).cells()) * bytes_per_cell(tile.variant);
  const bool is_staged_whole = tile.variant == 0 || shape.thread.is_staged_whole;
  if (stage_bytes() > 0)
    return timings.staged_tile + bytes * (is_staged_whole ? timings.staged_byte : timings.crowded_byte);
  const int words = tile.warps * shape.thread.rows * rule_->work[tile.variant].per_round(layers_);
  return timings.tile + words * timings.word + bytes * timings.byte;
}

double TileCosts::time_of(const Tile& tile) const {
  const VariantShape& shape = variants()[tile.variant];
  const VariantWork work = rule_->work[tile.variant];
  const auto warp_cells = static_cast<double>(shape.tile(1).cells());
  const double layer_units =
      layers_ * work.layer_step * (shape.slots_per_layer > 0 ? timings.banked_layers : 1);
  const double units = (work.step + layer_units) * (tile.variant == 0 ? 1 : timings.featured);
  const double slowness = rule_->value_bytes == 4 ? 1 : timings.float64 * gpu_.float64_slowness;
  const double issuing = std::max<double>(round_up<int>(tile.warps, 4), timings.least_warps);
  return tiling_.depth * (timings.step + issuing * warp_cells * units * timings.work * slowness) +
         time_to_move(tile);
}

double TileCosts::time_of_nodes(int branches, int states) const {
  return branches == 0
             ? 0
             : tiling_.depth * (timings.nodes + branches * timings.branch + states * timings.node_state);
}

double TileCosts::owned_bytes(const Tile& tile) const {
  return bytes_per_cell(tile.variant) * tile.owned.width * tile.owned.height;
}

double TileCosts::memory_bytes(const Tile& tile) const {
  const auto cells = static_cast<double>(variants()[tile.variant].tile(tile.warps).cells());
  return owned_bytes(tile) + timings.rim_misses * (cells * bytes_per_cell(tile.variant) - owned_bytes(tile));
}

}  // namespace stencilsim::cuda
