// Optical constants in CSV, as spreadsheets, ellipsometers and databases save them.
#pragma once

#include "solver/case/schema/value.hpp"
#include "solver/fdtd/materials/optical_curves.hpp"

namespace stencilsim::fdtd {

/// A column with an unknown heading is taken by its position, with a warning.
OpticalCurves read_optical_table(const std::string& text, const Value& file, const Vacuum& vacuum,
                                 Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
