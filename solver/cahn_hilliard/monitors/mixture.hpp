#pragma once

#include <memory>
#include <vector>

#include "kernels/rules/cahn_hilliard_patterns.hpp"
#include "solver/cahn_hilliard/integrators/stepping.hpp"
#include "solver/run/model.hpp"

namespace stencilsim::cahn_hilliard {

/// A Cahn-Hilliard case, read and checked.
struct Setup {
  Physics physics;
  Initial initial;
  Stepping stepping;
  /// What the monitors will ask the model for.
  bool needs_spectrum = false;
  bool needs_phase_map = false;
  bool needs_long_range_energy = false;
  /// The probes' positions.
  std::vector<Value> probes = {};

  [[nodiscard]] Timeline timeline() const { return {{stepping.end, stepping.end}}; }
};

/// The model as its monitors see it, in whichever precision.
class Mixture : public Model {
 public:
  /// The order of OutputSpec::fields.
  enum FieldName { c, mu };

  struct Totals {
    double free_energy;
    double mass;
    Range range;
  };

  virtual Totals totals() = 0;
  [[nodiscard]] virtual bool contains(int x, int y) const = 0;
  virtual double value_in_cell(FieldName field, int x, int y) = 0;

  /// The power spectrum of c − mean, summed over rings of |k|. See spectrum.hpp.
  virtual std::vector<rules::PowerSums> rings() = 0;
  /// The length of the contour on which c is midway between the phases.
  virtual double interface_length() = 0;
  /// Calls visit() on the leading rank for each row in turn, with the phase that each cell is nearer to.
  virtual void for_phase_rows(const std::function<void(std::span<const rules::Phase>)>& visit) = 0;
};

/// Makes the model. Warnings and notes that depend on the initial field go to `diagnostics`.
std::unique_ptr<Mixture> make_mixture(const Setup& setup, Precision precision, Device& device,
                                      Diagnostics& diagnostics);

/// See Problem::estimate().
Estimate estimate_mixture(const Setup& setup, Precision precision, const Window& window,
                          const Device& device);

}  // namespace stencilsim::cahn_hilliard
