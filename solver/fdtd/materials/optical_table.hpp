// Optical constants in CSV, as spreadsheets, ellipsometers and databases save them.
#pragma once

#include "solver/case/schema/value.hpp"
#include "solver/fdtd/materials/optical_curves.hpp"

namespace stencilsim::fdtd {

/// It warns of a heading that it does not know, whose column it takes by position.
OpticalCurves read_optical_table(const std::string& text, const Value& file, const Vacuum& vacuum,
                                 Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
