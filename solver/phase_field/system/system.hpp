// A system of equations for phase fields, as a model states it.
#pragma once

#include <string>

#include "solver/phase_field/domain/cell_facts.hpp"
#include "solver/phase_field/system/symbols.hpp"

namespace stencilsim::phase_field {

/// With neither formula, nothing crosses the wall.
struct WallCondition {
  std::optional<Expr> value;
  std::optional<Expr> flux;
};

/// Keeps a noisy field from the singular ends of a free energy. exp(−F/kT) does not vanish at the end of a
/// logarithm, so no step is short enough for that by itself.
struct Confinement {
  /// Infinite where the energy is not singular.
  double low;
  double high;
  /// The share of a cell's way to an end that one face may move. All faces together must not go all of it.
  double share;
};

/// A field's rate is the sum of its terms.
struct FieldLaw {
  /// ∇·(mobility ∇mu(field)).
  struct Drive {
    Expr mobility;
    int field;
  };

  std::string name;
  std::vector<Drive> conserved = {};
  std::optional<Expr> relaxes = {};
  std::optional<Expr> rate = {};
  /// Empty, or one for each axis.
  std::vector<Expr> velocity = {};
  std::array<WallCondition, wall_count> walls = {};
  std::optional<Confinement> confinement = {};

  [[nodiscard]] bool changes() const {
    return !conserved.empty() || relaxes || rate || !velocity.empty() ||
           std::ranges::any_of(walls, [](const WallCondition& wall) { return wall.flux.has_value(); });
  }
};

struct System {
  Symbols symbols;
  std::vector<FieldLaw> fields;
  /// F per volume, and per area of each wall. In 2D those are an area and a length.
  Expr energy = symbols.constant(0);
  std::array<std::optional<Expr>, wall_count> wall_energy;
  /// kT.
  double thermal_noise = 0;

  Expr field(int number) { return symbols.make(Symbol::Kind::field, number); }
  Expr mu(int number) { return symbols.make(Symbol::Kind::mu, 0, {field(number)}); }
};

}  // namespace stencilsim::phase_field
