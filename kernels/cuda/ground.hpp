// What the cells of a grid need of the GPU's tiles.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/core/feature_map.hpp"

namespace stencilsim::cuda {

/// What a tile's variant has to offer: features, and four bits more.
using Needs = std::uint16_t;
/// The seam between the grid's east and west sides lies in the tile, and may split a thread's words.
inline constexpr Needs split_words = 1 << max_features;
/// The constants that cover the grid may differ from cell to cell, or those of the features may.
inline constexpr Needs varying_base = 2 * split_words;
inline constexpr Needs varying_features = 4 * split_words;
inline constexpr Needs with_sites = 8 * split_words;

/// What tiles are to cover: some rows of a grid, and what its cells need. Each axis is cut into *stretches*,
/// within which all lines across it are the same.
class Ground {
 public:
  /// `sites` has the same patches, with a feature in those that hold a site.
  Ground(const FeatureMap& features, const FeatureMap& sites, std::span<const Rows> rows);

  struct Stretches {
    /// Where each begins, and the last one ends.
    std::vector<int> starts;
    /// For each patch along the axis.
    std::vector<int> of_patch;
    int patch_bits;

    [[nodiscard]] int count() const { return static_cast<int>(starts.size()) - 1; }
    [[nodiscard]] int at(int cell) const { return of_patch[cell >> patch_bits]; }
  };

  [[nodiscard]] std::span<const Rows> rows() const { return rows_; }
  [[nodiscard]] Needs anywhere() const { return anywhere_; }
  /// The axis is 0 for x, and 1 for y.
  [[nodiscard]] const Stretches& stretches(int axis) const { return stretches_[axis]; }
  /// What a stretch of one axis needs in each stretch of the other.
  [[nodiscard]] std::span<const Needs> line(int axis, int stretch) const {
    const std::size_t length = stretches_[1 - axis].count();
    return std::span(lines_[axis]).subspan(stretch * length, length);
  }

 private:
  std::span<const Rows> rows_;
  Needs anywhere_ = 0;
  std::array<Stretches, 2> stretches_;
  std::array<std::vector<Needs>, 2> lines_;
};

}  // namespace stencilsim::cuda
