#pragma once

#include <algorithm>
#include <optional>

#include "kernels/core/feature_map.hpp"
#include "kernels/core/slab.hpp"
#include "solver/phase_field/domain/cell_facts.hpp"
#include "solver/phase_field/domain/cut_cells.hpp"
#include "solver/phase_field/domain/domain.hpp"
#include "solver/phase_field/domain/thin_walls.hpp"

namespace stencilsim::phase_field {

/// A domain on its grid, cell by cell.
///
/// If the edge cuts cells, the slivers that it leaves of those whose centres are outside hold material too,
/// though no output shows them.
class Walls {
 public:
  /// A column, and a row of Mesh::extent().
  using Cell = std::array<int, 2>;

  Walls(const Mesh& mesh, const Domain& domain, int threads);

  /// Whether the cell's centre is in the domain.
  [[nodiscard]] bool contains(int x, int y) const { return !mask_ || (*mask_)(x, y) != 0; }
  [[nodiscard]] bool contains(Cell cell) const { return contains(cell[0], cell[1]); }
  /// The weight of the cell's c in the total mass, where a whole cell has the weight 1.
  [[nodiscard]] double capacity(int x, int y) const;
  /// The cell itself or, for a sliver, the contained neighbour to which it is most open.
  [[nodiscard]] Cell anchor(int x, int y) const;
  /// The share of each face through which material passes, in the order of all_faces.
  [[nodiscard]] PerFace apertures(Cell cell) const;
  /// The neighbour across a face. Empty beyond a side that is not periodic.
  [[nodiscard]] std::optional<Cell> beyond(Cell cell, int face) const;
  /// Whether a thin wall closes the cell's low face along an axis.
  [[nodiscard]] bool is_sealed(Cell cell, int axis) const;
  /// As is_way_open().
  [[nodiscard]] bool leads_to(const Point3& from, Cell cell) const {
    return is_way_open(scene_, from, {cell[0], index(cell, 1), mesh_.z ? index(cell, 2) : 0});
  }
  /// The cell's rules::WallFlag bits, for the rules that are written by hand.
  [[nodiscard]] unsigned wall_flags(int x, int y) const;
  /// Any CellFact but the mean_offset.
  [[nodiscard]] double fact(int number, int x, int y) const;
  /// Whether blocks without material are left out: in a volume with a domain.
  [[nodiscard]] bool is_sparse() const { return mesh_.z && mask_; }
  /// Marks the blocks of a slab's stored rows that a wall touches and, if it is sparse, those that are
  /// filled.
  [[nodiscard]] FeatureMap features(const Slab& slab) const;

  /// Throws the InputError for a domain that holds no material.
  [[noreturn]] void refuse_as_empty() const { keys_.fail("holds the centre of no cell"); }
  [[nodiscard]] bool has_cut_cells() const;
  /// Whether a wetted edge mostly follows the cells' faces, although it is slanted or round, as that of an
  /// image does.
  [[nodiscard]] bool has_wetted_staircase() const;

 private:
  /// The sorted columns of some cells, for each row.
  using CellRows = std::vector<std::vector<int>>;

  /// A cell that holds a piece of the edge.
  struct EdgeCell {
    int x;
    /// How much of the edge each face looks out on, in sizes of that face.
    PerFace facing;
    /// 1 for each face that parts the cell's centre from the next. It is set only if there are thin walls.
    PerFace steps{};
    /// The true length, or area, that the cell stands for.
    double length = 0;
  };

  /// Null if a row that is sorted by x has no such entry.
  template <class Entry>
  static const Entry* find_in_row(const std::vector<Entry>& row, int x) {
    const auto found = std::ranges::lower_bound(row, x, {}, &Entry::x);
    return found != row.end() && found->x == x ? &*found : nullptr;
  }

  [[nodiscard]] std::span<const int> faces() const { return faces_in(mesh_.dimensions()); }
  [[nodiscard]] int index(Cell cell, int axis) const { return mesh_.index(axis, cell[0], cell[1]); }
  /// The cell so many further along an axis. Empty beyond a side that is not periodic.
  [[nodiscard]] std::optional<Cell> moved(Cell cell, int axis, int by) const;
  [[nodiscard]] FeatureMap mark_walls() const;
  [[nodiscard]] const CutCell* cut_at(Cell cell) const;
  [[nodiscard]] OpenShares own_shares(Cell cell) const;
  void drop_loose_slivers();
  void measure_edge(const CutRows& crossed);
  [[nodiscard]] CellRows find_thin_walls(const CutRows& crossed) const;
  [[nodiscard]] bool is_near(const CellRows& marked, Cell cell) const;
  [[nodiscard]] double length_on_faces(const EdgeCell& own, int y, const CutRows& crossed, bool is_thin,
                                       bool has_pixels) const;
  void add_within(Cell cell, const CutRows& crossed, bool has_pixels);
  void add_length(Cell cell, const Point3& inward, double length);
  [[nodiscard]] PerFace steps(Cell cell) const;
  [[nodiscard]] PerFace facing(Cell cell) const;
  [[nodiscard]] double alignment(Cell cell, int face, bool is_thin) const;
  [[nodiscard]] double exposure(Cell cell, int wall) const;
  [[nodiscard]] double edge_position(Cell cell, int axis) const;
  /// See CellFact::flags.
  [[nodiscard]] int fact_flags(Cell cell) const;

  Mesh mesh_;
  Value keys_;
  SolidScene scene_;
  std::optional<LabelGrid> mask_;
  int threads_;
  /// See find_sealed_faces(). Empty without a domain.
  FaceList sealed_;
  /// The cut cells and the edge's cells of each row, sorted by x. Each is empty unless the Domain asks for
  /// it.
  CutRows cuts_;
  std::vector<std::vector<EdgeCell>> edge_;
};

}  // namespace stencilsim::phase_field
