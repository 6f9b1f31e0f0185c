#include "solver/fdtd/space/stack_row.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/fdtd/grid/grid_waves.hpp"
#include "solver/fdtd/media/node_edges.hpp"
#include "solver/fdtd/space/pole_table.hpp"

namespace stencilsim::fdtd {
namespace {

/// Relative differences up to this are the rounding of averages.
constexpr double row_tolerance = 1e-3;

YeePoint main_point_near(const Space& space, int x, int y) {
  const auto within_walls = [&](int axis, int index) {
    const Axis& along = space.mesh().axes[axis];
    return along.periodic ? index : std::clamp(index, 0, along.cells - (space.polarization->is_tm() ? 0 : 1));
  };
  return space.point(space.main(), 0, within_walls(0, x), within_walls(1, y));
}

/// What a node gives one of its edges from the current at another; nothing unless it is split.
void add_split_node(const Space& space, std::array<int, 2> node, int edge, int other, InverseInertia& sum) {
  if (!space.materials.is_split(node[0], node[1])) return;
  for (const EnergyTerm& term : space.materials.energy_terms(node[0], node[1])) {
    if (const double weight = term.weights[edge] * term.weights[other]; weight != 0)
      sum.terms.push_back({weight / space.vacuum.permittivity(), term.permittivity});
  }
}

InverseInertia inverse_inertia_at(const Space& space, const YeePoint& point) {
  const Medium medium = space.medium(point);
  if (!point.component->is_electric) {
    if (std::isinf(medium.open)) return {};
    return {{{1 / space.vacuum.permeability, {medium.mu * medium.open}}}};
  }
  if (medium.material->is_perfect_conductor) return {};
  if (!space.materials.is_assigned(*point.component, point.x, point.y)) {
    return {{{medium.open / space.vacuum.permittivity(),
              {medium.epsilon, medium.conductivity, {medium.poles.begin(), medium.poles.end()}}}}};
  }
  const int forward = 2 * point.component->direction;
  InverseInertia sum;
  add_split_node(space, {point.x, point.y}, forward, forward, sum);
  add_split_node(space, node_edges[forward].far_node(space.grid, point.x, point.y), forward + 1, forward + 1,
                 sum);
  return sum;
}

/// `edge` is a point of Ex or Ey.
bool is_coupled_across(const Space& space, const YeePoint& edge) {
  const MaterialMap& materials = space.materials;
  if (!materials.is_split(edge.x, edge.y))
    return std::abs(materials.coupling(*edge.component, edge.x, edge.y)) * space.medium(edge).epsilon >
           row_tolerance;
  return std::ranges::any_of(materials.energy_terms(edge.x, edge.y), [](const EnergyTerm& term) {
    const auto [east, west, north, south] = term.weights;
    return (std::abs(east) + std::abs(west)) * (std::abs(north) + std::abs(south)) > row_tolerance;
  });
}

bool agree_over_band(const InverseInertia& a, const InverseInertia& b, const Space& space) {
  return a == b ||
         std::ranges::all_of(
             std::array{space.band.low, space.band.central, space.band.high}, [&](double frequency) {
               const std::complex<double> one = a.at(frequency, space.clock.step, space.vacuum);
               return std::abs(one - b.at(frequency, space.clock.step, space.vacuum)) <=
                      row_tolerance * std::abs(one);
             });
}

}  // namespace

std::complex<double> InverseInertia::at(double frequency, double time_step, const Vacuum& vacuum) const {
  std::complex<double> sum;
  for (const auto& [weight, relative] : terms)
    sum += weight / relative.as_stepped(frequency, time_step, vacuum.permittivity());
  return sum;
}

bool InverseInertia::has_losses() const {
  return std::ranges::any_of(terms, [](const Term& term) {
    return fdtd::has_losses(term.relative.conductivity, term.relative.poles);
  });
}

StackRow StackRow::read(const Space& space, int x, int y) {
  const Polarization& polarization = *space.polarization;
  const YeePoint main = main_point_near(space, x, y);
  const YeePoint beside = space.point(polarization.partner(0), 0, main.x, main.y);
  const YeePoint above =
      space.point(polarization.partner(1), 1, polarization.partner_index(main.y, 1), main.x);
  StackRow row{space.medium(main).material->name,
               inverse_inertia_at(space, main),
               {inverse_inertia_at(space, beside), inverse_inertia_at(space, above)},
               {}};
  if (polarization.is_tm()) return row;
  add_split_node(space, {above.x, above.y}, node_edges[2].index, node_edges[3].index, row.shared);
  row.is_slanted = is_coupled_across(space, beside) || is_coupled_across(space, above);
  return row;
}

void StackRow::stabilise(const LocalLimits& limits, const Space& space, int x, int y) {
  if (main.terms.empty()) return;
  const YeePoint point = main_point_near(space, x, y);
  const double least = limits.least_inertia(point.x, point.y);
  Permittivity& own = main.terms.front().relative;
  if (least > 0) own.epsilon += std::max(0.0, least - at_nyquist(own.epsilon, own.poles, space.clock.step));
}

bool StackRow::resembles(const StackRow& other, const Space& space) const {
  return is_slanted == other.is_slanted && agree_over_band(main, other.main, space) &&
         agree_over_band(partners[0], other.partners[0], space) &&
         agree_over_band(partners[1], other.partners[1], space);
}

bool StackRow::is_isotropic(const Space& space) const {
  return !is_slanted && agree_over_band(partners[0], partners[1], space);
}

}  // namespace stencilsim::fdtd
