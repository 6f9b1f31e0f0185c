#include "kernels/core/grid.hpp"

#include <bit>
#include <utility>
#include <vector>

namespace stencilsim {
namespace {

/// Every row starts on a 128-byte line.
int row_pitch(Extent extent) { return round_up(extent.width, 32); }

/// Numbers a feature's blocks from 1, row by row.
std::vector<std::int32_t> number_blocks(const FeatureMap& features, Features feature) {
  std::vector<std::int32_t> table;
  table.reserve(features.blocks().cells());
  std::int32_t count = 0;
  for (int row = 0; row < features.blocks().height; ++row) {
    for (int column = 0; column < features.blocks().width; ++column) {
      table.push_back((features.of_block(column, row) & feature) != 0 ? ++count : 0);
    }
  }
  return table;
}

}  // namespace

Grid::Grid(Device& device, FeatureMap features, int layers)
    : device_(device), features_(std::move(features)), layers_(layers) {}

Layout Grid::layout(Features feature) const {
  if (feature == 0) return {nullptr, row_pitch(extent())};
  Buffer<std::int32_t>& table = block_tables_.at(std::countr_zero(feature));
  if (table.size() == 0) table = Buffer(device_, number_blocks(features_, feature));
  return {table.data(), features_.blocks().width};
}

std::int64_t Grid::field_size(Extent extent) { return std::int64_t{row_pitch(extent)} * extent.height; }

std::int64_t Grid::field_size(const FeatureMap& features, Features feature) {
  return feature == 0 ? field_size(features.extent()) : (1 + features.count_blocks(feature)) * block_cells;
}

}  // namespace stencilsim
