// Where a GPU thread keeps each of its fields: in registers, or in a bank of shared memory that only this
// thread uses. A banked field costs a load in each step, but leaves the registers to a larger tile.
#pragma once

#include "kernels/cuda/tuning.hpp"

namespace stencilsim::cuda {

/// A thread's cells of one row, moved as one word.
template <class Real, int Columns>
struct alignas(sizeof(Real) * Columns) Pack {
  Real values[Columns];
};

template <class Rule>
STENCILSIM_INLINE constexpr bool is_read_by_others(int field) {
  return std::apply([&](auto... pass) { return (pass.reads(field) || ...); }, typename Rule::Passes{});
}

template <class Pass>
constexpr bool has_key([[maybe_unused]] int field) {
  if constexpr (IsKeyed<Pass>) {
    return Pass::key == field;
  } else {
    return false;
  }
}

template <class Rule, int V>
struct ThreadLayout {
  static constexpr Features with = Rule::variants[V].features;
  static constexpr int columns = thread_shape<Rule, V>.columns;
  static constexpr int rows = thread_shape<Rule, V>.rows;
  using Word = Pack<typename Rule::Real, columns>;

  static constexpr bool has_layers = layered_count<Rule> > 0 && Rule::fields.back().used_with(with);
  /// The layers that have registers; 0 if they are banked.
  static constexpr int held_layers = has_layers ? thread_shape<Rule, V>.layers : 0;
  static constexpr bool has_nodes = std::ranges::any_of(
      Rule::fields, [](FieldSpec field) { return field.in_nodes && (field.feature & ~with) == 0; });

  /// A slot of the bank has a word for each row. This counts the banked constants before each field.
  static constexpr auto slots_before = [] {
    std::array<int, field_count<Rule> + 1> slots{};
    for (int f = 0, left = thread_shape<Rule, V>.banked_constants; f < field_count<Rule>; ++f) {
      const FieldSpec field = Rule::fields[f];
      slots[f + 1] = slots[f];
      if (field.role != Role::constant || !field.used_with(with) || thread_shape<Rule, V>.holds_once(field))
        continue;
      const auto is_key = [&](auto... pass) { return (has_key<decltype(pass)>(f) || ...); };
      if (std::apply(is_key, typename Rule::Passes{}) || (!is_read_by_others<Rule>(f) && left-- > 0))
        ++slots[f + 1];
    }
    return slots;
  }();

  static constexpr bool is_banked(int f) {
    return Rule::fields[f].layered ? has_layers && held_layers == 0 : slots_before[f + 1] != slots_before[f];
  }
};

template <class Rule, int V, int F>
inline constexpr bool is_held_once = thread_shape<Rule, V>.holds_once(Rule::fields[F]);
template <class Rule, int V, int F>
inline constexpr int constant_slot = ThreadLayout<Rule, V>::slots_before[F];
/// The layers' slots follow those of the constants.
template <class Rule, int V>
inline constexpr int constant_slots = constant_slot<Rule, V, field_count<Rule>>;
template <class Rule, int V>
inline constexpr int slots_per_layer =
    ThreadLayout<Rule, V>::has_layers && ThreadLayout<Rule, V>::held_layers == 0 ? layered_count<Rule> : 0;

template <class Rule, int V, int F>
inline constexpr bool is_banked = ThreadLayout<Rule, V>::is_banked(F);
template <class Rule, int V>
inline constexpr bool has_bank = constant_slots<Rule, V> + slots_per_layer<Rule, V> > 0;

/// Whether a tile may leave some of its block's warps idle, so that its bank fits. That costs a register.
template <class Rule, int V>
inline constexpr bool may_spare_warps = has_bank<Rule, V>;

/// Whether a variant can load words that the seam between the grid's east and west sides splits. That code
/// costs registers, so if the rule has a feature for those sides, only the variants with it can.
template <class Rule, int V>
inline constexpr bool loads_split_words =
    !HasAxisValues<Rule> || needs_axis_values<Rule, Rule::variants[V].features, 0>;

/// Whether a tile needs only one step's rim beyond a wall across this axis. A wall multiplies what lies
/// beyond it by 0, which lets NaN through, and a rare feature such as the Kerr effect may give NaN in a rim.
template <class Rule, int V, int Axis>
inline constexpr bool may_thin_rim = [] {
  if constexpr (requires { Rule::rare; }) {
    if ((Rule::variants[V].features & Rule::rare) != 0) return false;
  }
  return needs_axis_values<Rule, Rule::variants[V].features, Axis>;
}();

/// The width of the narrowest tile that is staged.
template <class Rule>
inline constexpr int stage_box_width = [] {
  int columns = thread_shape<Rule, 0>.columns;
  for (const Variant variant : Rule::variants)
    columns = has_tuned_shapes<Rule> && variant.tuned.is_staged_whole ? variant.tuned.columns : columns;
  return columns * warp_lanes;
}();

/// The stage holds a tile as wide as the first variant's, or one that is staged whole.
template <class Fields>
constexpr bool fits_stage(const Fields& fields, ThreadShape own, ThreadShape first) {
  const auto loaded = std::ranges::count(fields, true, &FieldSpec::loaded_everywhere);
  return loaded > 0 && loaded <= max_staged_fields &&
         (own.is_staged_whole || (own.columns == first.columns && own.rows <= first.rows));
}

/// The stage lies where a bank would.
template <class Rule, int V>
inline constexpr bool may_be_staged = !has_bank<Rule, V> && !thread_shape<Rule, V>.has_uniform() &&
                                      fits_stage(Rule::fields, thread_shape<Rule, V>, thread_shape<Rule, 0>);

template <class Rule, int V>
inline constexpr bool is_redundant = !has_tuned_shapes<Rule> && first_covering<Rule, V> != V;

}  // namespace stencilsim::cuda
