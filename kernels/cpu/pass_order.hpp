// A sweep works in place, from north to south and from east to west. This works out from a rule's reads and
// writes how far its passes have to trail each other, and which can share a loop.
#pragma once

#include "kernels/core/rule.hpp"

namespace stencilsim::cpu {

/// The rows by which one pass has to trail another: it waits for the rows that it reads, and must not
/// overwrite one that the other still needs.
template <class Earlier, int... Written, class... Reads>
constexpr int rows_behind(Pass<Writes<Written...>, Reads...> /*later*/) {
  return std::max({0, (Earlier::writes(Reads::field) ? -Reads::dy : 0)..., Earlier::rows_north(Written)...});
}

/// The same for each of a rule's passes. Nodes run just before the next pass, and take an edge from the row
/// to their south.
template <class Rule, int Earlier, int... P>
constexpr std::array<int, sizeof...(P)> rows_behind_pass() {
  return {std::max(rows_behind<PassOf<Rule, Earlier>>(PassOf<Rule, P>{}),
                   has_nodes_after<Rule, Earlier> && P == Earlier + 1 ? 1 : 0)...};
}

template <int PassCount>
struct Lags {
  /// Behind the first pass of the same step.
  std::array<int, PassCount> of_pass{};
  /// Behind the step before.
  int of_step = 0;
};

/// Sets each pass's lag behind the first, from distance(earlier, later). Returns the lag of a step.
template <class PassLags, class Distance>
constexpr int solve_lags(PassLags& lag, const Distance& distance) {
  const auto count = static_cast<int>(lag.size());
  for (int later = 0; later < count; ++later) {
    for (int earlier = 0; earlier < later; ++earlier)
      lag[later] = std::max(lag[later], lag[earlier] + distance(earlier, later));
  }
  int of_step = 0;
  for (int later = 0; later < count; ++later) {
    for (int earlier = 0; earlier < count; ++earlier)
      of_step = std::max(of_step, lag[earlier] + distance(earlier, later) - lag[later]);
  }
  return of_step;
}

template <class Rule, int... P>
constexpr Lags<sizeof...(P)> find_lags(std::integer_sequence<int, P...> /*passes*/) {
  constexpr int count = sizeof...(P);
  const std::array<std::array<int, count>, count> distance{rows_behind_pass<Rule, P, P...>()...};
  Lags<count> found;
  found.of_step = solve_lags(found.of_pass, [&](int earlier, int later) { return distance[earlier][later]; });
  return found;
}

template <class Rule>
inline constexpr auto lags = find_lags<Rule>(std::make_integer_sequence<int, pass_count<Rule>>{});

template <class Rule>
using LastPass = PassOf<Rule, pass_count<Rule> - 1>;

/// The latest pass before P that does anything with these features; -1 if there is none.
template <class Rule, Features With, int P>
constexpr int pass_before() {
  if constexpr (P == 0) {
    return -1;
  } else {
    return PassWith<PassOf<Rule, P - 1>, With>::runs ? P - 1 : pass_before<Rule, With, P - 1>();
  }
}

/// Whether all that a pass reads of the other's results lies to the south-west.
template <class Other, class Written, class... Reads>
constexpr bool looks_south_west_for(Pass<Written, Reads...> /*pass*/) {
  return ((!Other::writes(Reads::field) || (Reads::dx <= 0 && Reads::dy <= 0)) && ...);
}

template <class Written, class... Reads>
constexpr bool looks_only_east_and_north(Pass<Written, Reads...> /*pass*/) {
  return (((Reads::dx == 1 && Reads::dy == 0) || (Reads::dx == 0 && Reads::dy == 1)) && ...);
}

/// Whether a pass reads from its neighbours any of the other's results, in cells with these features.
template <class Rule, class Other, Features With, class Written, class... Reads>
constexpr bool reads_results_of(Pass<Written, Reads...> /*pass*/) {
  return ((Other::writes(Reads::field) && FieldOf<Rule, Reads::field, With>::used) || ...);
}

template <class Rule, class Pass>
inline constexpr bool is_one_loop = !IsKeyed<Pass> && !is_per_layer<Rule, Pass>;

/// Whether pass Q, or the nodes after it, would notice that cells with these features put off pass P. It may
/// run in cells nearby that have more features.
template <class Rule, Features With, int P, int Q>
constexpr bool notices_delay() {
  if constexpr (Q >= P && has_nodes_after<Rule, Q>) {
    if (Rule::fields[Rule::Nodes::taken[0]].used_with(With)) return true;
  }
  return reads_results_of<Rule, PassOf<Rule, P>, With>(PassOf<Rule, Q>{}) ||
         (Q > P &&
          reads_results_of<Rule, PassOf<Rule, Q>, Rule::variants.back().features>(PassOf<Rule, P>{}));
}

/// Whether cells with these features can put off pass P, and run it together with the last pass. On a Yee
/// grid they can: one pass looks only south-west, where the sweep has yet to come, and the other north-east.
template <class Rule, Features With, int P, int... Q>
constexpr bool fuses_with_last(std::integer_sequence<int, Q...> /*passes before the last*/) {
  using Earlier = PassOf<Rule, P>;
  using Last = LastPass<Rule>;
  // The next step may overwrite the rows to the north of a pass that has been put off.
  const bool keeps_its_inputs =
      Earlier::reach.north == 0 || lags<Rule>.of_pass[P] == lags<Rule>.of_pass.back();
  return is_one_loop<Rule, Earlier> && is_one_loop<Rule, Last> && PassWith<Last, With>::runs &&
         looks_south_west_for<Last>(Earlier{}) && looks_only_east_and_north(Last{}) && keeps_its_inputs &&
         !(notices_delay<Rule, With, P, Q>() || ...);
}

/// The pass that runs together with the last one in cells with these features; -1 if there is none.
template <class Rule, Features With>
constexpr int fused_pass() {
  constexpr int last = pass_count<Rule> - 1;
  if constexpr (constexpr int earlier = pass_before<Rule, With, last>(); earlier >= 0) {
    if (fuses_with_last<Rule, With, earlier>(std::make_integer_sequence<int, last>{})) return earlier;
  }
  return -1;
}

}  // namespace stencilsim::cpu
