// Samples the materials that vary within themselves: formulas and maps.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "solver/fdtd/materials/material.hpp"
#include "solver/fdtd/media/averaging.hpp"

namespace stencilsim::fdtd {

/// Gets a cell's number in its row, and its substance. Where that jumps or bends within the cell, it also
/// gets samples of it, as the ingredients of an average.
using GradedVisit =
    std::function<void(std::size_t cell, const Substance&, std::span<const Ingredient> samples)>;

/// Visits the cells of one row whose centres, at these x, lie in the material. Without `smoothing`, only the
/// centres count. Throws InputError unless the material is stable there.
void for_graded_cells(const Material& material, const std::vector<double>& x, double y, const Mesh& mesh,
                      bool smoothing, const GradedVisit& visit);

/// A stable substance from the part of a cell that the material holds. The cell's centre may lie outside that
/// part.
std::optional<Substance> graded_substance_near(const Material& material, Point center, const Mesh& mesh);

}  // namespace stencilsim::fdtd
