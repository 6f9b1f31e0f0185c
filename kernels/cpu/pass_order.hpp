// A sweep works in place, from north to south and from east to west. This works out from a rule's reads and
// writes how far its passes have to trail each other, and which can share a loop.
#pragma once

#include "kernels/core/rule.hpp"

namespace stencilsim::cpu {

/// The rows by which one pass has to trail another: it waits for the rows that it reads, and must not
/// overwrite one that the other still needs.
template <class Earlier, int... Written, class... Reads>
constexpr int rows_behind(Pass<Writes<Written...>, Reads...> /*later*/) {
  return std::max({0, (Earlier::template writes<Reads::field> ? -Reads::dy : 0)...,
                   Earlier::template rows_north<Written>...});
}

template <int PassCount>
struct Lags {
  /// Behind the first pass of the same step.
  std::array<int, PassCount> of_pass{};
  /// Behind the step before.
  int of_step = 0;
};

template <class Rule>
inline constexpr auto lags = []<class... Passes>(std::tuple<Passes...> /*passes*/) {
  constexpr int count = sizeof...(Passes);
  const auto behind = []<class Earlier>(Earlier /*pass*/) {
    return std::array{rows_behind<Earlier>(Passes{})...};
  };
  std::array<std::array<int, count>, count> distance{behind(Passes{})...};
  // Nodes run just before the next pass, and take an edge from the row to their south.
  for_constants<count - 1>([&]<int P>() {
    if constexpr (has_nodes_after<Rule, P>) distance[P][P + 1] = std::max(distance[P][P + 1], 1);
  });
  Lags<count> found;
  auto& lag = found.of_pass;
  for (int later = 0; later < count; ++later) {
    for (int earlier = 0; earlier < later; ++earlier)
      lag[later] = std::max(lag[later], lag[earlier] + distance[earlier][later]);
  }
  for (int later = 0; later < count; ++later) {
    for (int earlier = 0; earlier < count; ++earlier)
      found.of_step = std::max(found.of_step, lag[earlier] + distance[earlier][later] - lag[later]);
  }
  return found;
}(typename Rule::Passes{});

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
  return ((!Other::template writes<Reads::field> || (Reads::dx <= 0 && Reads::dy <= 0)) && ...);
}

template <class Written, class... Reads>
constexpr bool looks_only_east_and_north(Pass<Written, Reads...> /*pass*/) {
  return (((Reads::dx == 1 && Reads::dy == 0) || (Reads::dx == 0 && Reads::dy == 1)) && ...);
}

/// Whether a pass reads from its neighbours any of the other's results, in cells with these features.
template <class Rule, class Other, Features With, class Written, class... Reads>
constexpr bool reads_results_of(Pass<Written, Reads...> /*pass*/) {
  return ((Other::template writes<Reads::field> && FieldOf<Rule, Reads::field, With>::used) || ...);
}

template <class Rule, class Pass>
inline constexpr bool is_one_loop = !IsKeyed<Pass> && !CallsFormulas<Pass> && !is_per_layer<Rule, Pass>;

/// Whether cells with these features can put off pass P, and run it together with the last pass. On a Yee
/// grid they can: one pass looks only south-west, where the sweep has yet to come, and the other north-east.
template <class Rule, Features With, int P>
constexpr bool fuses_with_last() {
  using Earlier = PassOf<Rule, P>;
  using Last = LastPass<Rule>;
  bool can = is_one_loop<Rule, Earlier> && is_one_loop<Rule, Last> && PassWith<Last, With>::runs &&
             looks_south_west_for<Last>(Earlier{}) && looks_only_east_and_north(Last{});
  // The next step may overwrite the rows to the north of a pass that has been put off.
  can = can && (Earlier::reach.north == 0 || lags<Rule>.of_pass[P] == lags<Rule>.of_pass.back());
  // No other pass may notice the delay, not even in a cell nearby that has more features.
  for_constants<pass_count<Rule> - 1>([&]<int Q>() {
    using Other = PassOf<Rule, Q>;
    can = can && !reads_results_of<Rule, Earlier, With>(Other{}) &&
          (Q < P || !reads_results_of<Rule, Other, Rule::variants.back().features>(Earlier{}));
    if constexpr (Q >= P && has_nodes_after<Rule, Q>)
      can = can && !FieldOf<Rule, Rule::Nodes::taken[0], With>::used;
  });
  return can;
}

/// The pass that runs together with the last one in cells with these features; -1 if there is none.
template <class Rule, Features With>
inline constexpr int fused_pass = [] {
  constexpr int earlier = pass_before<Rule, With, pass_count<Rule> - 1>();
  if constexpr (earlier >= 0) return fuses_with_last<Rule, With, earlier>() ? earlier : -1;
  return -1;
}();

}  // namespace stencilsim::cpu
