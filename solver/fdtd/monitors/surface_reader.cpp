#include "solver/fdtd/monitors/surface_reader.hpp"

#include <algorithm>

namespace stencilsim::fdtd {

SurfaceReader::SurfaceReader(const Surface& surface, const Space& space, const std::optional<Box>& region)
    : elements_(surface.elements().size()), first_column_(space.grid.points().width), last_column_(0) {
  const Mesh& mesh = space.mesh();
  const auto is_within = [&](const Component& component, int axis, int index) {
    const double at = index + offset_of(component.lattice[axis]) - offset_of(space.main().lattice[axis]);
    return !region || (at >= (*region)[axis].low && at <= (*region)[axis].high);
  };
  const auto add = [&](std::vector<Tap>& taps, std::size_t element, const Component& component, int sign) {
    for (const auto& [x, y, weight, periods] :
         space.grid.around(component, surface.elements()[element].position)) {
      const Tap tap{element, &component, x + periods[0] * mesh.x().cells, y + periods[1] * mesh.y().cells,
                    sign * weight};
      if (weight != 0 && is_within(component, 0, tap.x) && is_within(component, 1, tap.y))
        taps.push_back(tap);
      first_column_ = std::min(first_column_, tap.x);
      last_column_ = std::max(last_column_, tap.x);
    }
  };
  for (std::size_t i = 0; i < elements_; ++i) {
    const Surface::Element& element = surface.elements()[i];
    add(taps_[0], i, space.main(), 1);
    add(taps_[1], i, space.polarization->partner(element.axis),
        space.polarization->signs[element.axis] * element.outward);
  }
}

Surface::Phasors SurfaceReader::phasors(const StackWave& wave, double amplitude) const {
  std::vector<std::complex<double>> columns(last_column_ + 1 - first_column_);
  wave.column_factors(first_column_, columns);
  const auto read = [&](const std::vector<Tap>& taps) {
    std::vector<std::complex<double>> values(elements_);
    for (const auto& [element, component, x, y, weight] : taps)
      values[element] += amplitude * weight * wave.in_row(*component, y) * columns[x - first_column_];
    return values;
  };
  return {read(taps_[0]), read(taps_[1])};
}

}  // namespace stencilsim::fdtd
