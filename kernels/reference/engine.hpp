// One step of a rule in the reference engine.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/core/cell_update.hpp"
#include "kernels/reference/plain_engine.hpp"

namespace stencilsim::reference {

template <class Rule>
class PlainStep {
 public:
  using Real = typename Rule::Real;

  PlainStep(const Launch<Rule>& launch, int round, PlainGrid& grid)
      : launch_(launch),
        series_(launch.series),
        round_(round),
        step_(series_.first_step(round)),
        extent_(series_.extent),
        nodes_(grid.nodes),
        sites_(grid.sites),
        values_(reinterpret_cast<Real*>(grid.values.data())) {}

  void run() {
    for_constants<field_count<Rule>>([&]<int F>() { load<F>(); });
    if constexpr (Prepares<Rule>) run_on_cells<typename Rule::Prepare>();
    for_constants<pass_count<Rule>>([&]<int P>() { run_pass<P>(); });
    for_constants<field_count<Rule>>([&]<int F>() { store<F>(); });
  }

 private:
  struct Place {
    PlainStep& step;
    Where where;

    template <int F, int Dx, int Dy>
    [[nodiscard]] Real get() const {
      return step.at(F, wrapped(where.x + Dx, step.extent_.width), wrapped(where.y + Dy, step.extent_.height),
                     where.layer);
    }
    template <int F>
    void set(Real value) const {
      step.at(F, where.x, where.y, where.layer) = value;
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

  template <int F>
  [[nodiscard]] int layers_of() const {
    return FieldOf<Rule, F>::layered ? series_.layers : 1;
  }

  template <int F>
  void load() {
    if constexpr (FieldOf<Rule, F>::loaded) {
      for_cells(layers_of<F>(), [&](int x, int y, int layer) {
        at(F, x, y, layer) =
            launch_.template in<F>(round_)[layer * series_.layer_size + launch_.template index<F>(x, y)];
      });
    } else if constexpr (FieldOf<Rule, F>::cleared) {
      for_cells(1, [&](int x, int y, int layer) { at(F, x, y, layer) = 0; });
    }
  }

  template <class Pass>
  void run_on_cells() {
    for_cells(is_per_layer<Rule, Pass> ? series_.layers : 1, [&](int x, int y, int layer) {
      update_cell<Pass, Rule::variants.back().features>(launch_.rule, Place{*this, {x, y, 0, layer}},
                                                        {x, series_.first_row + y, step_, layer});
    });
  }

  template <int P>
  void run_pass() {
    run_on_cells<PassOf<Rule, P>>();
    for (const Site& site : sites_.all()) {
      if ((sites_after<Rule, P> >> site.field & 1) == 0) continue;
      Real& value = at(site.field, site.x, site.y, 0);
      value = series_.tables.apply(site, step_, value);
    }
    if constexpr (has_nodes_after<Rule, P>) run_nodes();
  }

  void run_nodes()
    requires HasNodes<Rule>
  {
    using Nodes = typename Rule::Nodes;
    const auto edge = [&](const ListedNode& node, int side, const std::array<int, 2>& fields) -> Real& {
      const auto [axis, dx, dy] = NodeEdge::on(side);
      return at(fields[axis], wrapped(node.x + dx, extent_.width), wrapped(node.y + dy, extent_.height), 0);
    };
    Real* const states = launch_.template out<node_field<Rule>>(round_);
    std::copy_n(launch_.template in<node_field<Rule>>(round_), nodes_.state_count(), states);
    for (const ListedNode& node : nodes_.all()) {
      // Adding to −0 changes no bit.
      for (int side = 0; side < NodeEdge::count; ++side) edge(node, side, Nodes::given) = -Real{0};
    }
    for (const ListedNode& node : nodes_.all()) {
      AtEdges<Real> taken{};
      for (int side = 0; side < NodeEdge::count; ++side) taken[side] = edge(node, side, Nodes::taken);
      const AtEdges<Real> given = advance_node(launch_.rule, node, taken, states + node.first_state);
      for (int side = 0; side < NodeEdge::count; ++side) edge(node, side, Nodes::given) += given[side];
    }
  }

  template <int F>
  void store() {
    if constexpr (FieldOf<Rule, F>::stored) {
      for_cells(layers_of<F>(), [&](int x, int y, int layer) {
        const std::int64_t index = launch_.template index<F>(x, y);
        const Real value = at(F, x, y, layer);
        if (launch_.template is_stored<F>(index))
          launch_.template out<F>(round_)[layer * series_.layer_size + index] = value;
        if (F == watched_field<Rule> && !std::isfinite(value))
          *series_.fault = std::min(*series_.fault, series_.fault_at(step_ + 1, x, y));
      });
    }
  }

  Launch<Rule> launch_;
  const Series& series_;
  int round_;
  int step_;
  Extent extent_;
  const NodeList& nodes_;
  const SiteIndex& sites_;
  Real* values_;
};

template <class Rule>
void take_step(const Advance& advance, int round, PlainGrid& grid) {
  PlainStep<Rule>(advance.as<Rule>(), round, grid).run();
}

}  // namespace stencilsim::reference
