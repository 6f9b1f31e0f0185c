#pragma once

#include <algorithm>
#include <span>
#include <stdexcept>
#include <string_view>

#include "kernels/core/rule.hpp"
#include "kernels/core/slab.hpp"

namespace stencilsim {

/// What a cell of one variant costs, for the engines' planners. Layers come on top of the rest.
struct VariantWork {
  /// In a step: one for each constant and each value read from another cell, and two for each value written.
  int step = 0;
  int layer_step = 0;
  /// In a round: the values that are loaded, and those that are stored.
  int moved = 0;
  int layer_moved = 0;

  [[nodiscard]] constexpr int per_step(int layers) const { return step + layers * layer_step; }
  [[nodiscard]] constexpr int per_round(int layers) const { return moved + layers * layer_moved; }
};

/// All that the host's side of an engine knows of a rule.
struct RuleSpec {
  std::span<const FieldSpec> fields;
  /// How far one step looks. In a volume, south and north count planes.
  Margin reach;
  int value_bytes;
  /// The name under which the rule is tuned and profiled, if it has one.
  std::string_view name = {};
  std::span<const Variant> variants = {};
  std::span<const VariantWork> work = {};
  /// The features with a field that other cells read, also where the feature is absent.
  Features read_beyond = 0;

  /// The rows of a halo that one step uses up.
  [[nodiscard]] int rows_per_step(const Slab& slab) const {
    return std::max({1, reach.south, reach.north}) * slab.plane;
  }
  [[nodiscard]] int layered_count() const {
    return static_cast<int>(std::ranges::count(fields, true, &FieldSpec::layered));
  }
  /// The first, and so the cheapest, variant that has these features. Throws if there is none.
  [[nodiscard]] int variant_for(Features needed) const {
    const auto found =
        std::ranges::find(variants, 0, [&](const Variant& one) { return needed & ~one.features; });
    if (found == variants.end()) throw std::invalid_argument("the grid has a feature that the rule lacks");
    return static_cast<int>(found - variants.begin());
  }
  /// The arrays that the fields fill, if each layer of a layered field counts as one.
  [[nodiscard]] int array_count(int layers) const {
    return static_cast<int>(fields.size()) + layered_count() * (layers - 1);
  }
};

/// The features of the fields that a pass reads from other cells.
template <class Rule, class Written, class... Reads>
constexpr Features features_read_by(Pass<Written, Reads...> /*pass*/) {
  return (Features{0} | ... | Rule::fields[Reads::field].feature);
}

template <class Rule, class... Passes>
constexpr Features features_read_by(std::tuple<Passes...> /*passes*/) {
  return (features_read_by<Rule>(Passes{}) | ...);
}

template <class Rule, Features With, class ThePass, int... Written, class... Reads>
constexpr int work_of(Pass<Writes<Written...>, Reads...> /*pass*/) {
  constexpr int values = (0 + ... + (Rule::fields[Written].used_with(With) ? 2 : 0)) +
                         (0 + ... + (Rule::fields[Reads::field].used_with(With) ? 1 : 0));
  return PassWith<ThePass, With>::runs ? values : 0;
}

template <class Rule, Features With, class... Passes>
constexpr VariantWork work_of(std::tuple<Passes...> /*passes*/) {
  VariantWork work;
  (((is_per_layer<Rule, Passes> ? work.layer_step : work.step) += work_of<Rule, With, Passes>(Passes{})),
   ...);
  for (const FieldSpec field : Rule::fields) {
    if (!field.used_with(With)) continue;
    work.step += field.role == Role::constant ? 1 : 0;
    (field.layered ? work.layer_moved : work.moved) += (field.loaded() ? 1 : 0) + (field.stored() ? 1 : 0);
  }
  return work;
}

template <class Rule>
inline constexpr auto variant_work = []<int... V>(std::integer_sequence<int, V...>) {
  return std::array{work_of<Rule, Rule::variants[V].features>(typename Rule::Passes{})...};
}(std::make_integer_sequence<int, variant_count<Rule>>{});

template <StencilRule Rule>
RuleSpec spec_of() {
  RuleSpec spec{Rule::fields,
                step_reach<Rule>,
                sizeof(typename Rule::Real),
                {},
                Rule::variants,
                variant_work<Rule>,
                features_read_by<Rule>(typename Rule::Passes{})};
  if constexpr (requires { Rule::name; }) spec.name = Rule::name;
  return spec;
}

}  // namespace stencilsim
