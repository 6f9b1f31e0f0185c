#include "solver/fdtd/media/material_map.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/core/parallel.hpp"
#include "solver/fdtd/media/good_conductors.hpp"
#include "solver/fdtd/media/node_edges.hpp"
#include "solver/fdtd/media/smoothing.hpp"

namespace stencilsim::fdtd {
namespace {

/// A field that falls by this many factors of e within a cell is not resolved.
constexpr double metallic_loss_per_cell = 1.5;
/// A negative `chi3` speeds waves up. The step is stable until dD/dE has fallen to this share of ε.
constexpr double least_defocused = 0.5;

/// The square of the highest ω/2 on the grid, for ε = 1.
double top_rate_squared(const Media& media) {
  const Mesh& mesh = media.grid().mesh;
  return std::pow(media.options().vacuum.speed * std::hypot(1 / mesh.x().spacing, 1 / mesh.y().spacing), 2) /
         media.least_mu();
}

}  // namespace

MaterialMap::MaterialMap(const Scene& scene, std::vector<Material> materials, const YeeGrid& grid,
                         const MediaOptions& options) {
  const bool smooths = options.smoothing && !scene.is_empty();
  if (smooths) materials = with_good_conductors_perfect(std::move(materials), scene, grid, options);
  const auto media = std::make_shared<Media>(scene, std::move(materials), grid, options);
  if (smooths) smooth_interfaces(scene, *media);
  sample_graded(*media);
  if (smooths) refine_outlines(scene, *media);
  media_ = media;
}

MaterialMap MaterialMap::extruded(int axis, int index) const {
  MaterialMap map = *this;
  map.extrusion_ = {axis, index};
  return map;
}

MaterialMap MaterialMap::overlaid(Overlay overlay) const {
  MaterialMap map = *this;
  map.overlay_ = std::make_shared<const Overlay>(std::move(overlay));
  return map;
}

std::array<int, 2> MaterialMap::source_of(int x, int y) const {
  std::array point{x, y};
  if (extrusion_) point[extrusion_->axis] = extrusion_->index;
  return point;
}

Medium MaterialMap::at(const Component& component, int x, int y) const {
  const auto [i, j] = source_of(x, y);
  Medium medium = media_->at(component, i, j);
  if (const Overlay::Change* change = overlay_ ? overlay_->find(component, i, j) : nullptr) {
    medium.epsilon += change->epsilon;
    medium.conductivity = std::max(0.0, medium.conductivity + change->conductivity);
    medium.label = change->label;
    medium.material = &materials()[change->label];
  }
  return medium;
}

double MaterialMap::coupling(const Component& component, int x, int y) const {
  // The adjoint gradient assumes that Ex and Ey are not coupled in a design, or at its edge.
  if (overlay_ && !extrusion_ && overlay_->is_near(x, y)) return 0;
  if (!media_->has_turned_crystal() && (extrusion_ || !media_->has_own(component, x, y))) return 0;
  // A cross-section that is continued has no slanted interfaces.
  const Medium medium = at(component, x, y);
  return extrusion_ && !medium.has_crystal() ? 0 : medium.coupling;
}

Kerr MaterialMap::kerr(const Component& component, int x, int y) const {
  const auto [i, j] = source_of(x, y);
  return media_->kerr(component, i, j);
}

bool MaterialMap::has_cut_cells(int y) const {
  return std::ranges::any_of(media_->options().polarization->components, [&](const Component& component) {
    const SparseRows<double>& openings = media_->openings(component);
    return openings.has_row(source_of(0, y)[1]) ||
           openings.has_row(source_of(0, wrapped(y - 1, media_->grid().points().height))[1]);
  });
}

void MaterialMap::mark_changes(int y, std::span<char> changes) const {
  if (!extrusion_ || extrusion_->axis == 1) {
    const int row = source_of(0, y)[1];
    if (overlay_ && overlay_->has_row(row))
      std::ranges::fill(changes.subspan(overlay_->window.x, overlay_->window.points.width + 1), 1);
    return media_->mark_changes(row, changes);
  }
  // Equal split nodes share out their stiffness differently near a wall.
  if (is_split(0, y)) std::ranges::fill(changes, 1);
}

void MaterialMap::for_split_nodes(const std::function<void(int, int)>& visit) const {
  const Extent points = media_->grid().points();
  parallel_for(options().threads, points.height, [&](int y) {
    if (!media_->cut_nodes().has_row(source_of(0, y)[1])) return;
    for (int x = 0; x < points.width; ++x) {
      if (is_split(x, y)) visit(x, y);
    }
  });
}

bool MaterialMap::is_split(int x, int y) const {
  const auto [i, j] = source_of(x, y);
  return media_->cut_nodes().find(i, j) != nullptr;
}

bool MaterialMap::is_assigned(const Component& component, int x, int y) const {
  if (!component.is_electric || component.direction == 2) return false;
  const auto [far_x, far_y] = node_edges[component.direction == 0 ? 0 : 2].far_node(media_->grid(), x, y);
  return is_split(x, y) || is_split(far_x, far_y);
}

/// On a wall, and in a cross-section that is continued, only layers that run straight on are coupled.
Point MaterialMap::usable_normal(Point normal, int x, int y) const {
  for (const EdgeAtNode& edge : node_edges) {
    if (edge.is_on(media_->grid(), x, y) && !(extrusion_ && extrusion_->axis == edge.axis)) continue;
    normal[1 - edge.axis] = std::abs(normal[1 - edge.axis]) > 0.9 ? 1 : 0;
    normal[edge.axis] = 0;
  }
  return normal;
}

std::vector<EnergyTerm> MaterialMap::energy_terms(int x, int y) const {
  const YeeGrid& grid = media_->grid();
  const auto [i, j] = source_of(x, y);
  const CutNode& node = *media_->cut_nodes().find(i, j);
  std::vector<EnergyTerm> terms = fdtd::energy_terms(node, usable_normal(node.normal, x, y), *media_);
  for (const EdgeAtNode& edge : node_edges) {
    if (const auto [far_x, far_y] = edge.far_node(grid, x, y); !is_split(far_x, far_y)) {
      terms.push_back(energy_term({}, node.sides[edge.index], 0.5, *media_));
      terms.back().weights[edge.index] = std::numbers::sqrt2 / 2;
    }
    const Component& component = te_polarization.components[1 + edge.axis];
    const auto [edge_x, edge_y] = edge.point(grid, x, y);
    const Medium medium = at(component, edge_x, edge_y);
    const bool is_held =
        medium.material->is_perfect_conductor || grid.live_share(component, edge_x, edge_y) == 0;
    for (EnergyTerm& term : terms) term.weights[edge.index] *= is_held ? 0 : std::sqrt(medium.open);
  }
  std::erase_if(terms, [](const EnergyTerm& term) { return term.weights == std::array<double, 4>{}; });
  return terms;
}

std::complex<double> MaterialMap::permittivity(const Component& component, int x, int y,
                                               double frequency) const {
  if (is_assigned(component, x, y))
    return 1.0 / assigned_field(component, x, y, component.direction, frequency);
  const Medium medium = at(component, x, y);
  return medium.permittivity(frequency, options().vacuum) / medium.open;
}

std::complex<double> MaterialMap::coupling(const Component& component, int x, int y, double frequency) const {
  return is_assigned(component, x, y) ? assigned_field(component, x, y, 1 - component.direction, frequency)
                                      : coupling(component, x, y);
}

std::complex<double> MaterialMap::assigned_field(const Component& component, int x, int y, int axis,
                                                 double frequency) const {
  const int forward = 2 * component.direction;
  const std::array ends{std::array{x, y}, node_edges[forward].far_node(media_->grid(), x, y)};
  std::complex<double> inverse;
  for (int end = 0; end < 2; ++end) {
    if (!is_split(ends[end][0], ends[end][1])) continue;
    for (const auto& [weights, permittivity, mixture, chi3] : energy_terms(ends[end][0], ends[end][1])) {
      inverse += weights[forward + end] * (weights[2 * axis] + weights[2 * axis + 1]) /
                 permittivity.at(frequency, options().vacuum.permittivity());
    }
  }
  return inverse;
}

std::vector<Contribution> MaterialMap::contributions(const Component& component, int x, int y) const {
  const auto [i, j] = source_of(x, y);
  const std::vector<Contribution>* kept = media_->contributions(component, i, j);
  return kept != nullptr ? *kept : std::vector<Contribution>{};
}

std::vector<Contribution> MaterialMap::contributions(const EnergyTerm& term, int x, int y) const {
  const auto [i, j] = source_of(x, y);
  const CutNode::Mixture& area = media_->cut_nodes().find(i, j)->area;
  std::vector<Contribution> all;
  for (const CutNode::Part& part : term.mixture) {
    const auto in_cell = std::ranges::find(area, part.label, &CutNode::Part::label);
    all.push_back({part.label, in_cell != area.end() ? in_cell->fraction : 0, mean_of({part})});
  }
  return all;
}

bool MaterialMap::is_metal(const Medium& medium) const {
  if (medium.material->is_perfect_conductor) return true;
  if (medium.conductivity == 0) return false;
  const Vacuum& vacuum = media_->options().vacuum;
  const Mesh& mesh = media_->grid().mesh;
  const double impedance = vacuum.permeability * vacuum.speed * std::sqrt(medium.mu / medium.epsilon);
  return medium.conductivity * impedance * std::min(mesh.x().spacing, mesh.y().spacing) / 2 >
         metallic_loss_per_cell;
}

bool MaterialMap::is_metal(Label label) const {
  const Material& material = materials()[label];
  return !material.graded.has(Gradation::Of::conductivity) &&
         is_metal({{material.epsilon, material.conductivity, material.mu}, label, &material});
}

Medium MaterialMap::densest(Label label) const {
  const Material& material = materials()[label];
  return {{epsilon_range(label).high, material.conductivity, material.mu}, label, &material, material.poles};
}

bool MaterialMap::fills_a_cell(Label label) const {
  const Component& main = media_->options().polarization->main();
  const Extent points = media_->grid().points();
  for (int y = 0; y < points.height; ++y) {
    for (int x = 0; x < points.width; ++x) {
      if (media_->label(main, x, y) == label && (materials()[label].graded || !media_->has_own(main, x, y)))
        return true;
    }
  }
  return false;
}

double MaterialMap::top_speed() const {
  return media_->options().vacuum.speed / std::sqrt(media_->least_epsilon() * media_->least_mu());
}

double MaterialMap::step_limit() const {
  const double of_grid = top_rate_squared(*media_);
  const double least = media_->least_epsilon();
  double rate_squared = of_grid / least;
  // A mean of materials that are each stable is stable.
  for (Label label = 0; label < materials().size(); ++label) {
    double plasma = 0;
    double resonance = 0;
    for (const Pole& pole : materials()[label].poles) {
      plasma += pole.inertia * pole.strength / 4;
      resonance += pole.inertia * pole.stiffness / 4;
    }
    const double epsilon =
        std::max(least, epsilon_range(label).low) * (materials()[label].chi3() < 0 ? least_defocused : 1);
    rate_squared = std::max(rate_squared, (of_grid + plasma) / epsilon + resonance);
  }
  return 1 / std::sqrt(rate_squared);
}

double MaterialMap::accurate_step_limit() const {
  // With one-sided weights, a cell beside the metal bears up to these shares of the stiffness that the
  // stiffest material and the dielectric each give a whole cell.
  constexpr double of_stiffest = 0.75;
  constexpr double of_dielectric = 0.41;
  bool has_metal = false;
  double least = HUGE_VAL;
  for (Label label = 0; label < materials().size(); ++label) {
    has_metal |= behaviour(label).is_metallic;
    if (!behaviour(label).is_metallic && !media_->is_perfect(label))
      least = std::min(least, epsilon_range(label).low);
  }
  if (!has_metal || media_->cut_nodes().is_empty()) return step_limit();
  const double rate_squared =
      of_stiffest / std::pow(step_limit(), 2) + of_dielectric * top_rate_squared(*media_) / least;
  return std::min(step_limit(), 1 / std::sqrt(rate_squared));
}

}  // namespace stencilsim::fdtd
