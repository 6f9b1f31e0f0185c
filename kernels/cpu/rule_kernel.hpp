// Compiles a rule's loops, and enters them in a TileKernel.
#pragma once

#include "kernels/core/instruction_set.hpp"
#include "kernels/cpu/fused_loop.hpp"
#include "kernels/cpu/keyed_loop.hpp"
#include "kernels/cpu/list_loops.hpp"
#include "kernels/cpu/pass_loop.hpp"
#include "kernels/cpu/pass_order.hpp"

namespace stencilsim::cpu {

template <class Job>
Loop loop_for(InstructionSet set) {
  return compiled_for<Job, const TileView&, Rows, int, int>(set);
}

/// The engine always takes the first variant that will do, so the others need no loops of their own.
template <class Rule, int V>
inline constexpr Features features_of = Rule::variants[first_covering<Rule, V>].features;

/// Variants that differ only in features on which the pass does not depend get the same loop.
template <class Rule, class Pass, Features With, bool IsRare = false>
Loop pass_loop([[maybe_unused]] InstructionSet set) {
  if constexpr (!PassWith<Pass, With>::runs) {
    return nullptr;
  } else if constexpr (IsKeyed<Pass>) {
    return loop_for<KeyedLoop<Rule, Pass>>(set);
  } else {
    return loop_for<PassLoop<Rule, Pass, PassWith<Pass, With>::features, IsRare>>(set);
  }
}

/// A pass that is fused runs by itself only around sites.
template <class Rule, int P, Features With>
inline constexpr bool is_fused =
    fused_pass<Rule, With>() >= 0 && (P == fused_pass<Rule, With>() || P == pass_count<Rule> - 1);

template <class Rule, Features With>
FusedLoop fused_loop([[maybe_unused]] InstructionSet set) {
  if constexpr (constexpr int earlier = fused_pass<Rule, With>(); earlier >= 0) {
    using First = PassOf<Rule, earlier>;
    using Second = LastPass<Rule>;
    constexpr Features features = PassWith<First, With>::features | PassWith<Second, With>::features;
    return {loop_for<TwoPassLoop<Rule, First, Second, features>>(set), earlier};
  } else {
    return {};
  }
}

template <class Rule, int P, int... V>
PassLoops loops_of_pass(InstructionSet set, std::integer_sequence<int, V...> /*variants*/) {
  using Pass = PassOf<Rule, P>;
  PassLoops loops{
      .lag = lags<Rule>.of_pass[P],
      .reach = Pass::reach,
      .of_variant = {pass_loop<Rule, Pass, features_of<Rule, V>, is_fused<Rule, P, features_of<Rule, V>>>(
          set)...},
      .sites_after = sites_after<Rule, P>};
  if constexpr (IsKeyed<Pass>)
    loops.find_key_runs = loop_for<FindKeyRuns<typename Rule::Real, Pass::key>>(set);
  if constexpr (has_nodes_after<Rule, P>) loops.nodes = loop_for<NodeLoop<Rule>>(set);
  return loops;
}

template <class Rule, int... P, int... V>
TileKernel kernel_of(InstructionSet set, std::integer_sequence<int, P...> /*passes*/,
                     std::integer_sequence<int, V...> variants) {
  TileKernel kernel{.passes = {loops_of_pass<Rule, P>(set, variants)...},
                    .step_lag = lags<Rule>.of_step,
                    .fused = {fused_loop<Rule, features_of<Rule, V>>(set)...},
                    .sites = run_sites<typename Rule::Real>};
  if constexpr (Prepares<Rule>)
    kernel.prepare = {pass_loop<Rule, typename Rule::Prepare, features_of<Rule, V>, true>(set)...};
  return kernel;
}

template <class Rule>
TileKernel kernel_of(InstructionSet set) {
  return kernel_of<Rule>(set, std::make_integer_sequence<int, pass_count<Rule>>{},
                         std::make_integer_sequence<int, variant_count<Rule>>{});
}

}  // namespace stencilsim::cpu
