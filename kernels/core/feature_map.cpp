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

/// Visits the squares that `length` cells from `first` touch along a periodic axis.
template <class Visit>
void for_squares(int side, int first, int length, int period, const Visit& visit) {
  int at = wrapped(first, period);
  for (int left = std::min(length, period), square = at / side; left > 0;) {
    visit(square);
    const int end = std::min(++square * side, period);
    left -= end - at;
    at = end;
    if (end == period) at = square = 0;
  }
}

template <class Visit>
void for_blocks(int first, int length, int period, const Visit& visit) {
  for_squares(block_side, first, length, period, visit);
}

}  // namespace

FeatureMap::Squares::Squares(Extent extent, int square_side)
    : side(square_side),
      count{ceil_div(extent.width, side), ceil_div(extent.height, side)},
      features(count.cells()) {}

void FeatureMap::Squares::mark(Extent extent, Region region, Features added) {
  for_squares(side, region.y, region.height, extent.height, [&](int row) {
    for_squares(side, region.x, region.width, extent.width,
                [&](int column) { features[index(column, row)] |= added; });
  });
}

FeatureMap::FeatureMap(Extent extent, int patch_side)
    : extent_(checked(extent)), blocks_(extent, block_side) {
  if (patch_side != block_side) patches_.emplace(extent, patch_side);
}

void FeatureMap::mark(Region region, Features features) {
  blocks_.mark(extent_, region, features);
  if (patches_) patches_->mark(extent_, region, features);
}

void FeatureMap::assume_uniform(Features features) {
  variations_.emplace(extent_, patch_side());
  uniform_features_ = features;
}

void FeatureMap::mark_variations(Region region, Variations found) {
  variations_.value().mark(extent_, region, (found.of_base ? 1 : 0) | (found.of_features ? 2 : 0));
}

Variations FeatureMap::variations(int column, int row) const {
  if (!variations_) return {true, true};
  const Features bits = variations_->at(column, row);
  return {(bits & 1) != 0, (bits & 2) != 0 || (of_patch(column, row) & ~uniform_features_) != 0};
}

void FeatureMap::keep_only_with(Features feature) {
  std::ranges::replace_if(
      blocks_.features, [&](Features found) { return (found & feature) == 0; }, Features{0});
  patches_.reset();
  variations_.reset();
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
  for (int to = 0; to < part.blocks().height; ++to) {
    const int y = to * block_side;
    for_blocks(rows.first + y, std::min(block_side, rows.count - y), extent_.height, [&](int from) {
      for (int column = 0; column < blocks().width; ++column)
        part.blocks_.features[part.blocks_.index(column, to)] |= of_block(column, from);
    });
  }
  part.nodes_ = nodes_.slice(rows);
  return part;
}

std::vector<std::int32_t> FeatureMap::number_blocks(Features feature) const {
  std::vector<std::int32_t> numbers;
  numbers.reserve(blocks_.features.size());
  for (std::int32_t count = 0; const Features found : blocks_.features)
    numbers.push_back((found & feature) != 0 ? ++count : 0);
  return numbers;
}

std::int64_t FeatureMap::count_blocks(Features feature) const {
  return std::ranges::count_if(blocks_.features, [&](Features found) { return (found & feature) != 0; });
}

}  // namespace stencilsim
