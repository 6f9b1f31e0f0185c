#pragma once

#include <memory>

#include "solver/cahn_hilliard/integrators/stepping.hpp"
#include "solver/phase_field/monitors/phase_field.hpp"

namespace stencilsim::cahn_hilliard {

/// A Cahn-Hilliard case, read and checked.
struct Setup {
  Physics physics;
  Initial initial;
  Stepping stepping;
  Needs needs = {};
  bool needs_energy = false;
  bool needs_long_range_energy = false;
};

/// The order of OutputSpec::fields.
enum MixtureQuantity { composition, chemical_potential };

/// Makes the model. Warnings and notes that depend on the initial field go to `diagnostics`.
std::unique_ptr<PhaseField> make_mixture(const Setup& setup, Precision precision, Device& device,
                                         Diagnostics& diagnostics);

/// See Problem::estimate().
Estimate estimate_mixture(const Setup& setup, Precision precision, const Window& window,
                          const Device& device);

}  // namespace stencilsim::cahn_hilliard
