// Takes one tile through all the steps of a round in a single sweep from south to north. Each pass trails
// the one before it by a row or so, so a row is read from memory once and written once.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/core/instruction_set.hpp"
#include "kernels/cpu/row_loops.hpp"

namespace stencilsim::cpu {

template <class Rule>
class TileSweep {
 public:
  using Real = typename Rule::Real;

  /// The rows that a round of this depth keeps in flight.
  static constexpr int ring_size(int depth) { return depth * step_lag + tallest_reach + sweep_rows; }

  TileSweep(const Launch<Rule>& launch, int round, const Tile& tile, RingMemory& memory)
      : rule_(launch.rule),
        series_(launch.series),
        first_step_(series_.first_step(round)),
        steps_(series_.steps_of(round)),
        tile_(tile),
        owned_(Rows{tile.owned.y, tile.owned.height} & series_.rows_needed_after(round, step_reach<Rule>)),
        ring_(launch, round, tile, memory) {}

  void run() {
    if (owned_.count == 0) return;
    const Rows loaded = valid_before(steps_).rows;
    const int lag = steps_ * step_lag;
    for (int lead = loaded.first; lead < owned_.end() + lag; lead += sweep_rows) {
      for_rows(Rows{lead, sweep_rows} & loaded, [&](int y) { ring_.load(y); });
      if constexpr (Prepares<Rule>)
        run_spans<typename Rule::Prepare>(Rows{lead, sweep_rows} & loaded, valid_before(steps_), first_step_);
      const Rows done = Rows{lead - lag, sweep_rows} & owned_;
      if (tile_.prefetches)
        ring_.expect(Rows{lead + sweep_rows, sweep_rows} & loaded, done, steps_ * pass_count<Rule>);
      Rows front{lead, sweep_rows};
      for (int step = 0; step < steps_; ++step) {
        const Valid valid = valid_before(steps_ - step);
        for_constants<pass_count<Rule>>([&]<int P>() {
          ring_.prefetch();
          front.first -= pass_lag<P>;
          run_pass<P>(front & valid.rows & needed_by_later_passes<P>(steps_ - step - 1), valid,
                      first_step_ + step);
        });
      }
      for_rows(done, [&](int y) { ring_.store(y); });
    }
  }

 private:
  static constexpr int line = RowRing<Rule>::line;

  /// A pass waits for the rows that it reads, and must not overwrite one that the pass before still needs.
  template <int P>
  static constexpr int pass_lag = std::max(
      PassOf<Rule, P>::reach.north, PassOf<Rule, (P + pass_count<Rule> - 1) % pass_count<Rule>>::reach.south);
  static constexpr int step_lag = []<int... P>(std::integer_sequence<int, P...>) {
    return (pass_lag<P> + ...);
  }(std::make_integer_sequence<int, pass_count<Rule>>{});
  static constexpr int tallest_reach = std::apply(
      [](auto... pass) {
        return std::max({0, decltype(pass)::reach.south..., decltype(pass)::reach.north...});
      },
      typename Rule::Passes{});

  /// The rows, and the columns in whole lines, on which the owned cells depend.
  struct Valid {
    Rows rows;
    int begin;
    int end;
  };

  [[nodiscard]] Valid valid_before(int steps_left) const {
    const Region region =
        Region{tile_.owned.x - tile_.computed.x, owned_.first, tile_.owned.width, owned_.count}.grown(
            steps_left * step_reach<Rule>);
    return {{region.y, region.height}, region.x & -line, (region.x + region.width + line - 1) & -line};
  }

  template <int P>
  [[nodiscard]] Rows needed_by_later_passes(int steps_left) const {
    Margin rim = steps_left * step_reach<Rule>;
    for_constants<pass_count<Rule>, P + 1>([&]<int Later>() { rim = rim + PassOf<Rule, Later>::reach; });
    return {owned_.first - rim.south, owned_.count + rim.south + rim.north};
  }

  template <class Visit>
  STENCILSIM_INLINE static void for_rows(Rows rows, const Visit& visit) {
    for (int y = rows.first; y < rows.end(); ++y) visit(y);
  }

  template <int P>
  STENCILSIM_INLINE void run_pass(Rows rows, const Valid& valid, int step) {
    using Pass = PassOf<Rule, P>;
    if constexpr (IsKeyed<Pass>) {
      for_rows(rows, [&](int y) { run_keyed<Pass>(y, valid, step); });
    } else {
      run_spans<Pass>(rows, valid, step);
    }
    if constexpr (sites_after<Rule, P> != 0 || has_nodes_after<Rule, P>)
      for_rows(rows, [&](int y) { run_sites_and_nodes<P>(y, step); });
  }

  template <class Pass>
  STENCILSIM_INLINE void run_spans(Rows rows, const Valid& valid, int step) const {
    // A copy, since nvcc also compiles this for the device, where no member array exists.
    static constexpr auto loop_table = loop_of<Pass>;
    for (int y = rows.first, count = 0; y < rows.end(); y += count) {
      const Stretch spans = tile_.row(y).spans;
      count = tile_.row(rows.end() - 1).spans.first == spans.first ? rows.end() - y : 1;
      for (int i = spans.first; i < spans.end; ++i) {
        const int begin = std::max(tile_.spans[i].begin, valid.begin);
        const int loop = loop_table[tile_.spans[i].variant];
        while (i + 1 < spans.end && loop_table[tile_.spans[i + 1].variant] == loop) ++i;
        run_span<Pass>({y, count}, {begin, std::min(tile_.spans[i].end, valid.end), loop}, step);
      }
    }
  }

  template <class Pass, int Count = 1>
  [[nodiscard]] STENCILSIM_INLINE RowLoops<Rule, Pass, Count> loops(int y, int begin, int end,
                                                                    int step) const {
    return {rule_, ring_, y, begin, end, {tile_.computed.x + begin, series_.first_row + y, step, 0}};
  }

  template <class Pass>
  STENCILSIM_INLINE void run_keyed(int y, const Valid& valid, int step) const {
    constexpr Features with = PassWith<Pass, Rule::variants.back().features>::features;
    for (const KeyRun& run : ring_.key_runs(y)) {
      if (run.field != Pass::key) continue;
      const auto along = loops<Pass>(y, std::max(run.begin, valid.begin), std::min(run.end, valid.end), step);
      for (int layer = 0; layer < series_.layers; ++layer)
        run.is_pure ? along.template run_with<with>(run.tag, layer)
                    : along.template run_where<with>(run.tag, layer);
    }
  }

  template <class Pass, int... V>
  static constexpr auto first_alike(std::integer_sequence<int, V...> /*variants*/) {
    constexpr std::array features{PassWith<Pass, Rule::variants[V].features>::features...};
    return std::array{static_cast<int>(std::ranges::find(features, features[V]) - features.begin())...};
  }
  /// For each variant, the first in which a pass runs the same loop.
  template <class Pass>
  static constexpr auto loop_of = first_alike<Pass>(std::make_integer_sequence<int, variant_count<Rule>>{});

  /// The span's variant is the first with its loop.
  template <class Pass>
  STENCILSIM_INLINE void run_span(Rows rows, Span span, int step) const {
    if (span.begin >= span.end) return;
    for_constants<variant_count<Rule>>([&]<int V>() {
      using With = PassWith<Pass, Rule::variants[V].features>;
      if constexpr (With::runs && loop_of<Pass>[V] == V) {
        if (span.variant == V) run_span<Pass, With::features>(rows, span, step);
      }
    });
  }

  template <class Pass, Features With>
  STENCILSIM_INLINE void run_span(Rows rows, Span span, int step) const {
    // A loop with more features has too few registers for two rows, and formulas outweigh the gain.
    if constexpr (std::popcount(With) <= 1 && !HasRunTimeFormulas<Rule> && !is_per_layer<Rule, Pass>) {
      if (rows.count == sweep_rows)
        return loops<Pass, sweep_rows>(rows.first, span.begin, span.end, step).template run<With>(0);
    }
    for (int y = rows.first; y < rows.end(); ++y) {
      const auto along = loops<Pass>(y, span.begin, span.end, step);
      for (int layer = 0; layer < (is_per_layer<Rule, Pass> ? series_.layers : 1); ++layer)
        along.template run<With>(layer);
    }
  }

  [[nodiscard]] Real& at(int field, int x, int y) const {
    return ring_.row(y)[field * RowRing<Rule>::field_stride + x - tile_.computed.x];
  }

  template <int P>
  STENCILSIM_INLINE void run_sites_and_nodes(int y, int step) const {
    const RowPlan& plan = tile_.row(y);
    for (const Site& site : plan.sites.of(tile_.sites)) {
      if ((sites_after<Rule, P> >> site.field & 1) == 0) continue;
      Real& value = at(site.field, site.x, y);
      value = series_.tables.apply(site, step, value);
    }
    if constexpr (has_nodes_after<Rule, P>) {
      static_assert(pass_lag<P + 1> > 0, "nodes finish the edges of the row to their south");
      for (const TileNode& node : plan.nodes.of(tile_.nodes)) run_node(node);
    }
  }

  STENCILSIM_INLINE void run_node(const TileNode& node) const
    requires HasNodes<Rule>
  {
    using Nodes = typename Rule::Nodes;
    const auto edge = [&](int side, const std::array<int, 2>& fields) -> Real& {
      const auto [axis, dx, dy] = NodeEdge::on(side);
      return at(fields[axis], node.x + dx, node.y + dy);
    };
    AtEdges<Real> taken{};
    for (int side = 0; side < NodeEdge::count; ++side) taken[side] = edge(side, Nodes::taken);
    AtEdges<Real> given = advance_node(rule_, node, taken, ring_.states_of(node));
    if (node.joins_west) given[NodeEdge::west] += edge(NodeEdge::west, Nodes::given);
    if (node.joins_south) given[NodeEdge::south] += edge(NodeEdge::south, Nodes::given);
    for (int side = 0; side < NodeEdge::count; ++side) edge(side, Nodes::given) = given[side];
  }

  const Rule& rule_;
  const Series& series_;
  int first_step_;
  int steps_;
  const Tile& tile_;
  /// The rows that the round has to write.
  Rows owned_;
  RowRing<Rule> ring_;
};

}  // namespace stencilsim::cpu
