#pragma once

#include <functional>
#include <optional>

#include "solver/fdtd/grid/band.hpp"

namespace stencilsim::fdtd {

/// The band of any signal that starts at t = 0 or later, without regard to the length of a run. Light crosses
/// a cell in `cell_time`. A signal that never changes has none.
std::optional<Band> measure_band(const std::function<double(double)>& signal, double cell_time);

}  // namespace stencilsim::fdtd
