// The part of a cell of Hz that a perfect conductor leaves to it.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "solver/geometry/raster/patch.hpp"

namespace stencilsim::fdtd {

/// A thin wall may cut a cell into several pieces. Its Hz stands for the largest alone, so that no field
/// passes through the wall.
struct OpenCell {
  double area = 0;
  /// The stretches of its sides that the piece reaches, from 0 to 1 along x or y: east, west, north, south.
  std::array<std::vector<Interval>, 4> sides = {};

  static OpenCell whole() { return {1, {{{{0, 1}}, {{0, 1}}, {{0, 1}}, {{0, 1}}}}}; }
};

/// Surveys the cell whose lower left corner is the patch's node.
OpenCell survey_open_cell(const Patch& patch, const std::function<bool(Label)>& is_metal);

}  // namespace stencilsim::fdtd
