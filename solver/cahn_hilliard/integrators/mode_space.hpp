#pragma once

#include "kernels/expression/formula_program.hpp"
#include "kernels/expression/optimiser.hpp"
#include "kernels/rules/cahn_hilliard_modes.hpp"
#include "kernels/transforms/mode_basis.hpp"
#include "solver/cahn_hilliard/integrators/mixture_space.hpp"
#include "solver/cahn_hilliard/physics/material.hpp"
#include "solver/phase_field/monitors/spectrum.hpp"

namespace stencilsim::cahn_hilliard {

/// A mixture's equation among the modes of its Laplacian.
template <class Real>
class ModeSpace : public ModeBasis<Real> {
 public:
  explicit ModeSpace(const MixtureSpace<Real>& space)
      : ModeBasis<Real>(space.device(), mode_box(space.physics().mesh), space.physics().laplacian),
        space_(space) {
    const Scales& scales = space.scales();
    if (!scales.is_bare_well()) {
      const Material material(scales);
      expression::Graph graph;
      slope_.emplace(optimised(graph.function({material.slope(graph.variable(0))})), 1,
                     sizeof(Real) == sizeof(double) || !material.suits_float32(),
                     std::min(space.device().options().widest_vectors, cpu::best_instruction_set()));
    }
    const Wetting& wetting = space.physics().wetting;
    if (wetting.strongest() == 0) return;
    wetting_.emplace(space.grid(), generated::at_walls).fill([&](int x, int y) {
      double sum = 0;
      for (const int face : all_faces)
        sum += wetting.cosines[face] * space.shared().walls().fact(CellFact::exposure + face, x, y);
      return sum * scales.wetting_strength() / scales.energy_unit();
    });
  }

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
    const Range wells = space_.scales().wells();
    const auto sample = [&]<class Slope>(const Slope& slope) {
      for_each(space_.device(), space_.grid().extent(),
               rules::LocalPotential<Real, Slope>{slope, wetting_ ? wetting_->view() : FieldView<Real>{},
                                                  static_cast<Real>(wells.low), static_cast<Real>(wells.high),
                                                  space_.mean(), shift, this->normalisation(),
                                                  this->samples(), c});
    };
    if (space_.scales().is_bare_well()) {
      sample(rules::DoubleWellSlope<Real>{space_.double_well()});
    } else {
      sample(slope_->template handle<rules::SlopeFormula<Real>>());
    }
    this->analyse(amplitudes);
  }

 private:
  const MixtureSpace<Real>& space_;
  /// Unless the case is the plain double well.
  std::optional<FormulaProgram> slope_;
  std::optional<Field<Real>> wetting_;
};

}  // namespace stencilsim::cahn_hilliard
