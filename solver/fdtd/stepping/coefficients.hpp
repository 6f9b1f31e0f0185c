// Turns materials, walls and currents into the numbers that the rules take: see kernels/rules/yee.hpp.
#pragma once

#include <array>
#include <set>
#include <vector>

#include "kernels/core/feature_map.hpp"
#include "kernels/rules/yee.hpp"
#include "solver/fdtd/grid/split_nodes.hpp"
#include "solver/fdtd/recording/setup.hpp"
#include "solver/fdtd/space/bloch_layout.hpp"
#include "solver/fdtd/space/local_limits.hpp"
#include "solver/fdtd/space/pole_table.hpp"
#include "solver/fdtd/stepping/equal_cells.hpp"
#include "solver/output/formats.hpp"

namespace stencilsim::fdtd {

/// The sites that the sources drive. Each has a column of its own, which is a sum of the sources' signals.
struct Drives {
  std::vector<Site> sites;
  std::vector<Channel> sums;
};

class Coefficients {
 public:
  /// The coefficients at one point of E.
  struct Electric {
    double e_coefficient;
    double conductance;
    /// Where the point's poles begin in poles().
    unsigned pole_set;
    /// The point's `drive` of the shared pole, which is far cheaper than a pole in poles(), and may come on
    /// top of those.
    double shared_drive = 0;
  };

  Coefficients(const Setup& setup, Precision precision);

  [[nodiscard]] Electric electric(const Component& component, int x, int y) const;
  [[nodiscard]] double reluctance(const Component& component, int x, int y) const;
  /// The off-diagonal E coefficient at a point of Ex or Ey, as the rule stores it.
  [[nodiscard]] double coupling(const YeePoint& point) const;
  /// The k of kernels/rules/kerr.hpp at a point of E, for the stored field.
  [[nodiscard]] double kerr(const YeePoint& point) const;
  /// The factor on the intensities of the four edges that cross a point of Ex or Ey.
  [[nodiscard]] double cross_kerr(const YeePoint& point) const;

  [[nodiscard]] rules::EdgePoint<double> edge_point(int axis, Stagger stagger, int index) const {
    return space_.absorber.edge_point(axis, stagger, index);
  }

  /// The most poles of any point, without the shared one.
  [[nodiscard]] int layers() const { return poles_.layers(); }
  [[nodiscard]] const std::vector<rules::Pole<double>>& poles() const { return poles_.rows(); }
  /// The `restore`, (ω·dt)², of the one undamped pole that all transparent materials share.
  [[nodiscard]] double shared_restore() const { return poles_.shared_restore(); }

  /// The split nodes, sorted by row and then by column.
  [[nodiscard]] const std::vector<SplitNode>& split_nodes() const { return split_nodes_; }
  /// Whether a node at either end of this point of E is split.
  [[nodiscard]] bool is_assigned(const Component& component, int x, int y) const {
    return space_.materials.is_assigned(component, x, y);
  }

  /// Features, drives and runs of equal cells use this layout's stored indices. All else uses the Yee grid's
  /// own.
  [[nodiscard]] const BlochLayout& layout() const { return layout_; }
  [[nodiscard]] const Polarization& polarization() const { return *space_.polarization; }
  [[nodiscard]] const EqualCells& equal_cells() const { return equal_cells_; }
  /// With `in_detail`, it has the patches by which a GPU chooses its tiles.
  [[nodiscard]] FeatureMap features(const Slab& slab, bool in_detail, int threads) const;
  [[nodiscard]] Drives drives(const std::vector<Source>& sources) const;

  /// The energy per length that one unit of rules::Energy stands for.
  [[nodiscard]] double energy_scale() const;

 private:
  /// The medium at a point of E, with a crystal as the absorber needs it.
  [[nodiscard]] Medium stepped_medium(const YeePoint& point) const {
    Medium medium = space_.medium(point);
    if (medium.has_crystal()) medium = space_.absorber.untilted(medium, *point.component, point.x, point.y);
    return medium;
  }
  /// The permittivity that a point of E is stepped with, if metal, stability or the absorber make it differ
  /// from its medium's.
  [[nodiscard]] std::optional<Permittivity> altered(const Medium& medium, const Component& component, int x,
                                                    int y) const;
  [[nodiscard]] Electric update_for(double epsilon, double conductivity, const PoleTable::Entry& poles) const;
  [[nodiscard]] Permittivity tempered(const EnergyTerm& term, int x, int y) const;
  /// Whether a hard source holds a point. Such a point takes nothing from its neighbours' currents, so it
  /// must give them nothing either, or the fields gain energy.
  [[nodiscard]] bool is_held(const YeePoint& point) const {
    return held_.contains({point.component->field, point.x, point.y});
  }
  [[nodiscard]] bool may_couple(const YeePoint& point) const;
  /// The change of a point's stored E that goes with a change of 1 in its relative ε, as a fraction.
  [[nodiscard]] double compliance(const YeePoint& point) const;
  void enter_poles();
  void make_split_nodes();
  /// The features of the walls and the absorber.
  [[nodiscard]] FeatureMap edges(const Slab& slab, bool in_detail) const;
  [[nodiscard]] Features features_of_cell(int x, int y) const;
  /// What one unit of current density at a point does to the stored fields in a step.
  [[nodiscard]] std::vector<std::pair<YeePoint, double>> response(const YeePoint& point) const;

  const Space& space_;
  BlochLayout layout_;
  EqualCells equal_cells_;
  /// μ₀'·dx²/dt, and ε' per relative permittivity.
  double current_scale_;
  double permittivity_scale_;
  double rounding_;
  std::set<std::array<int, 3>> held_;
  LocalLimits limits_;
  PoleTable poles_;
  std::vector<SplitNode> split_nodes_;
};

}  // namespace stencilsim::fdtd
