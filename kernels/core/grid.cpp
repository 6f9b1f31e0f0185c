#include "kernels/core/grid.hpp"

#include <bit>
#include <stdexcept>
#include <utility>

#include "kernels/core/slab_streams.hpp"

namespace stencilsim {
namespace {

/// Every row starts on a 128-byte line.
int row_pitch(Extent extent) { return round_up(extent.width, 32); }

}  // namespace

Grid::Grid(Device& device, FeatureMap features, int layers, const Placement& placement)
    : device_(device),
      features_(std::move(features)),
      layers_(layers),
      slab_(placement.slab.value_or(Slab::whole(stored_extent().height))),
      present_(team().combined(features_.anywhere(), std::bit_or<Features>())),
      streams_(placement.memory == Memory::host ? std::make_unique<SlabStreams>(device) : nullptr) {
  if (slab_.stored().count != stored_extent().height)
    throw std::invalid_argument("a grid's features have to be those of its slab's stored rows");
}

Grid::~Grid() = default;

int Grid::slabs() const { return streams_ ? streams_->slabs() : 1; }

const Grid::Blocks& Grid::blocks_of(Features feature) const {
  Blocks& blocks = blocks_.at(std::countr_zero(feature));
  if (blocks.field_size == 0)
    blocks = {Buffer(device_, features_.number_blocks(feature)), field_size(features_, feature)};
  return blocks;
}

Layout Grid::layout(Features feature) const {
  if (feature == 0) return {nullptr, row_pitch(stored_extent())};
  return {blocks_of(feature).table.data(), features_.blocks().width};
}

NodeView Grid::node_view() const {
  if (nodes_.size() < nodes().all().size()) {
    nodes_ = Buffer(device_, nodes().all());
    node_row_starts_ = Buffer(device_, nodes().row_starts());
  }
  return {nodes_.data(), node_row_starts_.data()};
}

FieldShape Grid::shape(FieldSpec field) const {
  if (field.in_nodes) return {{}, nodes().state_count(), 1, &nodes()};
  return {layout(field.feature),
          field.feature == 0 ? field_size(stored_extent()) : blocks_of(field.feature).field_size,
          field.layered ? layers_ : 1};
}

std::int64_t Grid::field_size(Extent extent) { return std::int64_t{row_pitch(extent)} * extent.height; }

std::int64_t Grid::field_size(const FeatureMap& features, Features feature) {
  return feature == 0 ? field_size(features.extent()) : (1 + features.count_blocks(feature)) * block_cells;
}

std::int64_t Grid::field_size(const FeatureMap& features, FieldSpec field, int layers) {
  if (field.in_nodes) return features.nodes().state_count();
  return (field.layered ? layers : 1) * field_size(features, field.feature);
}

}  // namespace stencilsim
