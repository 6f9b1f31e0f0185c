#pragma once

#include <vector>

#include "solver/fdtd/waveform.hpp"
#include "solver/fdtd/yee_grid.hpp"

namespace stencilsim::fdtd {

struct Source {
  const Component* component = nullptr;
  Waveform waveform;
  /// The current density at each point, or for a hard source the field, per unit of the waveform.
  std::vector<WeightedPoint> points;
  bool is_hard = false;

  /// When its waveform is read in step n, less n. A current acts in the middle of its field's update.
  [[nodiscard]] double step_offset() const {
    return (component->is_electric ? 0 : 0.5) - (is_hard ? 0 : 0.5);
  }
};

schema::Key sources_key();

std::vector<Source> read_sources(Value& list, const YeeGrid& grid, double light_speed,
                                 Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
