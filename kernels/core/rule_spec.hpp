#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "kernels/core/rule.hpp"

namespace stencilsim {

/// All that the host's side of an engine knows of a rule.
struct RuleSpec {
  std::span<const FieldSpec> fields;
  /// How far one step looks.
  Margin reach;
  int value_bytes;
  /// The name under which the rule is tuned and profiled, if it has one.
  std::string_view name = {};
  std::span<const Variant> variants = {};
  /// The features with a field that is also read where the feature is absent: from other cells, or by the
  /// watch for faults.
  Features read_beyond = 0;

  /// The rows of a halo that one step uses up.
  [[nodiscard]] int rows_per_step() const { return std::max({1, reach.south, reach.north}); }
  [[nodiscard]] int layered_count() const {
    return static_cast<int>(std::ranges::count(fields, true, &FieldSpec::layered));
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

template <StencilRule Rule>
RuleSpec spec_of() {
  RuleSpec spec{Rule::fields, step_reach<Rule>, sizeof(typename Rule::Real), {}, Rule::variants};
  if constexpr (requires { Rule::name; }) spec.name = Rule::name;
  spec.read_beyond =
      Rule::fields[watched_field<Rule>].feature | features_read_by<Rule>(typename Rule::Passes{});
  return spec;
}

}  // namespace stencilsim
