#pragma once

#include <memory>

#include "solver/cahn_hilliard/initial.hpp"
#include "solver/cahn_hilliard/physics.hpp"
#include "solver/cahn_hilliard/stepping.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::cahn_hilliard {

/// A Cahn-Hilliard case, read and checked.
struct Setup {
  Physics physics;
  Initial initial;
  Stepping stepping;

  [[nodiscard]] Timeline timeline() const { return {{stepping.end, stepping.end}}; }
};

/// The model as its monitors see it, in whichever precision.
class Mixture : public Model {
 public:
  /// The order of Outline::fields.
  enum FieldName { c, mu };

  struct Totals {
    double free_energy;
    double mass;
    Range range;
  };

  virtual Totals totals() = 0;
  virtual double value_in_cell(FieldName field, int x, int y) = 0;
};

std::unique_ptr<Mixture> make_mixture(const Setup& setup, Precision precision, Device& device);

}  // namespace stencilsim::cahn_hilliard
