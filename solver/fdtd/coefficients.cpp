#include "solver/fdtd/coefficients.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/core/parallel.hpp"
#include "kernels/rules/tm.hpp"

namespace stencilsim::fdtd {
namespace {

using rules::TmLayout;

/// σ = 3.2·(c/Δ)·depth³ returns about −88 dB from 10 cells.
constexpr double absorber_strength = 3.2;

bool has_magnetic(const Media& media) {
  return std::ranges::any_of(media.materials,
                             [&](const Material& material) { return material.mu != media.background().mu; });
}

/// What the rule's Ampère law is multiplied by: μ₀'·dx²/dt.
double current_scale(const Setup& setup) {
  const double dx = setup.grid.mesh.x().spacing;
  return setup.reference_permeability() * dx * dx / setup.clock.step;
}

}  // namespace

Coefficients::Coefficients(const Setup& setup, Precision precision, int threads)
    : setup_(setup),
      threads_(threads),
      at_nodes_(setup.media.scene.paint(setup.grid.points(), {0, 0}, threads)) {
  // In a good conductor gain·conductance is just under 2, and rounding must not take it over.
  const double rounding = precision == Precision::float32 ? std::numeric_limits<float>::epsilon()
                                                          : std::numeric_limits<double>::epsilon();
  for (const Material& material : setup.media.materials) {
    const double permittivity =
        material.epsilon * setup.vacuum.permittivity() * current_scale(setup) / setup.clock.step;
    const double conductance =
        std::min(material.conductivity * current_scale(setup), permittivity / (4 * rounding));
    const double reluctance = setup.media.background().mu / material.mu;
    scaled_.push_back(
        {material.is_perfect_conductor ? 0 : 1 / (permittivity + conductance / 2), conductance, reluctance});
  }
  if (!has_magnetic(setup.media)) return;
  for (const Component& component : tm_components().subspan(1)) {
    at_magnetic_.push_back(setup.media.scene.paint(setup.grid.points(), component.offset(), threads));
  }
}

double Coefficients::bytes(const Setup& setup) {
  return static_cast<double>(setup.grid.points().cells()) * sizeof(Label) *
         (has_magnetic(setup.media) ? 3 : 1);
}

double Coefficients::reluctance(const Component& component, int x, int y) const {
  return at_magnetic_.empty() ? 1 : scaled_[at_magnetic_[component.field - TmLayout::hx](x, y)].reluctance;
}

double Coefficients::decay(int axis, Stagger stagger, int index) const {
  const YeeLine& line = setup_.grid.lines[axis];
  const double depth = line.depth(index, stagger);
  if (depth == 0) return 0;
  const double cells_per_step =
      setup_.vacuum.speed * setup_.media.top_speed() * setup_.clock.step / line.axis.spacing;
  return -std::expm1(-absorber_strength * cells_per_step * depth * depth * depth);
}

double Coefficients::wall_factor(int axis, Stagger stagger, int index) const {
  const YeeLine& line = setup_.grid.lines[axis];
  // Between two electric walls E is 0, which does the work.
  if (std::ranges::count(line.walls, Wall::pmc) == 0) return 1;
  const double share = line.live_share(index, stagger);
  if (share > 0) return 1 / share;
  return stagger == Stagger::midpoint ? 0 : 1;
}

FeatureMap Coefficients::features() const {
  FeatureMap features(setup_.grid.points());
  mark_sides(features);
  mark_materials(features);
  return features;
}

void Coefficients::mark_sides(FeatureMap& features) const {
  const Extent points = features.extent();
  for (int axis = 0; axis < 2; ++axis) {
    for (int i = 0; i < setup_.grid.lines[axis].points(); ++i) {
      Features needed = 0;
      for (const Stagger stagger : {Stagger::node, Stagger::midpoint}) {
        if (decay(axis, stagger, i) != 0) needed |= axis == 0 ? TmLayout::absorber_x : TmLayout::absorber_y;
        if (wall_factor(axis, stagger, i) != 1) needed |= TmLayout::magnetic_wall;
      }
      if (needed != 0)
        features.mark(axis == 0 ? Region{i, 0, 1, points.height} : Region{0, i, points.width, 1}, needed);
    }
  }
}

void Coefficients::mark_materials(FeatureMap& features) const {
  if (at_magnetic_.empty() && std::ranges::none_of(scaled_, &Scaled::conductance)) return;
  const Extent points = features.extent();
  parallel_for(threads_, features.blocks().height, [&](int row) {
    for (int y = row * block_side; y < std::min(points.height, (row + 1) * block_side); ++y) {
      for (int x = 0; x < points.width; ++x) {
        Features needed = conductance(x, y) != 0 ? TmLayout::conducting : 0;
        for (const LabelGrid& labels : at_magnetic_) {
          if (scaled_[labels(x, y)].reluctance != 1) needed |= TmLayout::magnetic;
        }
        if ((needed & ~features.of_block(x / block_side, row)) != 0) features.mark({x, y, 1, 1}, needed);
      }
    }
  });
}

std::vector<Site> Coefficients::sites() const {
  std::vector<Site> sites = setup_.taps;
  for (int signal = 0; const Source& source : setup_.sources) {
    const Component& component = *source.component;
    for (const auto [x, y, weight] : source.points) {
      // ε·∂E/∂t = … − J, and μ·∂H/∂t = … − M.
      const double per_current = component.is_electric ? -gain(x, y) * current_scale(setup_)
                                                       : -reluctance(component, x, y) * setup_.clock.step /
                                                             setup_.reference_permeability();
      sites.push_back({x, y, component.field, source.is_hard ? SiteAction::set : SiteAction::add, signal,
                       weight * (source.is_hard ? 1 : per_current) / setup_.scale_of(component)});
    }
    ++signal;
  }
  return sites;
}

double Coefficients::energy_scale(const Setup& setup) {
  return setup.grid.mesh.cell_area() * setup.clock.step / current_scale(setup) / 2;
}

}  // namespace stencilsim::fdtd
