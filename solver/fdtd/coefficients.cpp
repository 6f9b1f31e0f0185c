#include "solver/fdtd/coefficients.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <tuple>

#include "kernels/core/parallel.hpp"
#include "kernels/rules/te.hpp"

namespace stencilsim::fdtd {
namespace {

using rules::YeeFeatures;

}  // namespace

Coefficients::Coefficients(const Space& space, Precision precision)
    : space_(space),
      sheets_(space.grid),
      current_scale_(space.reference_permeability() * std::pow(space.mesh().x().spacing, 2) /
                     space.clock.step),
      permittivity_scale_(space.vacuum.permittivity() * current_scale_ / space.clock.step),
      rounding_(precision == Precision::float32 ? std::numeric_limits<float>::epsilon()
                                                : std::numeric_limits<double>::epsilon()) {
  const std::vector<Material>& materials = space.materials.materials();
  for (const Material& material : materials)
    layers_ = std::max(layers_, static_cast<int>(material.poles.size()));
  poles_.resize(layers_);
  for (Label label = 0; label < materials.size(); ++label)
    dispersions_[{label, {}}] = add_poles(materials[label], {});
  const Extent points = space.grid.points();
  for (const Component& component : space.polarization->components) {
    for (int y = 0; y < points.height && component.is_electric; ++y) {
      for (int x = 0; x < points.width; ++x) {
        const Tempering tempering = space.absorber.tempering(component, x, y);
        if (!tempering) continue;
        const Label label = space.materials.at(component, x, y).label;
        if (!dispersions_.contains({label, tempering}))
          dispersions_[{label, tempering}] = add_poles(materials[label], tempering);
      }
    }
  }
}

Coefficients::Dispersion Coefficients::add_poles(const Material& material, const Tempering& tempering) {
  const Permittivity tempered = space_.absorber.tempered({material.epsilon, 0, material.poles}, tempering);
  Dispersion dispersion{.added = {tempered.epsilon - material.epsilon, tempered.conductivity}};
  if (tempered.poles.empty()) return dispersion;
  dispersion.set = static_cast<unsigned>(poles_.size());
  const double dt = space_.clock.step;
  for (const auto& [strength, stiffness, friction, inertia] : tempered.poles) {
    if (inertia > 0) {
      // Centred differences.
      const double damped = 1 + friction * dt / 2;
      poles_.push_back({(2 - damped) / damped, stiffness * dt * dt / damped,
                        permittivity_scale_ * strength * dt * dt / damped});
    } else {
      // The trapezoidal rule, with the term in the new E moved into the permittivity.
      const double rate = 1 / (friction / dt + 0.5);
      const double instant = permittivity_scale_ * strength * rate / 2;
      poles_.push_back({0, rate, instant * (2 - rate)});
      dispersion.instant += instant;
    }
  }
  poles_.resize(dispersion.set + layers_);
  return dispersion;
}

Coefficients::Electric Coefficients::electric(const Component& component, int x, int y) const {
  const Medium medium = space_.materials.at(component, x, y);
  if (medium.material->is_perfect_conductor) return {};
  const Dispersion& dispersion = dispersions_.at({medium.label, space_.absorber.tempering(component, x, y)});
  const double permittivity =
      (medium.epsilon + dispersion.added.epsilon) * permittivity_scale_ + dispersion.instant;
  // In a good conductor gain·conductance is just under 2, and rounding must not take it over.
  const double conductance = std::min((medium.conductivity + dispersion.added.conductivity) * current_scale_,
                                      permittivity / (4 * rounding_));
  return {1 / (permittivity + conductance / 2), conductance, dispersion.set};
}

bool Coefficients::is_assigned(const Component& component, int x, int y) const {
  const auto is_split = [&, points = space_.grid.points()](int i, int j) {
    return std::ranges::binary_search(split_nodes_,
                                      std::pair(wrapped(j, points.height), wrapped(i, points.width)), {},
                                      [](const SplitNode& node) { return std::pair(node.y, node.x); });
  };
  return component.is_electric &&
         (is_split(x, y) || (component.direction == 0 ? is_split(x + 1, y) : is_split(x, y + 1)));
}

double Coefficients::reluctance(const Component& component, int x, int y) const {
  const double ratio = space_.materials.materials().front().mu / space_.materials.at(component, x, y).mu;
  // An average of equal permeabilities is off by rounding.
  return std::abs(ratio - 1) < 1e-12 ? 1 : ratio;
}

std::array<Spot, 4> Coefficients::coupled_to(const Spot& spot) const {
  const int axis = spot.component->direction;
  const int x = spot.x + spot.periods[0] * space_.mesh().x().cells;
  const int y = spot.y + spot.periods[1] * space_.mesh().y().cells;
  const int across = axis == 0 ? x : y;
  const int along = axis == 0 ? y : x;
  const auto at = [&](int i, int j) {
    return space_.spot(space_.polarization->partner(axis), axis, across + i, along + j);
  };
  return {at(0, 0), at(1, 0), at(0, -1), at(1, -1)};
}

double Coefficients::coupling(const Spot& spot) const {
  const auto entry = [&](const Spot& at) {
    return space_.materials.coupling(*at.component, at.x, at.y) / permittivity_scale_;
  };
  const auto gain = [&](const Spot& at) {
    return space_.grid.live_share(*at.component, at.x, at.y) < 1 ? 0
                                                                 : electric(*at.component, at.x, at.y).gain;
  };
  const double own = entry(spot);
  if (own == 0) return 0;
  // At a very high contrast, or beside metal or a wall, it gives way until each pair is positive definite.
  double kept = 1;
  for (const Spot& other : coupled_to(spot)) {
    kept = std::min(kept, 0.98 * std::sqrt(gain(spot) * gain(other)) /
                              std::midpoint(std::abs(own), std::abs(entry(other))));
  }
  return kept * own / std::sqrt(space_.mesh().aspect());
}

Features Coefficients::features_of_cell(int x, int y) const {
  Features needed = 0;
  std::optional<double> gain;
  for (const Component& component : space_.polarization->components) {
    if (!component.is_electric) {
      if (reluctance(component, x, y) != 1) needed |= YeeFeatures::magnetic;
      continue;
    }
    const Electric here = electric(component, x, y);
    if (here.conductance != 0) needed |= YeeFeatures::conducting;
    if (here.pole_set != 0) needed |= YeeFeatures::dispersive;
    if (gain.value_or(here.gain) != here.gain) needed |= YeeFeatures::anisotropic;
    gain = here.gain;
  }
  if (space_.polarization->is_tm()) return needed;
  // Each point is among the four of its own cell's other component.
  const auto couples = [&](const Spot& at) {
    return space_.materials.coupling(*at.component, at.x, at.y) != 0;
  };
  for (const int axis : {0, 1}) {
    if (std::ranges::any_of(coupled_to({&space_.polarization->partner(axis), x, y}), couples))
      needed |= YeeFeatures::anisotropic;
  }
  return needed;
}

FeatureMap Coefficients::edges(const Slab& slab) const {
  const Extent points{sheets_.extent().width, slab.stored().count};
  const auto is_plain = [&](int axis, int stored) {
    return std::ranges::all_of(std::array{Stagger::node, Stagger::midpoint},
                               [&, point = sheets_.axis(axis).point(stored)](Stagger stagger) {
                                 const rules::EdgePoint<double> edge = edge_point(axis, stagger, point);
                                 return edge.decay == 0 && edge.direct == 1 && edge.keep == 1;
                               });
  };
  FeatureMap features(points);
  for (int x = 0; x < points.width; ++x) {
    if (!is_plain(0, x)) features.mark({x, 0, 1, points.height}, YeeFeatures::edge_x);
  }
  for (int y = 0; y < points.height; ++y) {
    if (!is_plain(1, slab.grid_row(y))) features.mark({0, y, points.width, 1}, YeeFeatures::edge_y);
  }
  return features;
}

FeatureMap Coefficients::features(const Slab& slab, int threads) const {
  FeatureMap features = edges(slab);
  const Extent points = features.extent();
  const std::vector<Material>& materials = space_.materials.materials();
  const auto is_plain = [&](const Material& material) {
    return material.conductivity == 0 && material.mu == materials[0].mu;
  };
  if (space_.polarization->is_tm() && layers_ == 0 && std::ranges::all_of(materials, is_plain))
    return features;
  parallel_for(threads, features.blocks().height, [&](int row) {
    for (int y = row * block_side; y < std::min(points.height, (row + 1) * block_side); ++y) {
      for (int x = 0; x < points.width; ++x) {
        const Features needed = features_of_cell(sheets_.x().point(x), sheets_.y().point(slab.grid_row(y)));
        if ((needed & ~features.of_block(x / block_side, row)) != 0) features.mark({x, y, 1, 1}, needed);
      }
    }
  });
  return features;
}

std::vector<std::pair<Spot, double>> Coefficients::response(const Spot& spot) const {
  const auto& [component, x, y, periods] = spot;
  // ε·∂E/∂t = … − J, and μ·∂H/∂t = … − M.
  const double scale = space_.scale_of(*component);
  if (!component->is_electric)
    return {
        {spot, -reluctance(*component, x, y) * space_.clock.step / space_.reference_permeability() / scale}};
  const double current = -current_scale_ / scale;
  std::vector<std::pair<Spot, double>> changes{{spot, electric(*component, x, y).gain * current}};
  const int axis = component->direction;
  if (axis == 2) return changes;
  // At an interface, a current along one axis also drives the other component.
  for (const Spot& other : coupled_to(spot)) {
    const double change =
        (coupling(spot) + coupling(other)) / 8 * (axis == 0 ? space_.mesh().aspect() : 1) * current;
    if (change != 0) changes.emplace_back(other, change);
  }
  return changes;
}

Drives Coefficients::drives(const std::vector<Source>& sources) const {
  Drives drives;
  std::map<std::tuple<int, int, int, SiteAction>, int> columns;
  const auto add = [&](const Spot& spot, SiteAction action, int signal, std::complex<double> change) {
    for (const WeightedPoint& cell : sheets_.spread(spot, change)) {
      if (cell.weight == 0 && action == SiteAction::add) continue;
      const auto [entry, is_new] = columns.try_emplace({spot.component->field, cell.x, cell.y, action},
                                                       static_cast<int>(columns.size()));
      if (is_new) {
        drives.sites.push_back({cell.x, cell.y, spot.component->field, action, entry->second});
        drives.sums.emplace_back();
      }
      drives.sums[entry->second].push_back({signal, cell.weight});
    }
  };
  for (int first_signal = 0; const Source& source : sources) {
    for (const auto& [spot, signal, weight] : source.feeds) {
      if (source.is_hard) {
        add(spot, SiteAction::set, first_signal + signal, weight / space_.scale_of(*spot.component));
        continue;
      }
      for (const auto& [driven, change] : response(spot))
        add(driven, SiteAction::add, first_signal + signal, weight * change);
    }
    first_signal += source.signal_count;
  }
  return drives;
}

double Coefficients::energy_scale() const {
  return space_.mesh().cell_area() * space_.clock.step / current_scale_ / 2;
}

}  // namespace stencilsim::fdtd
