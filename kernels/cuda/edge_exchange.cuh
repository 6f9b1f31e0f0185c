// Where in shared memory each warp leaves the rows that its neighbours read.
#pragma once

#include "kernels/cuda/shared_budget.hpp"
#include "kernels/cuda/thread_layout.hpp"

namespace stencilsim::cuda {

template <class Rule, int V>
class EdgeExchange {
  static constexpr Features with = Rule::variants[V].features;

  /// The rows per warp of all fields before one, in pass P.
  template <int P>
  static constexpr int rows_in_pass_before(int field) {
    int rows = 0;
    for (int f = 0; f < field && PassWith<PassOf<Rule, P>, with>::runs; ++f)
      rows += Rule::fields[f].used_with(with) ? PassOf<Rule, P>::rows_read(f) : 0;
    return rows;
  }

 public:
  using Word = typename ThreadLayout<Rule, V>::Word;

  template <int P>
  static constexpr int rows_of = rows_in_pass_before<P>(field_count<Rule>);

 private:
  template <int Passes>
  static constexpr EdgeRows totals = [] {
    EdgeRows found;
    for_constants<Passes>([&]<int P>() { found.add_pass(rows_of<P>); });
    return found;
  }();

 public:
  static constexpr bool shares_rows = totals<pass_count<Rule>>.are_shared(sizeof(Word));
  static constexpr int rows = totals<pass_count<Rule>>.rows(sizeof(Word));
  static constexpr int bytes = totals<pass_count<Rule>>.bytes(sizeof(Word));
  static_assert(bytes <= max_shared_bytes, "a pass reads more rows of other warps than shared memory holds");

  /// A warp's top rows, for the warp to its north, followed by its bottom rows.
  template <int P, int F>
  static constexpr int first_row = (shares_rows ? 0 : totals<P>.of_all_passes) + rows_in_pass_before<P>(F);
};

template <class Rule, int... V>
constexpr int most_edge_bytes(std::integer_sequence<int, V...> /*variants*/) {
  return std::max({EdgeExchange<Rule, V>::bytes...});
}

template <class Rule>
inline constexpr int edge_bytes =
    most_edge_bytes<Rule>(std::make_integer_sequence<int, variant_count<Rule>>{});

}  // namespace stencilsim::cuda
