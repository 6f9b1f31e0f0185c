// A rule may name a `rare` feature, whose variants then stay out of the kernel that is compiled ahead. They
// would lengthen the build, and slow the other variants by up to 8 %, since ptxas treats a kernel as a whole.
#pragma once

#include "kernels/core/rule.hpp"

namespace stencilsim::cuda {

template <class Rule>
concept HasRareFeature = requires { Rule::rare; };

/// The kernel with the rare feature is compiled while the user waits. So of the other variants it has only
/// the plain one, and the first for both pairs of sides.
template <class Rule, bool WithRare>
constexpr bool is_in_kernel(int variant) {
  const auto has = [](int v, Features all) { return (Rule::variants[v].features & all) == all; };
  int at_sides = 0;
  while (!has(at_sides, Rule::axis_features[0] | Rule::axis_features[1])) ++at_sides;
  return has(variant, Rule::rare) ? WithRare : !WithRare || variant == 0 || variant == at_sides;
}

/// The rule as one of its two kernels sees it.
template <HasRareFeature Rule, bool WithRare>
struct Narrowed : Rule {
  static constexpr auto variants = [] {
    constexpr int count = [] {
      int found = 0;
      for (int v = 0; v < variant_count<Rule>; ++v) found += is_in_kernel<Rule, WithRare>(v) ? 1 : 0;
      return found;
    }();
    std::array<Variant, count> kept{};
    for (int v = 0, next = 0; v < variant_count<Rule>; ++v) {
      if (is_in_kernel<Rule, WithRare>(v)) kept[next++] = Rule::variants[v];
    }
    return kept;
  }();
};

}  // namespace stencilsim::cuda
