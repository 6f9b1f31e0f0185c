#pragma once

#include "kernels/rules/cahn_hilliard.hpp"
#include "solver/cahn_hilliard/physics/scales.hpp"
#include "solver/phase_field/stepping/workspace.hpp"

namespace stencilsim::cahn_hilliard {

/// A mixture's workspace, with its numbers in the units of the compiled rules.
template <class Real>
class MixtureSpace {
 public:
  MixtureSpace(const Workspace<Real>& shared, const Scales& scales) : shared_(shared), scales_(scales) {}

  [[nodiscard]] const Workspace<Real>& shared() const { return shared_; }
  [[nodiscard]] const Scales& scales() const { return scales_; }
  [[nodiscard]] const Physics& physics() const { return scales_.physics(); }
  [[nodiscard]] Device& device() const { return shared_.device(); }
  [[nodiscard]] const Grid& grid() const { return shared_.grid(); }

  /// Only for a case that Scales::is_bare_well().
  template <class Number = Real>
  [[nodiscard]] rules::DoubleWell<Number> double_well() const {
    const Range wells = scales_.wells();
    return {static_cast<Number>(wells.middle()), static_cast<Number>(wells.width() * wells.width() / 4)};
  }
  [[nodiscard]] Real stiffness() const { return static_cast<Real>(scales_.stiffness()); }
  [[nodiscard]] Real damping() const {
    return static_cast<Real>(physics().long_range / scales_.step_scale());
  }
  [[nodiscard]] Real mean() const { return static_cast<Real>(scales_.mean()); }
  [[nodiscard]] Real scaled(double step) const { return static_cast<Real>(step * scales_.step_scale()); }

 private:
  const Workspace<Real>& shared_;
  Scales scales_;
};

}  // namespace stencilsim::cahn_hilliard
