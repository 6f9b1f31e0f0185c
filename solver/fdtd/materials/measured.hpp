// Materials that are given by their complex index n + ik.
#pragma once

#include "solver/fdtd/materials/material.hpp"

namespace stencilsim::fdtd {

/// Reads a material from `index` and `extinction` at one frequency.
Material read_complex_index(const Value& entry, const Vacuum& vacuum);

/// Fits a material to `table` over `band`. Notes the fit's error, and warns of a large one.
Material read_index_table(const Value& entry, const Vacuum& vacuum, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
