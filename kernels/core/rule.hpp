// What a rule is: the physics of one time step, written for one cell. See docs/architecture.md.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <tuple>

#include "kernels/core/extent.hpp"
#include "kernels/core/field_spec.hpp"
#include "kernels/core/portable.hpp"
#include "kernels/core/thread_shape.hpp"

namespace stencilsim {

/// A set of features for which the engines compile the rule.
struct Variant {
  Features features = 0;
  /// A shape for float32, tuned by hand. A rule gives one for every variant or for none; see cuda/tuning.hpp.
  ThreadShape tuned = {};
};

/// A field in the cell at (x + Dx, y + Dy).
template <int Field, int Dx, int Dy>
struct At {
  static constexpr int field = Field;
  static constexpr int dx = Dx;
  static constexpr int dy = Dy;
};

template <int... Fields>
struct Writes {
  static constexpr bool has([[maybe_unused]] int field) { return ((field == Fields) || ...); }
  static constexpr int last = std::max({-1, Fields...});
};

/// One sweep over the grid. It may use every field of its own cell, and the listed ones of others. A pass
/// that states `only_with`, a feature, does nothing without that feature, and depends on no others but those
/// in `also_with`. One that depends on only some features may say so in `depends_on`, and is then compiled
/// less often.
template <class Written, class... Reads>
struct Pass {
  static_assert(!(Written::has(Reads::field) || ...),
                "a pass must not write a field that it reads from neighbours");

  static constexpr auto depends_on = static_cast<Features>(~0U);
  static constexpr Features also_with = 0;
  static constexpr int read_count = sizeof...(Reads);
  template <int I>
  using Read = std::tuple_element_t<I, std::tuple<Reads...>>;
  static constexpr bool writes(int field) { return Written::has(field); }
  /// Whether it reads a field from other cells.
  static constexpr bool reads([[maybe_unused]] int field) {
    return (0 + ... + (Reads::field == field ? 1 : 0)) > 0;
  }

  static constexpr Margin reach{std::max({0, -Reads::dx...}), std::max({0, Reads::dx...}),
                                std::max({0, -Reads::dy...}), std::max({0, Reads::dy...})};
  static constexpr int rows_south([[maybe_unused]] int field) {
    return std::max({0, (Reads::field == field ? -Reads::dy : 0)...});
  }
  static constexpr int rows_north([[maybe_unused]] int field) {
    return std::max({0, (Reads::field == field ? Reads::dy : 0)...});
  }
  static constexpr int rows_read(int field) { return rows_south(field) + rows_north(field); }
  static constexpr int field_read(int read) {
    constexpr int fields[]{Reads::field..., 0};
    return fields[read];
  }

  /// The place of a read in the list; read_count if it is not there.
  template <class Wanted>
  static constexpr int index_of = [] {
    constexpr std::array<bool, read_count> matches{std::is_same_v<Wanted, Reads>...};
    return static_cast<int>(std::find(matches.begin(), matches.end(), true) - matches.begin());
  }();
};

/// `fields` is an array of FieldSpec. `variants` go from the cheapest to one with all features. For each of
/// `Passes` there is an apply(pass, cell). A rule may state a `name`, under which it can be tuned.
template <class R>
concept StencilRule = std::floating_point<typename R::Real> && std::is_trivially_copyable_v<R> && requires {
  { R::fields[0] } -> std::convertible_to<FieldSpec>;
  { R::variants[0] } -> std::convertible_to<Variant>;
  std::tuple_size<typename R::Passes>::value;
};

template <class Rule>
inline constexpr int field_count = static_cast<int>(Rule::fields.size());
template <class Rule>
inline constexpr int variant_count = static_cast<int>(Rule::variants.size());
/// The first variant that has all features of variant V. If that is another, V exists only for its tuned
/// shape.
template <class Rule, int V>
inline constexpr int first_covering = [] {
  int first = 0;
  while ((Rule::variants[V].features & ~Rule::variants[first].features) != 0) ++first;
  return first;
}();
template <class Rule>
inline constexpr int pass_count = static_cast<int>(std::tuple_size_v<typename Rule::Passes>);
template <class Rule, int P>
using PassOf = std::tuple_element_t<P, typename Rule::Passes>;

/// How far one step looks in each direction: the sum over its passes, unless the rule knows better and
/// states its `reach`.
template <class Rule>
inline constexpr Margin step_reach = [] {
  if constexpr (requires { Rule::reach; }) {
    return Rule::reach;
  } else {
    return std::apply([](auto... pass) { return (decltype(pass)::reach + ...); }, typename Rule::Passes{});
  }
}();

template <class Rule>
inline constexpr int layered_count =
    static_cast<int>(std::ranges::count(Rule::fields, true, &FieldSpec::layered));
template <class Rule>
inline constexpr int first_layered = field_count<Rule> - layered_count<Rule>;

template <class Written, class... Reads>
constexpr int last_field_written(Pass<Written, Reads...> /*pass*/) {
  return Written::last;
}

/// Whether a pass runs once for each layer.
template <class Rule, class Pass>
inline constexpr bool is_per_layer = last_field_written(Pass{}) >= first_layered<Rule>;

/// A pass over the layers may derive from this. `Key` is a constant that holds a tag, and the pass gets the
/// rule's layer_table[tag + layer] in apply(pass, cell, entry). Cells with equal tags can then share one
/// look-up. Where the tag is 0 the pass has to change nothing, so that engines may skip it.
template <int Key>
struct Keyed {
  static constexpr int key = Key;
};

template <class Pass>
concept IsKeyed = requires { Pass::key; };

/// A rule may have a pass `Prepare`, which engines run once on the cells that they have loaded. It reads no
/// other cell, and may rewrite constants, in the engine's own copy, into a form that is quicker to step with.
template <class Rule>
concept Prepares = requires { typename Rule::Prepare; };

/// Whether a pass does anything with these features, and which of them it depends on.
template <class Pass, Features With>
struct PassWith {
  static constexpr bool runs = true;
  static constexpr Features features = With & Pass::depends_on;
};
template <class Pass, Features With>
  requires requires { Pass::only_with; }
struct PassWith<Pass, With> {
  static constexpr bool runs = (With & Pass::only_with) != 0;
  static constexpr Features features = With & (Pass::only_with | Pass::also_with);
};

template <class Rule>
inline constexpr bool has_sites = std::ranges::any_of(Rule::fields, &FieldSpec::has_sites);

/// The first field that is stored. Engines report where it stops being finite.
template <class Rule>
inline constexpr int watched_field =
    static_cast<int>(std::ranges::find_if(Rule::fields, &FieldSpec::stored) - Rule::fields.begin());

/// The facts about a field, as plain constants that GPU code may use.
template <class Rule, int Field, Features With = Rule::variants.back().features>
struct FieldOf {
  static constexpr Features feature = Rule::fields[Field].feature;
  static constexpr bool used = Rule::fields[Field].used_with(With);
  static constexpr bool loaded = used && Rule::fields[Field].loaded();
  static constexpr bool stored = used && Rule::fields[Field].stored();
  static constexpr bool has_sites = used && Rule::fields[Field].has_sites;
  static constexpr bool layered = Rule::fields[Field].layered;
  static constexpr bool cleared = Rule::fields[Field].cleared_with(With);
};

template <class Rule, int Field, int P = pass_count<Rule> - 1>
constexpr int last_pass_writing() {
  if constexpr (P < 0) {
    return P;
  } else {
    return PassOf<Rule, P>::writes(Field) ? P : last_pass_writing<Rule, Field, P - 1>();
  }
}

template <class Rule, int P, int... F>
constexpr std::uint32_t fields_with_sites_after(std::integer_sequence<int, F...> /*fields*/) {
  return ((FieldOf<Rule, F>::has_sites && last_pass_writing<Rule, F>() == P ? 1U << F : 0U) | ...);
}

/// A bit for each field whose sites act after pass P.
template <class Rule, int P>
inline constexpr std::uint32_t sites_after =
    fields_with_sites_after<Rule, P>(std::make_integer_sequence<int, field_count<Rule>>{});

/// A rule may have `Nodes` of this kind: see nodes.hpp. They act after a pass and its sites, and the next
/// pass has to look north. The rule then has a table of `branches`, each a BranchOutline and more. A step of
/// a branch has two parts. advance_layers(their number, its entries in the layer_table, its states) returns a
/// total, and advance<features>(branch, what it takes, that total, its first state) returns its value.
template <class AfterPass, int TakenX, int TakenY, int GivenX, int GivenY>
struct NodesAfter {
  using Pass = AfterPass;

  /// The fields at the edges along each axis.
  static constexpr std::array taken{TakenX, TakenY};
  static constexpr std::array given{GivenX, GivenY};
};

template <class Rule>
concept HasNodes = requires { typename Rule::Nodes; };

template <class Rule, int P>
inline constexpr bool has_nodes_after = false;
template <HasNodes Rule, int P>
inline constexpr bool has_nodes_after<Rule, P> = std::is_same_v<PassOf<Rule, P>, typename Rule::Nodes::Pass>;

template <HasNodes Rule>
inline constexpr int node_field =
    static_cast<int>(std::ranges::find_if(Rule::fields, &FieldSpec::in_nodes) - Rule::fields.begin());

/// Where and when a cell is. x and y are those of the whole grid, but not wrapped into it, and step counts
/// from the start of advance().
struct Where {
  int x;
  int y;
  int step;
  int layer;
};

/// A rule may have `step_values`, which points to a StepValues for each step of an advance.
template <class Rule>
concept HasStepValues = requires { typename Rule::StepValues; };

template <class Rule>
struct OfStep {};
template <HasStepValues Rule>
struct OfStep<Rule> {
  typename Rule::StepValues of_step;
};

/// A rule may have values for each column and each row: axis_values(axis, x or y), where the axis of x is 0.
/// Only the cells with the rule's axis_features[axis] get them.
template <class Rule>
concept HasAxisValues = requires { typename Rule::AxisValues; };

template <class Rule, Features With, int Axis>
inline constexpr bool needs_axis_values = false;
template <HasAxisValues Rule, Features With, int Axis>
inline constexpr bool needs_axis_values<Rule, With, Axis> = (Rule::axis_features[Axis] & With) != 0;

template <class Rule>
struct OfAxes {};
template <HasAxisValues Rule>
struct OfAxes<Rule> {
  typename Rule::AxisValues of_axis[2];
};

/// What a rule sees.
template <class Rule, class ThePass, Features With>
struct Cell : Where, OfStep<Rule>, OfAxes<Rule> {
  using Real = typename Rule::Real;
  using Pass = ThePass;

  Real own[field_count<Rule>];
  Real others[Pass::read_count + 1];

  STENCILSIM_INLINE static constexpr bool has(Features feature) { return (With & feature) != 0; }
  STENCILSIM_INLINE Real& operator[](int field) { return own[field]; }
  STENCILSIM_INLINE Real operator[](int field) const { return own[field]; }
};

template <int Field, int Dx, int Dy, class Cell>
STENCILSIM_INLINE typename Cell::Real neighbour(const Cell& cell) {
  constexpr int index = Cell::Pass::template index_of<At<Field, Dx, Dy>>;
  static_assert(index < Cell::Pass::read_count, "the pass does not list this read");
  return cell.others[index];
}

}  // namespace stencilsim
