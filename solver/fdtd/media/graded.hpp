// Permittivities that vary within a material: formulas and maps.
#pragma once

#include <optional>
#include <vector>

#include "solver/fdtd/materials/material.hpp"
#include "solver/fdtd/media/averaging.hpp"

namespace stencilsim::fdtd {

struct GradedCell {
  double epsilon;
  /// Whether the permittivity jumps or bends within the cell, which then needs an average.
  bool is_uneven;
};

/// The cells of one row whose centres, at these x, lie in the material. Throws InputError unless the
/// permittivity is positive there.
std::vector<GradedCell> graded_cells(const Material& material, const std::vector<double>& x, double y,
                                     const Mesh& mesh);

/// A usable permittivity from the part of a cell that the material holds. The cell's centre may lie outside
/// that part.
std::optional<double> graded_epsilon_near(const Material& material, Point center, const Mesh& mesh);

/// An uneven cell's samples, as the ingredients of its average.
std::vector<Ingredient> graded_samples(const Material& material, Point center, double at_center,
                                       const Mesh& mesh);

}  // namespace stencilsim::fdtd
