#include "kernels/core/feature_map.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace stencilsim {
namespace {

Extent checked(Extent extent) {
  if (std::min(extent.width, extent.height) < 1 || std::max(extent.width, extent.height) > longest_side) {
    throw std::invalid_argument("a grid's sides must have 1 to 16777215 cells");
  }
  return extent;
}

/// Visits the blocks that `length` cells from `first` touch along a periodic axis.
template <class Visit>
void for_blocks(int first, int length, int period, const Visit& visit) {
  int at = wrapped(first, period);
  for (int left = std::min(length, period); left > 0;) {
    const int block = at / block_side;
    visit(block);
    const int end = std::min((block + 1) * block_side, period);
    left -= end - at;
    at = end == period ? 0 : end;
  }
}

}  // namespace

FeatureMap::FeatureMap(Extent extent)
    : extent_(checked(extent)),
      blocks_{ceil_div(extent.width, block_side), ceil_div(extent.height, block_side)},
      features_(blocks_.cells()) {}

void FeatureMap::mark(Region region, Features features) {
  for_blocks(region.y, region.height, extent_.height, [&](int row) {
    for_blocks(region.x, region.width, extent_.width,
               [&](int column) { features_[index(column, row)] |= features; });
  });
}

void FeatureMap::keep_only_with(Features feature) {
  std::ranges::replace_if(features_, [&](Features found) { return (found & feature) == 0; }, Features{0});
}

void FeatureMap::place(std::vector<ListedNode> nodes, Features features) {
  nodes_ = NodeList(extent_, std::move(nodes));
  for (const ListedNode& node : nodes_.all()) mark({node.x - 1, node.y - 1, 2, 2}, features);
}

Features FeatureMap::within(Region region) const {
  Features found = 0;
  for_blocks(region.y, region.height, extent_.height, [&](int row) {
    for_blocks(region.x, region.width, extent_.width, [&](int column) { found |= of_block(column, row); });
  });
  return found;
}

FeatureMap FeatureMap::slice(Rows rows) const {
  FeatureMap part({extent_.width, rows.count});
  for (int to = 0; to < part.blocks_.height; ++to) {
    const int y = to * block_side;
    for_blocks(rows.first + y, std::min(block_side, rows.count - y), extent_.height, [&](int from) {
      for (int column = 0; column < blocks_.width; ++column)
        part.features_[part.index(column, to)] |= of_block(column, from);
    });
  }
  part.nodes_ = nodes_.slice(rows);
  return part;
}

std::vector<std::int32_t> FeatureMap::number_blocks(Features feature) const {
  std::vector<std::int32_t> numbers;
  numbers.reserve(features_.size());
  for (std::int32_t count = 0; const Features found : features_)
    numbers.push_back((found & feature) != 0 ? ++count : 0);
  return numbers;
}

std::int64_t FeatureMap::count_blocks(Features feature) const {
  return std::ranges::count_if(features_, [&](Features found) { return (found & feature) != 0; });
}

}  // namespace stencilsim
