// The finite differences between cells, through the open parts of their faces. In each of them, what leaves
// a cell enters its neighbour.
#pragma once

#include "solver/phase_field/domain/domain.hpp"
#include "solver/phase_field/system/system.hpp"

namespace stencilsim::phase_field {

class Differences {
 public:
  Differences(System& system, const Mesh& mesh, const Domain& domain);

  [[nodiscard]] int dimensions() const { return mesh_.dimensions(); }
  /// See Walls::is_sparse().
  [[nodiscard]] bool is_sparse() const { return mesh_.z && has_edge_; }

  // What a cell knows of its walls. Each is a constant where the case has no such wall.
  [[nodiscard]] Expr is_closed(int face) const;
  [[nodiscard]] Expr is_empty() const;
  /// The share of a face that lies at a wall: at the grid's side there, or at the domain's edge.
  [[nodiscard]] Expr share_at(int wall, int face) const;
  [[nodiscard]] Expr aperture(int face) const { return 1 - covered(face); }
  [[nodiscard]] Expr capacity() const { return has_cuts_ ? fact(CellFact::capacity) : constant(1); }
  [[nodiscard]] Expr fact(int number) const { return symbols_.make(Symbol::Kind::fact, number); }
  [[nodiscard]] bool has_wall(int wall) const { return wall_exists(wall, mesh_, has_edge_); }

  /// Spacings are arguments, so that a sweep over them compiles once.
  [[nodiscard]] Expr spacing(int axis) const;
  [[nodiscard]] Expr over_capacity(Expr amount) const { return times(amount, 1 / capacity()); }
  /// An amount that passes a face of this axis, over the face's size, as a density in the cell.
  [[nodiscard]] Expr as_density(Expr amount, int axis) const { return over_capacity(amount) / spacing(axis); }

  [[nodiscard]] Expr here(Expr value) const;
  [[nodiscard]] Expr beyond(int face, Expr value) const;
  [[nodiscard]] Expr difference(int face, Expr value) const;
  /// A coordinate, moved by this share of the way to a face. Any other symbol stays.
  [[nodiscard]] Expr moved_to(int face, Expr symbol, double share = 1) const;
  /// A formula at a face: of the mean of its two cells' fields, so that a jump from one pure phase to another
  /// can move, whatever the mobility.
  [[nodiscard]] Expr at_face(int face, Expr value) const;
  /// As at_face(), for a mobility or a diffusivity. If that may jump from one material to another, the two
  /// half cells conduct in series.
  [[nodiscard]] Expr in_series(int face, Expr coefficient) const;
  /// What comes in through the low face of an axis, less what leaves through the high one.
  [[nodiscard]] Expr gain(int axis, Expr through_high_face) const;
  /// Σ aperture·coefficient/spacing² over the open faces, over the capacity.
  [[nodiscard]] Expr conductance(Expr coefficient) const;

  /// Writes a discrete operator in terms of `here` and `beyond`.
  [[nodiscard]] Expr written_out(const Symbol& applied) const;
  /// See Adjoint. Integrals count each cell by its capacity.
  [[nodiscard]] Expr adjoint(const Symbol& applied, Expr weight) const;

 private:
  [[nodiscard]] Expr constant(double value) const { return symbols_.constant(value); }
  [[nodiscard]] Expr covered(int face) const {
    return has_cuts_ ? fact(CellFact::covered + face) : constant(0);
  }
  [[nodiscard]] Expr flag(int bit, bool may_be_set) const;
  [[nodiscard]] bool is_homogeneous(Expr value) const;
  [[nodiscard]] bool follows_state(Expr value) const;
  [[nodiscard]] bool may_jump(Expr value) const;
  [[nodiscard]] Expr in_half_cell(int face, Expr value, bool is_beyond) const;
  [[nodiscard]] Expr with_thresholds_spread(int face, Expr coefficient) const;
  /// (dx over the spacing)².
  [[nodiscard]] Expr aspect(int axis) const;
  /// Σ over the faces of term(face)/spacing², over the capacity.
  [[nodiscard]] Expr over_faces(const std::function<Expr(int face)>& term) const;
  [[nodiscard]] Expr laplacian(Expr value) const;
  [[nodiscard]] Expr diffusion(Expr coefficient, Expr value, Symbol::Kind kind) const;

  const std::vector<FieldLaw>& fields_;
  Symbols& symbols_;
  Mesh mesh_;
  bool has_edge_;
  bool has_cuts_;
};

/// A formula as a uniform factor and the rest. Only the rest is stored for a face, so the magnitudes of a
/// user's units stay out of float32.
std::array<Expr, 2> factor_and_rest(Expr value);

}  // namespace stencilsim::phase_field
