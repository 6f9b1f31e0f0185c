// The plain loop that the tuned engines are tested against: one thread, one pass at a time over the whole
// grid, with all of the rule's features in every cell.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "kernels/core/engine.hpp"
#include "kernels/core/flush_denormals.hpp"

namespace stencilsim::reference {

template <class Rule>
class PlainEngine final : public Engine<Rule> {
 public:
  using Real = typename Rule::Real;

  PlainEngine(const Grid& grid, const EngineSetup& setup)
      : Engine<Rule>(grid),
        extent_(grid.stored_extent()),
        nodes_(grid.nodes()),
        sites_(extent_, setup.sites) {
    const int arrays = first_layered<Rule> + layered_count<Rule> * grid.layers();
    grid.device().require_memory("the reference engine's copy of the grid", 0,
                                 static_cast<double>(extent_.cells()) * arrays * sizeof(Real));
    values_.resize(extent_.cells() * arrays);
  }

  [[nodiscard]] int depth() const override { return 1; }

 private:
  struct Place {
    PlainEngine& engine;
    Where where;

    template <int F, int Dx, int Dy>
    [[nodiscard]] Real get() const {
      return engine.at(F, wrapped(where.x + Dx, engine.extent_.width),
                       wrapped(where.y + Dy, engine.extent_.height), where.layer);
    }
    template <int F>
    void set(Real value) const {
      engine.at(F, where.x, where.y, where.layer) = value;
    }
  };

  Real& at(int field, int x, int y, int layer) {
    const std::int64_t array = field < first_layered<Rule> ? field : field + layer * layered_count<Rule>;
    return values_[(array * extent_.height + y) * extent_.width + x];
  }

  template <class Visit>
  void for_cells(int layers, const Visit& visit) const {
    for (int layer = 0; layer < layers; ++layer) {
      for (int y = 0; y < extent_.height; ++y) {
        for (int x = 0; x < extent_.width; ++x) visit(x, y, layer);
      }
    }
  }

  void run(const Series<Rule>& series) override {
    for (int round = 0; round < series.rounds; ++round) run_round(series[round]);
  }

  void run_round(const Launch<Rule>& launch) {
    const cpu::FlushDenormals flush;
    for_constants<field_count<Rule>>([&]<int F>() { load<F>(launch); });
    for_constants<pass_count<Rule>>([&]<int P>() { run_pass<P>(launch); });
    for_constants<field_count<Rule>>([&]<int F>() { store<F>(launch); });
  }

  template <int F>
  void load(const Launch<Rule>& launch) {
    if constexpr (FieldOf<Rule, F>::loaded) {
      for_cells(launch.template layers_of<F>(), [&](int x, int y, int layer) {
        at(F, x, y, layer) = launch.in[F][layer * launch.layer_size + launch.template index<F>(x, y)];
      });
    } else if constexpr (FieldOf<Rule, F>::cleared) {
      for_cells(1, [&](int x, int y, int layer) { at(F, x, y, layer) = 0; });
    }
  }

  template <int P>
  void run_pass(const Launch<Rule>& launch) {
    using Pass = PassOf<Rule, P>;
    for_cells(is_per_layer<Rule, Pass> ? launch.layers : 1, [&](int x, int y, int layer) {
      update_cell<Pass, Rule::variants.back().features>(launch.rule, Place{*this, {x, y, 0, layer}},
                                                        {x, launch.first_row + y, launch.first_step, layer});
    });
    for (const Site& site : sites_.all()) {
      if ((sites_after<Rule, P> >> site.field & 1) == 0) continue;
      Real& value = at(site.field, site.x, site.y, 0);
      value = launch.tables.apply(site, launch.first_step, value);
    }
    if constexpr (has_nodes_after<Rule, P>) run_nodes(launch);
  }

  void run_nodes(const Launch<Rule>& launch)
    requires HasNodes<Rule>
  {
    using Nodes = typename Rule::Nodes;
    const auto edge = [&](const ListedNode& node, int side, const std::array<int, 2>& fields) -> Real& {
      const auto [axis, dx, dy] = NodeEdge::on(side);
      return at(fields[axis], wrapped(node.x + dx, extent_.width), wrapped(node.y + dy, extent_.height), 0);
    };
    Real* const states = launch.out[node_field<Rule>];
    std::copy_n(launch.in[node_field<Rule>], nodes_.state_count(), states);
    for (const ListedNode& node : nodes_.all()) {
      // Adding to −0 changes no bit.
      for (int side = 0; side < NodeEdge::count; ++side) edge(node, side, Nodes::given) = -Real{0};
    }
    for (const ListedNode& node : nodes_.all()) {
      AtEdges<Real> taken{};
      for (int side = 0; side < NodeEdge::count; ++side) taken[side] = edge(node, side, Nodes::taken);
      const AtEdges<Real> given = advance_node(launch.rule, node, taken, states + node.first_state);
      for (int side = 0; side < NodeEdge::count; ++side) edge(node, side, Nodes::given) += given[side];
    }
  }

  template <int F>
  void store(const Launch<Rule>& launch) {
    if constexpr (FieldOf<Rule, F>::stored) {
      for_cells(launch.template layers_of<F>(), [&](int x, int y, int layer) {
        const std::int64_t index = launch.template index<F>(x, y);
        const Real value = at(F, x, y, layer);
        if (launch.template is_stored<F>(index)) launch.out[F][layer * launch.layer_size + index] = value;
        if (F == watched_field<Rule> && !std::isfinite(value))
          *launch.fault = std::min(*launch.fault, launch.fault_at(launch.first_step + 1, x, y));
      });
    }
  }

  Extent extent_;
  const NodeList& nodes_;
  SiteIndex sites_;
  std::vector<Real> values_;
};

}  // namespace stencilsim::reference
