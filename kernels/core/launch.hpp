// What an engine tells a rule's kernel, as plain data that is the same for every rule.
#pragma once

#include <bit>

#include "kernels/core/fault.hpp"
#include "kernels/core/layout.hpp"
#include "kernels/core/rule.hpp"
#include "kernels/core/sites.hpp"

namespace stencilsim {

/// Where one field is read and written. Rounds write the two copies of a state in turn.
struct FieldArrays {
  /// What is read in the even rounds, the odd rounds, and the first round.
  const void* sources[3];
  /// What is written in the even rounds and the odd rounds.
  void* targets[2];

  [[nodiscard]] STENCILSIM_INLINE const void* source(int round) const {
    return sources[(round & 1) + 2 * static_cast<int>(round == 0)];
  }
  [[nodiscard]] STENCILSIM_INLINE void* target(int round) const { return targets[round & 1]; }
};

/// The steps of one advance, cut into rounds of nearly equal length, and the grid that they act on.
struct Series {
  /// The stored rows, halo included.
  Extent extent;
  /// The layout of the fields that cover the grid, and then that of each feature's fields.
  Layout layouts[1 + max_features];
  SiteTables<void> tables;
  AreaTaps area_taps;
  Fault::Key* fault;
  int layers;
  /// The distance from one layer of a field to the next.
  std::int64_t layer_size;
  /// The row of the whole grid that is stored first.
  int first_row;
  /// The stored rows that are not halo.
  Rows own_rows;
  /// The stored rows that have to be right after the last step. An engine may leave others as they were.
  Rows wanted_rows;

  int start;
  int rounds;
  int steps_per_round;
  /// The first rounds take one step more.
  int longer_rounds;

  [[nodiscard]] STENCILSIM_INLINE int first_step(int round) const {
    return start + round * steps_per_round + (round < longer_rounds ? round : longer_rounds);
  }
  [[nodiscard]] STENCILSIM_INLINE int steps_of(int round) const {
    return first_step(round + 1) - first_step(round);
  }
  /// The rows on which the wanted ones depend after this round, if a step looks this far.
  [[nodiscard]] STENCILSIM_INLINE Rows rows_needed_after(int round, Margin reach) const {
    const Margin rim = (first_step(rounds) - first_step(round + 1)) * reach;
    const Rows needed{wanted_rows.first - rim.south, wanted_rows.count + rim.south + rim.north};
    return needed.first < 0 || needed.end() > extent.height ? Rows{0, extent.height} : needed;
  }
  /// A halo that has been used up holds rubbish, which is no fault.
  [[nodiscard]] STENCILSIM_INLINE Fault::Key fault_at(int step, int x, int y) const {
    return own_rows.contains(y) ? Fault{step, x, first_row + y}.key() : Fault::none;
  }
};

/// Which of Series::layouts a feature's fields have.
constexpr int layout_index(Features feature) { return std::bit_width(unsigned{storing(feature)}); }

/// A rule's typed view of a series and of its fields' arrays.
template <class Rule>
struct Launch {
  using Real = typename Rule::Real;

  const Rule& rule;
  const Series& series;
  const FieldArrays* arrays;

  template <int F>
  [[nodiscard]] STENCILSIM_INLINE const Real* in(int round) const {
    return static_cast<const Real*>(arrays[F].source(round));
  }
  template <int F>
  [[nodiscard]] STENCILSIM_INLINE Real* out(int round) const {
    return static_cast<Real*>(arrays[F].target(round));
  }
  template <int F>
  [[nodiscard]] STENCILSIM_INLINE std::int64_t index(int x, int y) const {
    if constexpr (FieldOf<Rule, F>::feature == 0) {
      return series.layouts[0].in_rows(x, y);
    } else {
      return series.layouts[layout_of<F>].in_blocks(x, y);
    }
  }
  /// Whether the cell at this index may be written: absent cells share one block.
  template <int F>
  [[nodiscard]] STENCILSIM_INLINE static bool is_stored(std::int64_t index) {
    return FieldOf<Rule, F>::feature == 0 || index >= block_cells;
  }

 private:
  template <int F>
  static constexpr int layout_of = layout_index(FieldOf<Rule, F>::feature);
};

}  // namespace stencilsim
