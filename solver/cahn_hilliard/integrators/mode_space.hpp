#pragma once

#include "kernels/rules/cahn_hilliard_modes.hpp"
#include "kernels/transforms/mode_basis.hpp"
#include "solver/cahn_hilliard/integrators/workspace.hpp"

namespace stencilsim::cahn_hilliard {

/// A workspace's equation among the modes of its Laplacian.
template <class Real>
class ModeSpace : public ModeBasis<Real> {
 public:
  explicit ModeSpace(const Workspace<Real>& space)
      : ModeBasis<Real>(space.device(), box_of(space.physics().mesh), space.physics().laplacian),
        space_(space) {}

  [[nodiscard]] Buffer<Real> make_amplitudes() const { return {space_.device(), this->size()}; }
  [[nodiscard]] rules::ModeEquation<Real> equation(Real shift) const {
    return {this->modes(), space_.stiffness(), space_.damping(), shift};
  }

  void analyse_field(const Field<Real>& c, Buffer<Real>& amplitudes) {
    this->load(c, space_.mean());
    this->analyse(amplitudes);
  }

  /// The amplitudes of the local potential: of c if that is given, and else of the samples.
  void analyse_local(Real shift, Buffer<Real>& amplitudes, FieldView<Real> c = {}) {
    const bool is_wetted = space_.physics().domain.wetting().strongest() > 0;
    const auto sample = [&]<class Slope>(const Slope& slope) {
      for_each(space_.device(), space_.grid().extent(),
               rules::LocalPotential<Real, Slope>{slope, space_.wetted_well(), space_.walls().view(),
                                                  is_wetted, space_.mean(), shift, this->normalisation(),
                                                  this->samples(), c});
    };
    if (space_.scales().is_plain()) {
      sample(rules::DoubleWellSlope<Real>{space_.double_well()});
    } else {
      sample(space_.programs().slope.template handle<rules::MaterialFormulas<Real>>());
    }
    this->analyse(amplitudes);
  }

 private:
  static ModeBox box_of(const Mesh& mesh) {
    return {mesh.extent(), !mesh.x().periodic, !mesh.y().periodic, mesh.aspect()};
  }

  const Workspace<Real>& space_;
};

}  // namespace stencilsim::cahn_hilliard
