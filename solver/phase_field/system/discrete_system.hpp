// A system on its grid: each of its terms as differences between cells, with what its walls add.
#pragma once

#include "solver/phase_field/system/differences.hpp"

namespace stencilsim::phase_field {

class DiscreteSystem {
 public:
  /// The numbers of an Euler step: its length, and the weights of its own draws and of the next step's.
  enum StepNumber { step_length, own_draw, next_draw };

  /// The system has to be complete, and to outlive this.
  DiscreteSystem(System& system, const Mesh& mesh, const Domain& domain);

  [[nodiscard]] System& system() const { return system_; }
  [[nodiscard]] const Differences& differences() const { return differences_; }

  /// A formula with its operators in their discrete forms. mu() and rate() stay.
  Expr discrete(Expr typed) { return discrete_(typed); }
  /// Its sum over the cells, by their capacities and volumes, is F. The walls' energy is included.
  Expr energy_density();
  /// The exact derivative of that sum by a field's value in a cell, over the cell's capacity and volume.
  Expr potential(int field);
  Expr rate(int field);
  /// What an Euler step adds to a field, with thermal noise.
  Expr noisy_change(int field);
  /// The sum over the axes of a field's speed, in cells per time.
  Expr transit_rate(int field);

 private:
  /// The share of a face that lies at a wall which holds one of an expression's fields at a value.
  struct HeldFace {
    Expr share;
    int wall;
  };

  [[nodiscard]] Expr zero() const { return symbols_.constant(0); }
  std::optional<Expr> discrete_form(const Symbol& symbol);
  [[nodiscard]] std::vector<HeldFace> held_faces(int face, Expr value) const;
  /// An expression with its held fields moved by this share of the way from the cell to a wall.
  Expr toward_wall(int wall, int face, Expr value, double share);
  /// Σ share·term(wall, the rise of `value` from the cell to that wall) over the walls that hold it at a
  /// face.
  Expr over_held(int face, Expr value, const std::function<Expr(int wall, Expr rise)>& term);
  /// The outward difference over one spacing.
  Expr outward_difference(int face, Expr value, Expr weight);
  Expr mean_over_corners(Expr density);
  Expr one_sided(Expr value, std::array<int, 3> faces);
  /// Σ exposure·formula over the walls.
  Expr along_walls(const std::array<std::optional<Expr>, wall_count>& formulas);
  Expr advection(int field);
  /// All terms but `conserved`.
  Expr local_rate(int field);
  Expr kick(int stream, int which);
  Expr confined(Expr amount, int field, int face);
  [[nodiscard]] Expr unless_empty(Expr value) const { return choose(differences_.is_empty(), zero(), value); }

  System& system_;
  Symbols& symbols_ = system_.symbols;
  Mesh mesh_;
  Differences differences_;
  Symbols::Rewriter discrete_{symbols_, [this](const Symbol& symbol) { return discrete_form(symbol); }};
  std::optional<Expr> energy_density_;
  std::vector<Expr> potentials_;
};

}  // namespace stencilsim::phase_field
