#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/rules/phase_field_patterns.hpp"
#include "solver/phase_field/domain/walls.hpp"

namespace stencilsim::phase_field {

/// Finds the connected regions of each phase, where cells connect across the faces that no thin wall seals.
/// It takes the grid row by row, and stores only the first and the latest row or, of a volume, plane.
class Drops {
 public:
  using Index = std::int64_t;

  struct Drop {
    rules::Phase phase;
    double cells = 0;
    /// Identifies the connected piece of the domain in which the drop lies.
    Index piece = 0;
  };

  Drops(const Mesh& mesh, const Walls& walls) : mesh_(mesh), walls_(walls) {}

  void add_row(std::span<const rules::Phase> row);
  /// Returns all drops, in the order of their first cells. Call it after the last row.
  std::vector<Drop> finish();

 private:
  static constexpr Index none = -1;

  /// A node of two union-find forests: `earlier` links the parts of one drop, and `piece` those in one piece
  /// of the domain.
  struct Part : Drop {
    Index earlier;
  };

  /// The root of a part in the forest that `link` selects, which is the earliest part that it is joined to.
  Index first_part(Index part, Index Part::* link);
  /// Records that two parts touch: they lie in one piece of the domain and, if their phases agree, in one
  /// drop.
  void join(Index a, Index b);
  /// `part`, which lies beyond a cell's low face along an axis, or none if that face is sealed.
  [[nodiscard]] Index unless_sealed(Index part, Walls::Cell cell, int axis) const {
    return walls_.is_sealed(cell, axis) ? none : part;
  }

  const Mesh& mesh_;
  const Walls& walls_;
  std::vector<Part> parts_;
  /// The part of each cell in a row or a plane. `last_` is replaced row by row.
  std::vector<Index> first_;
  std::vector<Index> last_;
  int rows_ = 0;
};

}  // namespace stencilsim::phase_field
