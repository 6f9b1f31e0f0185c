// The equation's parameters, and what follows from them for a time step.
#pragma once

#include "kernels/rules/cahn_hilliard_observers.hpp"
#include "solver/case/mesh.hpp"

namespace stencilsim::cahn_hilliard {

using rules::Range;

struct Physics {
  Mesh mesh;
  /// f = scale·(c − wells.low)²·(wells.high − c)².
  double scale = 0;
  Range wells;
  double kappa = 0;
  double mobility = 0;

  [[nodiscard]] double phase_distance() const { return wells.high - wells.low; }
  /// μ and f over what the rules store.
  [[nodiscard]] double energy_unit() const { return 4 * scale; }
  /// The rules' scaled step over the true one.
  [[nodiscard]] double step_scale() const {
    return mobility * energy_unit() / (mesh.x().spacing * mesh.x().spacing);
  }

  /// A bound on the fastest rate of decay, while c lies in `values` or between the wells.
  [[nodiscard]] double spectral_radius(Range values) const;
  /// The same with room for c to overshoot the wells, as it does inside a small drop.
  [[nodiscard]] double safe_spectral_radius(Range values) const;

  template <class Real>
  [[nodiscard]] rules::CahnHilliard<Real> equation() const {
    return {{},
            static_cast<Real>((wells.low + wells.high) / 2),
            static_cast<Real>(phase_distance() * phase_distance() / 4),
            static_cast<Real>(kappa / (energy_unit() * mesh.x().spacing * mesh.x().spacing)),
            static_cast<Real>(mesh.aspect())};
  }
};

/// `boundary`, `free_energy`, `kappa`, `mobility` and their kin.
schema::Keys physics_keys();

Physics read_physics(const Value& root, Diagnostics& diagnostics);

}  // namespace stencilsim::cahn_hilliard
