#pragma once

#include <optional>

#include "kernels/core/feature_map.hpp"
#include "kernels/core/slab.hpp"
#include "solver/cahn_hilliard/physics/cut_cells.hpp"
#include "solver/cahn_hilliard/physics/domain.hpp"

namespace stencilsim::cahn_hilliard {

/// A domain on its grid, cell by cell.
///
/// A contact line would stick at the steps of a staircase, so a wetted edge cuts its cells. The slivers that
/// it leaves of cells whose centres are outside then hold material too, though no output shows them.
class Walls {
 public:
  using Cell = std::array<int, 2>;

  Walls(const Mesh& mesh, const Domain& domain, int threads);

  /// Whether the cell's centre is in the domain.
  [[nodiscard]] bool contains(int x, int y) const { return !mask_ || (*mask_)(x, y) != 0; }
  /// The weight of the cell's c in the total mass, where a whole cell has the weight 1.
  [[nodiscard]] double capacity(int x, int y) const;
  /// The cell itself or, for a sliver, the contained neighbour to which it is most open.
  [[nodiscard]] Cell anchor(int x, int y) const;
  /// The share of each face through which material passes, in the order of rules::face_toward.
  [[nodiscard]] std::array<double, 4> apertures(int x, int y) const;
  /// The neighbour across a face. Empty beyond a side that is not periodic.
  [[nodiscard]] std::optional<Cell> beyond(Cell cell, int face) const;
  /// The cell's rules::WallFlag bits.
  [[nodiscard]] unsigned flags(int x, int y) const;
  template <class Real>
  [[nodiscard]] rules::Cut<Real> cut(int x, int y) const {
    const rules::OpenShares open = passable({x, y});
    return rules::Cut<Real>::of(open, least_capacity(open));
  }
  /// The strength of the cell's wetting term: the length of true wall that it stands for, times the cosine of
  /// the contact angle, over the area of its capacity.
  [[nodiscard]] double exposure(int x, int y) const;
  /// Marks the blocks of a slab's stored rows that have wall flags or cut cells.
  [[nodiscard]] FeatureMap features(const Slab& slab) const;

  [[nodiscard]] bool has_cut_cells() const;
  /// Whether a wetted edge mostly follows the cells' faces, although it is slanted or round, as that of an
  /// image does.
  [[nodiscard]] bool has_wetted_staircase() const;

 private:
  /// A cell that holds a piece of the wetted edge.
  struct EdgeCell {
    int x;
    /// How much of the edge each face looks out on, in lengths of that face.
    std::array<double, 4> facing;
  };

  [[nodiscard]] bool is_sealed(Cell cell, int axis) const;
  [[nodiscard]] const CutCell* cut_at(Cell cell) const;
  [[nodiscard]] rules::OpenShares own_shares(Cell cell) const;
  [[nodiscard]] rules::OpenShares passable(Cell cell) const;
  [[nodiscard]] double least_capacity(const rules::OpenShares& open) const;
  void drop_loose_slivers();
  [[nodiscard]] std::array<double, 4> facing(Cell cell) const;
  [[nodiscard]] double alignment(Cell cell, int face) const;

  Mesh mesh_;
  Wetting wetting_;
  std::optional<LabelGrid> mask_;
  int threads_;
  /// See find_sealed_faces(). Empty without a domain.
  std::array<std::vector<std::vector<int>>, 2> sealed_;
  /// The cut cells and the edge's cells of each row, sorted by x. Both are empty unless the edge is wetted.
  std::vector<std::vector<CutCell>> cuts_;
  std::vector<std::vector<EdgeCell>> edge_;
};

}  // namespace stencilsim::cahn_hilliard
