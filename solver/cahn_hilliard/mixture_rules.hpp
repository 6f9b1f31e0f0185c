#pragma once

#include "solver/cahn_hilliard/physics/scales.hpp"
#include "solver/phase_field/stepping/generated_dynamics.hpp"

namespace stencilsim::cahn_hilliard {

/// The rules of a mixture that is stated as a system of equations. Its energy and potential are over
/// Scales::energy_unit().
struct MixtureRules {
  /// A case that Scales::is_plain() has no rules. With the spectral Laplacian there is only `energy`, and
  /// that lacks the gradient's part. `has_pieces` says whether the long-range term needs each cell's
  /// CellFact::mean_offset.
  MixtureRules(const Scales& scales, Precision precision, const std::string& method, bool has_pieces);

  [[nodiscard]] std::vector<const RuleProgram*> all() const;

  std::optional<RuleProgram> energy;
  std::optional<RuleProgram> potential;
  /// For rkc and euler.
  std::optional<StepRules> steps;
  /// See Scales::spectral_radius(). It is a multiple of the step scale.
  std::optional<RuleProgram> cell_diffusion;
};

}  // namespace stencilsim::cahn_hilliard
