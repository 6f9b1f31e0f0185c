// A plane wave in a TF/SF box whose edge crosses flat layers, or lies in a dispersive material. Its field is
// known at each frequency, and each point of the edge gets the waveform filtered by its own.
#pragma once

#include "solver/fdtd/sources/source.hpp"
#include "solver/fdtd/sources/total_field_box.hpp"
#include "solver/fdtd/space/stack_optics.hpp"

namespace stencilsim::fdtd {

struct LayeredLight {
  LayerStack stack;
  Point heading;
  /// The case's box, in cells.
  Box asked;
  /// TotalFieldBox::origin().
  Point origin;

  /// The wave whose incident E is 1 at the origin, with its own intensity; none where none can come.
  [[nodiscard]] std::optional<StackWave> wave(double frequency, const Space& space) const;
};

void place_layered_light(const Value& keys, const TotalFieldBox& box, const Space& space, Source& source);

}  // namespace stencilsim::fdtd
