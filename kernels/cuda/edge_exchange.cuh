// Where in shared memory each warp leaves the rows that its neighbours read.
#pragma once

#include "kernels/cuda/thread_layout.hpp"

namespace stencilsim::cuda {

/// The most shared memory that edges may take. It leaves room for the rest of a block's fixed needs.
inline constexpr int max_edge_bytes = max_shared_bytes - (6 << 10);

template <class Rule, int V>
class EdgeExchange {
  static constexpr Features with = Rule::variants[V].features;

  /// The rows per warp of all fields before field F of pass P.
  template <int P, int F>
  static constexpr int rows_in_pass_before() {
    int rows = 0;
    for_constants<F>([&]<int Earlier>() {
      using Pass = PassOf<Rule, P>;
      if (PassWith<Pass, with>::runs && FieldOf<Rule, Earlier, with>::used) {
        rows += Pass::template rows_south<Earlier> + Pass::template rows_north<Earlier>;
      }
    });
    return rows;
  }

 public:
  using Word = typename ThreadLayout<Rule, V>::Word;
  /// Threads at the tile's border read these in place of a neighbour's. All addresses are then one register
  /// and a constant.
  static constexpr int guard_words = warp_lanes + 8;
  static constexpr int row_words = guard_words + block_warps * warp_lanes;

  template <int P>
  static constexpr int rows_of = rows_in_pass_before<P, field_count<Rule>>();

 private:
  struct Totals {
    int sum = 0;
    int largest = 0;
  };
  template <int Passes>
  static constexpr Totals totals = [] {
    Totals found;
    for_constants<Passes>(
        [&]<int P>() { found = {found.sum + rows_of<P>, std::max(found.largest, rows_of<P>)}; });
    return found;
  }();
  static constexpr Totals all = totals<pass_count<Rule>>;

 public:
  /// With rows of its own for each of several passes, the others' barriers protect a pass's readers. If there
  /// is no other, or no room, all share the same rows and pay a second barrier.
  static constexpr bool shares_rows =
      all.sum == all.largest || all.sum * row_words * sizeof(Word) > max_edge_bytes;
  static constexpr int bytes =
      ((shares_rows ? all.largest : all.sum) * row_words + guard_words) * static_cast<int>(sizeof(Word));
  static_assert(bytes <= max_shared_bytes, "a pass reads more rows of other warps than shared memory holds");

  /// A warp's top rows, for the warp to its north, followed by its bottom rows.
  template <int P, int F>
  static constexpr int first_row = (shares_rows ? 0 : totals<P>.sum) + rows_in_pass_before<P, F>();
};

template <class Rule, int... V>
constexpr int most_edge_bytes(std::integer_sequence<int, V...> /*variants*/) {
  return std::max({EdgeExchange<Rule, V>::bytes...});
}

template <class Rule>
inline constexpr int edge_bytes =
    most_edge_bytes<Rule>(std::make_integer_sequence<int, variant_count<Rule>>{});

}  // namespace stencilsim::cuda
