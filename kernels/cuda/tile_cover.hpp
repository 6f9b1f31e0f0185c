// Covers a grid with tiles for the GPU.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/core/feature_map.hpp"
#include "kernels/cuda/tile_costs.hpp"

namespace stencilsim::cuda {

/// What a tile's variant has to offer: features, and one bit more.
using Needs = std::uint16_t;
/// The seam between the grid's east and west sides lies in the tile, and may split a thread's words.
inline constexpr Needs split_words = 1 << max_features;

/// What tiles are to cover: some rows of a grid, and what its cells need. Each axis is cut into *stretches*,
/// within which all lines across it are the same.
class Ground {
 public:
  Ground(const FeatureMap& features, std::span<const Rows> rows);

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

/// Lays the tiles in bands that follow one another along an axis. The absorbers at the bands' ends get
/// crosswise bands, since their tiles have another shape. There are no tiles if the rim leaves no room in a
/// variant that the grid needs. `breadth` is as in quickest_way().
std::vector<Tile> cover_with_tiles(const Ground& ground, const TileCosts& costs, int axis, int breadth);

}  // namespace stencilsim::cuda
