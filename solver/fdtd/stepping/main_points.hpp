#pragma once

#include "kernels/rules/yee_observers.hpp"
#include "solver/fdtd/space/bloch_layout.hpp"

namespace stencilsim::fdtd {

/// The map that writes a window of a component, at the points of the main field.
template <class Real>
PackWindow<Real, rules::AtMainPoints<Real>> main_points_of(const Space& space, const Component& component,
                                                           Part part, const rules::LastTwo<Real>& field,
                                                           const Window& window, double scale, Real* out) {
  const BlochLayout layout(space.grid);
  const bool is_second = part == Part::imaginary && layout.count() == 2;
  if (part == Part::imaginary && !is_second) scale = 0;
  // Hx and Ex lie beside the main points along y.
  const int axis = component.direction == 0 ? 1 : 0;
  const YeeLine& line = space.grid.lines[axis];
  const bool is_tm = space.polarization->is_tm();
  const int offset = component.direction == 2 ? 0 : (is_tm ? -1 : 1);
  const int beyond = is_tm ? -1 : line.points();
  const int stand_in =
      layout.axis(axis).margin > 0 ? beyond : (line.axis.periodic ? wrapped(beyond, line.points()) : 0);
  const rules::AtMainPoints<Real> source{field,
                                         axis == 0,
                                         offset,
                                         line.points(),
                                         stand_in,
                                         line.parity(0),
                                         layout.x().stored(0) + (is_second ? layout.x().pitch() : 0),
                                         layout.y().stored(0)};
  return {source, window, scale, out};
}

}  // namespace stencilsim::fdtd
