// The built-in materials, from published coefficients.
#pragma once

#include "solver/fdtd/materials/material.hpp"

namespace stencilsim::fdtd {

schema::Key library_key();

Material read_library_material(const Value& entry, const Vacuum& vacuum);

}  // namespace stencilsim::fdtd
