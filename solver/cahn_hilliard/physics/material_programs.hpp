// The free energy and the mobility as kernels call them, in the rules' units.
#pragma once

#include "kernels/expression/formula_program.hpp"
#include "solver/cahn_hilliard/physics/scales.hpp"

namespace stencilsim::cahn_hilliard {

/// Each is NaN outside the free energy's range. See rules::MaterialFormulas.
struct MaterialPrograms {
  MaterialPrograms(const Scales& scales, bool is_float64, InstructionSet vectors);

  /// f/U, always in float64.
  FormulaProgram energy;
  /// f′/U.
  FormulaProgram slope;
  /// f′/U, and the mobilities of two faces.
  FormulaProgram slope_and_mobilities;
  /// f″/U, and the mobilities of four faces.
  FormulaProgram curvature_and_mobilities;

 private:
  MaterialPrograms(const Scales& scales, InstructionSet vectors, bool is_wide);
};

}  // namespace stencilsim::cahn_hilliard
