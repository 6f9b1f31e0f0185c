#include "solver/fdtd/space/space.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/core/portable.hpp"

namespace stencilsim::fdtd {

YeePoint Space::point(const Component& component, int axis, int across, int along) const {
  const Extent points = grid.points();
  const int x = axis == 0 ? across : along;
  const int y = axis == 0 ? along : across;
  return {&component,
          wrapped(x, points.width),
          wrapped(y, points.height),
          {grid.lines[0].period_of(x), grid.lines[1].period_of(y)}};
}

std::array<YeePoint, 4> Space::crossing_edges(const YeePoint& edge) const {
  const int axis = edge.component->direction;
  const int x = edge.x + edge.periods[0] * mesh().x().cells;
  const int y = edge.y + edge.periods[1] * mesh().y().cells;
  const int across = axis == 0 ? x : y;
  const int along = axis == 0 ? y : x;
  const auto at = [&](int i, int j) {
    return point(polarization->partner(axis), axis, across + i, along + j);
  };
  return {at(0, 0), at(1, 0), at(0, -1), at(1, -1)};
}

Point Space::position(const YeePoint& point) const {
  return grid.position(point.component->lattice, point.x + point.periods[0] * mesh().x().cells,
                       point.y + point.periods[1] * mesh().y().cells);
}

bool Space::fits_plane_wave(int axis) const {
  const YeeLine& line = grid.lines[axis];
  return line.axis.periodic ||
         std::ranges::count(line.walls, polarization->is_tm() ? Wall::pmc : Wall::pec) == 2;
}

double Space::inertia(const YeePoint& point, double frequency) const {
  if (point.component->is_electric)
    return vacuum.permittivity() *
           materials.permittivity(*point.component, point.x, point.y, frequency).real();
  const Medium here = medium(point);
  return vacuum.permeability * here.mu * here.open;
}

bool Space::is_in_metal(const YeePoint& point, double frequency) const {
  const Medium here = medium(point);
  if (here.material->graded.has_response())
    return materials.is_metal(here) || here.permittivity(frequency, vacuum).real() < 0;
  // This asks the material itself, and not a mean that a film or a thin wall nearby has made negative.
  return materials.is_metal(here.label) || here.epsilon + here.material->susceptibility(frequency).real() < 0;
}

std::optional<Medium> Space::clear_medium(const std::vector<YeePoint>& points) const {
  const auto is_main = [&](const YeePoint& point) { return point.component == &main(); };
  const Medium first = medium(*std::ranges::find_if(points, is_main));
  if (first.conductivity > 0 || !first.poles.empty() || first.material->is_perfect_conductor)
    return std::nullopt;
  const auto is_alike = [&](const YeePoint& point) { return medium(point).resembles(first); };
  return std::ranges::all_of(points, is_alike) ? std::optional(first) : std::nullopt;
}

double Space::current_scale() const {
  return reference_permeability() * std::pow(mesh().x().spacing, 2) / clock.step;
}

double Space::scale_of(const Component& component) const {
  const double dx = mesh().x().spacing;
  const double dy = mesh().y().spacing;
  if (component.is_electric) return component.direction == 0 ? dx / dy : 1;
  return clock.step / (reference_permeability() * (component.direction == 0 ? dy : dx));
}

Optics::Optics(const Medium& medium, const Space& space)
    : speed(space.vacuum.speed / std::sqrt(medium.epsilon * medium.mu)),
      ratio(speed * space.vacuum.permeability * medium.mu) {
  if (!space.polarization->is_tm()) ratio = 1 / ratio;
}

}  // namespace stencilsim::fdtd
