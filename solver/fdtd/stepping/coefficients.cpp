#include "solver/fdtd/stepping/coefficients.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <mutex>
#include <numeric>
#include <tuple>

#include "kernels/core/parallel.hpp"
#include "kernels/rules/te.hpp"
#include "solver/fdtd/media/node_edges.hpp"

namespace stencilsim::fdtd {
namespace {

using rules::YeeFeatures;

}  // namespace

Coefficients::Coefficients(const Setup& setup, Precision precision)
    : space_(setup.space),
      layout_(space_.grid),
      equal_cells_(setup, layout_.x()),
      current_scale_(space_.current_scale()),
      permittivity_scale_(space_.permittivity_scale()),
      rounding_(precision == Precision::float32 ? std::numeric_limits<float>::epsilon()
                                                : std::numeric_limits<double>::epsilon()),
      limits_(space_),
      poles_(space_.clock.step, permittivity_scale_, space_.materials.materials()) {
  for (const Source& source : setup.sources) {
    if (!source.is_hard) continue;
    const YeePoint& point = source.feeds.front().point;
    held_.insert({point.component->field, point.x, point.y});
  }
  enter_poles();
  make_split_nodes();
}

void Coefficients::enter_poles() {
  const MaterialMap& materials = space_.materials;
  const bool has_poles =
      std::ranges::any_of(materials.materials(), [](const Material& one) { return !one.poles.empty(); });
  std::set<std::vector<Pole>> lists;
  std::mutex mutex;
  parallel_for(materials.options().threads, space_.grid.points().height, [&](int y) {
    // Thin walls have poles of their own.
    if (!has_poles && !materials.has_cut_cells(y)) return;
    std::vector<std::vector<Pole>> of_row{{}};
    const std::vector<EqualCells::Run> runs = equal_cells_.runs(y);
    for (const Component& component : space_.polarization->components) {
      if (!component.is_electric) continue;
      for (const auto [first, end, x] : runs) {
        const Medium medium = stepped_medium({&component, x, y});
        if (medium.poles.empty() || is_assigned(component, x, y)) continue;
        const std::optional<Permittivity> own = altered(medium, component, x, y);
        const std::span<const Pole> poles = own ? own->poles : medium.poles;
        if (!std::ranges::equal(poles, of_row.back())) of_row.emplace_back(poles.begin(), poles.end());
      }
    }
    const std::scoped_lock guard(mutex);
    lists.insert(of_row.begin(), of_row.end());
  });
  poles_.enter_points(lists);
}

/// The absorber treats a branch as it does the edge that feeds it most.
Permittivity Coefficients::tempered(const EnergyTerm& term, int x, int y) const {
  const EdgeAtNode& edge = term.main_edge();
  const auto [edge_x, edge_y] = edge.point(space_.grid, x, y);
  const Tempering tempering =
      space_.absorber.tempering(te_polarization.components[1 + edge.axis], edge_x, edge_y);
  if (!tempering) return term.permittivity;
  Permittivity own = space_.absorber.tempered(term.permittivity, tempering);
  own.conductivity += space_.vacuum.permittivity() * own.epsilon * tempering.loss;
  return own;
}

void Coefficients::make_split_nodes() {
  SparseRows<std::vector<EnergyTerm>> nodes(space_.grid.points().height);
  space_.materials.for_split_nodes([&](int x, int y) { nodes(x, y) = space_.materials.energy_terms(x, y); });
  nodes.for_each([&](int x, int y, const std::vector<EnergyTerm>& terms) {
    SplitNode& node = split_nodes_.emplace_back(SplitNode{x, y, {}});
    for (const EnergyTerm& term : terms) {
      const Permittivity permittivity = tempered(term, x, y);
      const PoleTable::Entry poles = poles_.enter_branch(permittivity.poles);
      const Electric update = update_for(permittivity.epsilon, permittivity.conductivity, poles);
      node.branches.push_back({term.weights, update.e_coefficient, update.conductance, poles.first,
                               poles.count, update.e_coefficient * permittivity_scale_ * term.chi3});
    }
    for (const EdgeAtNode& edge : node_edges) {
      const auto [edge_x, edge_y] = edge.point(space_.grid, x, y);
      if (!is_held({&te_polarization.components[1 + edge.axis], edge_x, edge_y})) continue;
      for (Branch& branch : node.branches) branch.weights[edge.index] = 0;
    }
  });
}

std::optional<Permittivity> Coefficients::altered(const Medium& medium, const Component& component, int x,
                                                  int y) const {
  const double least = component.direction == 2 ? limits_.least_permittivity(x, y) / permittivity_scale_ : 0;
  const Tempering tempering = space_.absorber.tempering(component, x, y);
  if (medium.open == 1 && least == 0 && !tempering) return std::nullopt;
  // A cut edge stores E times its open length.
  Permittivity own{medium.epsilon / medium.open, medium.conductivity / medium.open};
  for (const Pole& pole : medium.poles) own.add(pole, 1 / medium.open);
  if (tempering) own = space_.absorber.tempered(std::move(own), tempering);
  if (least > 0) own.epsilon += std::max(0.0, least - at_nyquist(own.epsilon, own.poles, space_.clock.step));
  return own;
}

Coefficients::Electric Coefficients::update_for(double epsilon, double conductivity,
                                                const PoleTable::Entry& poles) const {
  const double permittivity = epsilon * permittivity_scale_ + poles.instant;
  // In a good conductor e_coefficient·conductance is just under 2, and rounding must not take it over.
  const double conductance = std::min(conductivity * current_scale_, permittivity / (4 * rounding_));
  return {1 / (permittivity + conductance / 2), conductance, poles.first, poles.shared_drive};
}

Coefficients::Electric Coefficients::electric(const Component& component, int x, int y) const {
  const Medium medium = stepped_medium({&component, x, y});
  if (medium.material->is_perfect_conductor || is_assigned(component, x, y)) return {};
  if (const std::optional<Permittivity> own = altered(medium, component, x, y))
    return update_for(own->epsilon, own->conductivity, poles_.of_point(own->poles));
  return update_for(medium.epsilon, medium.conductivity, poles_.of_point(medium));
}

double Coefficients::reluctance(const Component& component, int x, int y) const {
  const Medium medium = space_.materials.at(component, x, y);
  double ratio = space_.materials.materials().front().mu / (medium.mu * medium.open);
  if (const double least = component.direction == 2 ? limits_.least_permeability(x, y) : 0; least > 0)
    ratio = std::min(ratio, 1 / least);
  // An average of equal permeabilities is off by rounding.
  return std::abs(ratio - 1) < 1e-12 ? 1 : ratio;
}

bool Coefficients::may_couple(const YeePoint& point) const {
  // The absorber damps one component alone. Where the other is coupled to it, more than a faint loss
  // amplifies.
  constexpr double faint_loss_per_step = 0.004;
  return space_.grid.live_share(*point.component, point.x, point.y) == 1 && space_.medium(point).open == 1 &&
         !is_held(point) &&
         space_.absorber.tempering(*point.component, point.x, point.y).loss * space_.clock.step <
             faint_loss_per_step;
}

double Coefficients::coupling(const YeePoint& point) const {
  const auto entry = [&](const YeePoint& at) {
    const bool couples = space_.materials.coupling(*at.component, at.x, at.y) != 0;
    return couples ? stepped_medium(at).coupling / permittivity_scale_ : 0;
  };
  const double own = entry(point);
  if (own == 0) return 0;
  const auto e_coefficient = [&](const YeePoint& at) {
    return may_couple(at) ? electric(*at.component, at.x, at.y).e_coefficient : 0;
  };
  // Losses that act within the step lower a point's E coefficient, and its coupling has to follow, or it
  // amplifies.
  const auto lowered = [&](const YeePoint& at, double its_coefficient) {
    return std::min(1.0, its_coefficient * stepped_medium(at).epsilon * permittivity_scale_);
  };
  const double own_coefficient = e_coefficient(point);
  double kept = 1;
  for (const YeePoint& other : space_.crossing_edges(point)) {
    const double other_coefficient = e_coefficient(other);
    // At a very high contrast, or beside metal or a wall, the coupling is lowered until each pair is positive
    // definite.
    const double definite = 0.98 * std::sqrt(own_coefficient * other_coefficient) /
                            std::midpoint(std::abs(own), std::abs(entry(other)));
    kept = std::min({kept, definite, lowered(point, own_coefficient) * lowered(other, other_coefficient)});
  }
  // The rule takes the mean of two couplings, for each of four neighbours.
  return kept * own / std::sqrt(space_.mesh().aspect()) / 8;
}

double Coefficients::compliance(const YeePoint& point) const {
  if (space_.grid.live_share(*point.component, point.x, point.y) == 0) return 0;
  const double e_coefficient = electric(*point.component, point.x, point.y).e_coefficient;
  return e_coefficient > 0 ? e_coefficient * permittivity_scale_ / space_.medium(point).open : 0;
}

double Coefficients::kerr(const YeePoint& point) const {
  if (!space_.materials.is_nonlinear()) return 0;
  const double chi3 = space_.materials.kerr(*point.component, point.x, point.y).own;
  const double factor = chi3 != 0 ? chi3 * compliance(point) : 0;
  // A cut edge stores E times its open length.
  return factor != 0 ? factor * std::pow(space_.scale_of(*point.component) / space_.medium(point).open, 2)
                     : 0;
}

/// Each crossing edge counts by how much of the nonlinear material it has, so a field outside that does not.
double Coefficients::cross_kerr(const YeePoint& point) const {
  if (kerr(point) == 0) return 0;
  const auto weight = [&](const YeePoint& at) {
    return space_.materials.kerr(*at.component, at.x, at.y).cross * compliance(at);
  };
  double around = 0;
  for (const YeePoint& other : space_.crossing_edges(point)) around += std::abs(weight(other));
  return around > 0 ? weight(point) / around : 0;
}

Features Coefficients::features_of_cell(int x, int y) const {
  Features needed = 0;
  std::optional<double> e_coefficient;
  for (const Component& component : space_.polarization->components) {
    if (!component.is_electric) {
      if (reluctance(component, x, y) != 1) needed |= YeeFeatures::magnetic;
      continue;
    }
    const Electric here = electric(component, x, y);
    if (here.conductance != 0) needed |= YeeFeatures::conducting;
    if (here.shared_drive != 0) needed |= YeeFeatures::transparent;
    if (here.pole_set != 0) needed |= YeeFeatures::dispersive;
    if (kerr({&component, x, y}) != 0) needed |= YeeFeatures::nonlinear;
    if (e_coefficient.value_or(here.e_coefficient) != here.e_coefficient) needed |= YeeFeatures::diagonal;
    e_coefficient = here.e_coefficient;
  }
  if (space_.polarization->is_tm()) return needed;
  // A cell's own Ex and Ey are among each other's four crossing edges, so this covers them too.
  const auto couples = [&](const YeePoint& at) {
    return space_.materials.coupling(*at.component, at.x, at.y) != 0;
  };
  for (const int axis : {0, 1}) {
    if (std::ranges::any_of(space_.crossing_edges({&space_.polarization->partner(axis), x, y}), couples))
      needed |= YeeFeatures::anisotropic;
  }
  return needed;
}

FeatureMap Coefficients::edges(const Slab& slab, bool in_detail) const {
  const Extent points{layout_.extent().width, slab.stored().count};
  const auto is_plain = [&](int axis, int stored) {
    return std::ranges::all_of(std::array{Stagger::node, Stagger::midpoint},
                               [&, point = layout_.axis(axis).point(stored)](Stagger stagger) {
                                 const rules::EdgePoint<double> edge = edge_point(axis, stagger, point);
                                 return edge.decay == 0 && edge.direct == 1 && edge.keep == 1;
                               });
  };
  // On a larger grid, closer outlines would save a GPU less time than they cost its planner.
  constexpr std::int64_t most_cells_in_patches = 1 << 24;
  FeatureMap features(points, in_detail && points.cells() <= most_cells_in_patches ? 4 : block_side);
  for (int x = 0; x < points.width; ++x) {
    if (!is_plain(0, x)) features.mark({x, 0, 1, points.height}, YeeFeatures::edge_x);
  }
  for (int y = 0; y < points.height; ++y) {
    if (!is_plain(1, slab.grid_row(y))) features.mark({0, y, points.width, 1}, YeeFeatures::edge_y);
  }
  return features;
}

FeatureMap Coefficients::features(const Slab& slab, bool in_detail, int threads) const {
  FeatureMap features = edges(slab, in_detail);
  const Extent points = features.extent();
  const std::vector<Material>& materials = space_.materials.materials();
  const auto is_plain = [&](const Material& material) {
    return material.conductivity == 0 && material.mu == materials[0].mu && material.poles.empty() &&
           !material.is_nonlinear();
  };
  const bool only_metal_matters = space_.polarization->is_tm() && std::ranges::all_of(materials, is_plain);
  parallel_for(threads, features.blocks().height, [&](int row) {
    for (int y = row * block_side; y < std::min(points.height, (row + 1) * block_side); ++y) {
      const int point_y = layout_.y().point(slab.grid_row(y));
      if (only_metal_matters && !space_.materials.has_cut_cells(point_y)) continue;
      for (const auto [first, end, x] : equal_cells_.runs(point_y)) {
        if (const Features needed = features_of_cell(x, point_y); needed != 0)
          features.mark({first, y, end - first, 1}, needed);
      }
    }
  });
  return features;
}

std::vector<std::pair<YeePoint, double>> Coefficients::response(const YeePoint& point) const {
  const auto& [component, x, y, periods] = point;
  // ε·∂E/∂t = … − J, and μ·∂H/∂t = … − M.
  const double scale = space_.scale_of(*component);
  if (!component->is_electric)
    return {
        {point, -reluctance(*component, x, y) * space_.clock.step / space_.reference_permeability() / scale}};
  const double current = -current_scale_ / scale;
  if (is_assigned(*component, x, y)) return {{point, current}};
  std::vector<std::pair<YeePoint, double>> changes{
      {point, electric(*component, x, y).e_coefficient * current}};
  const int axis = component->direction;
  if (axis == 2) return changes;
  // At an interface, a current along one axis also drives the other component.
  for (const YeePoint& other : space_.crossing_edges(point)) {
    const double change =
        (coupling(point) + coupling(other)) * (axis == 0 ? space_.mesh().aspect() : 1) * current;
    if (change != 0) changes.emplace_back(other, change);
  }
  return changes;
}

Drives Coefficients::drives(const std::vector<Source>& sources) const {
  Drives drives;
  std::map<std::tuple<int, int, int, SiteAction>, int> columns;
  const auto add = [&](const YeePoint& point, SiteAction action, int signal, std::complex<double> change) {
    int field = point.component->field;
    // An assigned edge would forget what is added to it, so a source adds to its current.
    if (action == SiteAction::add && is_assigned(*point.component, point.x, point.y))
      field = rules::TeLayout::Nodes::taken[point.component->direction];
    for (const WeightedPoint& cell : layout_.spread(point, change)) {
      if (cell.weight == 0 && action == SiteAction::add) continue;
      const auto [entry, is_new] =
          columns.try_emplace({field, cell.x, cell.y, action}, static_cast<int>(columns.size()));
      if (is_new) {
        drives.sites.push_back({cell.x, cell.y, field, action, entry->second});
        drives.sums.emplace_back();
      }
      drives.sums[entry->second].push_back({signal, cell.weight});
    }
  };
  for (int first_signal = 0; const Source& source : sources) {
    for (const auto& [point, signal, weight] : source.feeds) {
      if (source.is_hard) {
        add(point, SiteAction::set, first_signal + signal, weight / space_.scale_of(*point.component));
        continue;
      }
      for (const auto& [driven, change] : response(point))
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
