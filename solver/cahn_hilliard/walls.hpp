#pragma once

#include <optional>

#include "kernels/core/feature_map.hpp"
#include "kernels/core/slab.hpp"
#include "solver/cahn_hilliard/domain.hpp"

namespace stencilsim::cahn_hilliard {

/// A domain on its grid, cell by cell.
class Walls {
 public:
  Walls(const Mesh& mesh, const Domain& domain, int threads)
      : mesh_(mesh), wetting_(domain.wetting()), mask_(domain.paint(threads)), threads_(threads) {}

  [[nodiscard]] bool contains(int x, int y) const { return !mask_ || (*mask_)(x, y) != 0; }
  /// Of rules::WallFlag.
  [[nodiscard]] unsigned flags(int x, int y) const;
  /// The length of true wall that the cell stands for, over its area, times the cosine of the contact angle.
  [[nodiscard]] double exposure(int x, int y) const;
  /// The blocks of a slab's stored rows that have flags.
  [[nodiscard]] FeatureMap features(const Slab& slab) const;

 private:
  using Cell = std::array<int, 2>;
  enum class Place : std::uint8_t { inside, outside, off_grid };

  struct Face {
    unsigned flag;
    int axis;
    /// 0 for the low side, and 1 for the high one.
    int side;

    [[nodiscard]] Cell beyond(Cell cell) const {
      cell[axis] += 2 * side - 1;
      return cell;
    }
  };
  static const std::array<Face, 4> faces;

  [[nodiscard]] Place place_of(Cell cell) const;
  [[nodiscard]] double alignment(Cell cell, const Face& face) const;

  Mesh mesh_;
  Wetting wetting_;
  std::optional<LabelGrid> mask_;
  int threads_;
};

}  // namespace stencilsim::cahn_hilliard
