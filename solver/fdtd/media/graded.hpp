// Permittivities that vary within a material: formulas and maps.
#pragma once

#include <optional>
#include <vector>

#include "solver/fdtd/materials/material.hpp"
#include "solver/fdtd/media/averaging.hpp"

namespace stencilsim::fdtd {

/// The permittivity at a point that lies in the material. Throws InputError unless it is positive.
double graded_epsilon(const Material& material, Point at);

/// A usable permittivity from the part of a cell that the material holds. The cell's centre may lie outside
/// that part.
std::optional<double> graded_epsilon_near(const Material& material, Point center, const Mesh& mesh);

/// A cell's samples as ingredients if the permittivity jumps or bends in it, and otherwise none.
std::vector<Ingredient> graded_samples(const Material& material, Point center, double at_center,
                                       const Mesh& mesh);

}  // namespace stencilsim::fdtd
