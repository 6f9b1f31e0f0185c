#include "kernels/cuda/ground.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/cuda/tuning.hpp"

namespace stencilsim::cuda {
namespace {

Needs needs_of_patch(const FeatureMap& features, const FeatureMap& sites, int column, int row) {
  const bool is_at_seam = column == 0 || column + 1 == features.patches().width;
  const Variations varying = features.variations(column, row);
  Needs needed = features.of_patch(column, row);
  if (is_at_seam && features.extent().width % tile_alignment != 0) needed |= split_words;
  if (varying.of_base) needed |= varying_base;
  if (varying.of_features) needed |= varying_features;
  if (sites.of_patch(column, row) != 0) needed |= with_sites;
  return needed;
}

}  // namespace

Ground::Ground(const FeatureMap& features, const FeatureMap& sites, std::span<const Rows> rows)
    : rows_(rows) {
  const Extent patches = features.patches();
  const auto needs_of = [&](int column, int row) { return needs_of_patch(features, sites, column, row); };
  std::array differs{std::vector<Needs>(patches.width), std::vector<Needs>(patches.height)};
  for (int row = 0; row < patches.height; ++row) {
    for (int column = 0; column < patches.width; ++column) {
      const Needs needed = needs_of(column, row);
      differs[0][column] |= needed ^ needs_of(std::max(column - 1, 0), row);
      differs[1][row] |= needed ^ needs_of(column, std::max(row - 1, 0));
      anywhere_ |= needed;
    }
  }
  const int side = features.patch_side();
  for (const int axis : {0, 1}) {
    Stretches& cut = stretches_[axis];
    cut.patch_bits = std::countr_zero<unsigned>(side);
    for (int patch = 0; patch < std::ssize(differs[axis]); ++patch) {
      if (patch == 0 || differs[axis][patch] != 0) cut.starts.push_back(patch * side);
      cut.of_patch.push_back(cut.count());
    }
    cut.starts.push_back(axis == 0 ? features.extent().width : features.extent().height);
  }
  for (const int axis : {0, 1}) {
    for (int i = 0; i < stretches_[axis].count(); ++i) {
      for (int j = 0; j < stretches_[1 - axis].count(); ++j) {
        const auto [column, row] = axis == 0 ? std::pair(i, j) : std::pair(j, i);
        lines_[axis].push_back(
            needs_of(stretches_[0].starts[column] / side, stretches_[1].starts[row] / side));
      }
    }
  }
}

}  // namespace stencilsim::cuda
