#pragma once

#include "solver/fdtd/stepping/study.hpp"
#include "solver/run/case.hpp"

namespace stencilsim::fdtd {

/// Reads all of a case but its monitors and snapshots.
Study read_study(Value& root, const DeviceSource& device, Diagnostics& diagnostics);

/// Cells per wavelength, along the axis with the larger spacing.
struct Resolution {
  double cells;
  double spacing;
  double frequency;
  std::string material;
};

/// The resolution in the densest material, at the highest frequency that matters. There is none without
/// waves.
std::optional<Resolution> worst_resolution(const Study& study);

/// Warns if the shortest wave that matters has too few cells. Call it once the monitors are read.
void check_resolution(const Value& grid, const Study& study, Diagnostics& diagnostics);

/// Warns of each material that is used beyond its data. Call it once the monitors are read.
void check_material_ranges(const Study& study, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
