// Takes one tile through all the steps of a round in a single sweep from south to north. Each pass trails
// the one before it by a row or so, so a row is read from memory once and written once.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/core/instruction_set.hpp"
#include "kernels/cpu/row_ring.hpp"

namespace stencilsim::cpu {

template <class Rule>
class TileSweep {
 public:
  using Real = typename Rule::Real;

  /// The rows that a round of this depth keeps in flight.
  static constexpr int ring_size(int depth) { return depth * step_lag + tallest_reach + 1; }

  TileSweep(const Launch<Rule>& launch, int round, const Tile& tile, RingMemory& memory)
      : rule_(launch.rule),
        series_(launch.series),
        first_step_(series_.first_step(round)),
        steps_(series_.steps_of(round)),
        tile_(tile),
        ring_(launch, round, tile, memory) {}

  void run() {
    const Region loaded = tile_.owned.grown(steps_ * step_reach<Rule>);
    const int owned_end = tile_.owned.y + tile_.owned.height;
    int lead_slot = 0;
    for (int lead = loaded.y; lead < owned_end + steps_ * step_lag; ++lead) {
      if (lead < loaded.y + loaded.height) ring_.load(lead, lead_slot);
      Front front{lead, lead_slot, loaded.y, loaded.y + loaded.height};
      for (int step = first_step_; step < first_step_ + steps_; ++step) {
        ring_.prefetch(lead + 1, lead - steps_ * step_lag + 1, step - first_step_, steps_);
        for_constants<pass_count<Rule>>([&]<int P>() { run_pass<P>(front, step); });
        front.valid_begin += step_reach<Rule>.south;
        front.valid_end -= step_reach<Rule>.north;
      }
      if (front.y >= tile_.owned.y) ring_.store(front.y, front.slot);
      lead_slot = slot_beside(lead_slot, 1);
    }
  }

 private:
  /// The row at which a pass stands, and the rows that were still right when its step began.
  struct Front {
    int y;
    int slot;
    int valid_begin;
    int valid_end;
  };

  /// A pass waits for the rows that it reads, and must not overwrite one that the pass before still needs.
  template <int P>
  static constexpr int lag = std::max(
      PassOf<Rule, P>::reach.north, PassOf<Rule, (P + pass_count<Rule> - 1) % pass_count<Rule>>::reach.south);
  static constexpr int step_lag = []<int... P>(std::integer_sequence<int, P...>) {
    return (lag<P> + ...);
  }(std::make_integer_sequence<int, pass_count<Rule>>{});
  static constexpr int tallest_reach = std::apply(
      [](auto... pass) {
        return std::max({0, decltype(pass)::reach.south..., decltype(pass)::reach.north...});
      },
      typename Rule::Passes{});

  template <class Pass>
  using Rows = std::array<Real*, Pass::reach.south + 1 + Pass::reach.north>;

  template <class Pass>
  struct Place {
    const Rows<Pass>& rows;
    /// The row, moved on to this pass's layer.
    Real* layer;
    std::ptrdiff_t column;

    template <int F, int Dx, int Dy>
    [[nodiscard]] Real get() const {
      return (FieldOf<Rule, F>::layered
                  ? layer
                  : rows[Pass::reach.south + Dy])[F * RowRing<Rule>::field_stride + column + Dx];
    }
    template <int F>
    void set(Real value) const {
      (FieldOf<Rule, F>::layered ? layer
                                 : rows[Pass::reach.south])[F * RowRing<Rule>::field_stride + column] = value;
    }
  };

  [[nodiscard]] int slot_beside(int slot, int offset) const {
    slot += offset;
    if (slot < 0) return slot + ring_.size();
    return slot < ring_.size() ? slot : slot - ring_.size();
  }

  template <int P>
  void run_pass(Front& front, int step) {
    using Pass = PassOf<Rule, P>;
    front.y -= lag<P>;
    front.slot = slot_beside(front.slot, -lag<P>);
    if (front.y < front.valid_begin || front.y >= front.valid_end) return;

    Rows<Pass> rows;
    for (int i = 0; i < std::ssize(rows); ++i)
      rows[i] = ring_.row(slot_beside(front.slot, i - Pass::reach.south));
    const RowPlan& plan = tile_.row(front.y);
    for (const Span span : plan.spans.of(tile_.spans)) {
      for_constants<variant_count<Rule>>([&]<int V>() {
        if (span.variant == V)
          run_span<Pass, Rule::variants[V].features>(rows, span, series_.first_row + front.y, step);
      });
    }
    for (const Site& site : plan.sites.of(tile_.sites)) {
      if ((sites_after<Rule, P> >> site.field & 1) == 0) continue;
      Real& value =
          rows[Pass::reach.south][site.field * RowRing<Rule>::field_stride + site.x - tile_.computed.x];
      value = series_.tables.apply(site, step, value);
    }
    if constexpr (has_nodes_after<Rule, P>) {
      static_assert(lag<P + 1> > 0, "nodes finish the edges of the row to their south");
      for (const TileNode& node : plan.nodes.of(tile_.nodes)) run_node(node, front.slot);
    }
  }

  STENCILSIM_INLINE void run_node(const TileNode& node, int slot) const
    requires HasNodes<Rule>
  {
    using Nodes = typename Rule::Nodes;
    const auto edge = [&](int side, const std::array<int, 2>& fields) -> Real& {
      const auto [axis, dx, dy] = NodeEdge::on(side);
      return ring_.row(
          slot_beside(slot, dy))[fields[axis] * RowRing<Rule>::field_stride + node.x + dx - tile_.computed.x];
    };
    AtEdges<Real> taken{};
    for (int side = 0; side < NodeEdge::count; ++side) taken[side] = edge(side, Nodes::taken);
    AtEdges<Real> given = advance_node(rule_, node, taken, ring_.states_of(node, slot));
    if (node.joins_west) given[NodeEdge::west] += edge(NodeEdge::west, Nodes::given);
    if (node.joins_south) given[NodeEdge::south] += edge(NodeEdge::south, Nodes::given);
    for (int side = 0; side < NodeEdge::count; ++side) edge(side, Nodes::given) = given[side];
  }

  /// Always inlined: g++ 12 would leave a large span outside the flattened caller, compiled for the baseline
  /// instructions.
  template <class Pass, Features With>
  STENCILSIM_INLINE void run_span(Rows<Pass> rows, Span span, int y, int step) const {
    // Local copies, which the compiler knows that no store changes.
    const Rule rule = rule_;
    const int x = tile_.computed.x + span.begin;
    for (Real*& row : rows) row += span.begin;
    // The count is whole lines; saying so spares the loop a scalar tail.
    const int count = (span.end - span.begin) & -RowRing<Rule>::line;
    for (int layer = 0; layer < (is_per_layer<Rule, Pass> ? series_.layers : 1); ++layer) {
      Real* layer_row = rows[Pass::reach.south] + layer * RowRing<Rule>::layer_stride;
      if constexpr (CallsFormulas<Pass>) {
        const auto inputs_at = [&](int i) {
          Cell<Rule, Pass, With> cell{{x + i, y, step, layer}, {}, {}, {}};
          read_cell(rule, Place<Pass>{rows, layer_row, i}, cell);
          return rule.formula_inputs(cell);
        };
        rule.formulas.over_cells(count, inputs_at, [&](int i, const auto& outputs) {
          update_cell<Pass, With>(rule, Place<Pass>{rows, layer_row, i}, {x + i, y, step, layer}, outputs);
        });
      } else {
        STENCILSIM_INDEPENDENT_ITERATIONS
        for (int i = 0; i < count; ++i)
          update_cell<Pass, With>(rule, Place<Pass>{rows, layer_row, i}, {x + i, y, step, layer});
      }
    }
  }

  const Rule& rule_;
  const Series& series_;
  int first_step_;
  int steps_;
  const Tile& tile_;
  RowRing<Rule> ring_;
};

}  // namespace stencilsim::cpu
