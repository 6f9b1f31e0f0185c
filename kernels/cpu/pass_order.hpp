// What a rule's reads and writes allow a sweep that works in place, from north to south and from east to
// west.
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
  const std::array<std::array<int, count>, count> distance{behind(Passes{})...};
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

/// Whether all that a pass reads of the other's results lies to the north-east (1) or the south-west (-1).
template <class Other, int Toward, class Written, class... Reads>
constexpr bool reads_toward(Pass<Written, Reads...> /*pass*/) {
  return ((!Other::template writes<Reads::field> || (Reads::dx * Toward >= 0 && Reads::dy * Toward >= 0)) &&
          ...);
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
             reads_toward<Last, -1>(Earlier{}) && reads_toward<Earlier, 1>(Last{}) && Last::reach.east <= 1;
  // The next step may overwrite the rows to the north of a pass that has been put off.
  can = can && (Earlier::reach.north == 0 || lags<Rule>.of_pass[P] == lags<Rule>.of_pass.back());
  // Cells nearby may have features with which the passes between do run, or nodes.
  for_constants<pass_count<Rule> - 1, P>([&]<int Q>() {
    using Between = PassOf<Rule, Q>;
    can = can && !reads_results_of<Rule, Earlier, With>(Between{}) &&
          !reads_results_of<Rule, Between, Rule::variants.back().features>(Earlier{});
    if constexpr (has_nodes_after<Rule, Q>) can = can && !FieldOf<Rule, Rule::Nodes::taken[0], With>::used;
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
