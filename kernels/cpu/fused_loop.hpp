// The loop that runs two passes over a patch of a tile at once, so that each field is loaded and stored once.
// It goes from north to south and from east to west, as fuses_with_last() requires.
#pragma once

#include <cstring>

#include "kernels/cpu/ring_cursor.hpp"

namespace stencilsim::cpu {

/// Which fields go from the first pass to the second in registers.
template <class Rule, class First, class Second, Features With>
struct Handover {
  static constexpr bool is_result(int f) {
    return First::writes(f) && Rule::fields[f].used_with(PassWith<First, With>::features);
  }
  /// The second pass reads these from its neighbours. A load across two vectors that have just been stored
  /// would stall.
  static constexpr bool is_handed_result(int f) { return is_result(f) && Second::reads(f); }

  /// The first pass may run a vector ahead, even beyond the patch, if it stores nothing. The second then need
  /// not wait for it. Only plain cells leave enough registers for that.
  static constexpr bool runs_ahead() {
    for (int f = 0; f < field_count<Rule>; ++f) {
      if (is_result(f) != is_handed_result(f)) return false;
    }
    return With == 0;
  }
  /// The first pass then also loads what the second changes, and both use that.
  static constexpr bool is_handed_input(int f) {
    return !is_result(f) && Second::writes(f) && Rule::fields[f].used_with(With) && runs_ahead();
  }

  static constexpr bool is_handed(int f) { return is_handed_result(f) || is_handed_input(f); }
};

/// Takes `Count` rows through both passes, a vector of `Lanes` cells at a time.
template <class Rule, class First, class Second, Features With, int Count, int Lanes>
class FusedRows {
 public:
  STENCILSIM_IN_LOOP FusedRows(const Rule& rule, const TileView& tile, int end, int y)
      : rule_(rule), cursor_(tile, end, y) {}

  STENCILSIM_IN_LOOP void run(int columns) {
    for_handed([&]<int R, int F>() STENCILSIM_IN_LOOP { copy(&in_ring<R, F>(0), &east_[R][F]); });
    if constexpr (runs_ahead) run_first(-Lanes, ahead_);
    cursor_.westward(columns, [&]() STENCILSIM_IN_LOOP {
#pragma GCC unroll 2
      for (int column = Cursor::line - Lanes; column >= 0; column -= Lanes) run_both(column);
    });
  }

 private:
  using Real = typename Rule::Real;
  using Plan = Handover<Rule, First, Second, With>;
  static constexpr bool runs_ahead = Plan::runs_ahead();
  using Cursor = RingCursor<Rule, std::max(First::reach.south, Second::reach.south), Count,
                            std::max(First::reach.north, Second::reach.north)>;
  using Vector [[gnu::vector_size(Lanes * sizeof(Real))]] = Real;
  // What is handed over, as registers and as the loops over lanes see it. The compiler drops the copies.
  using Vectors = Vector[Count][field_count<Rule>];
  using Values = Real[Count][field_count<Rule>][Lanes];

  /// A cell in row R, as one of the passes sees it.
  template <int R, bool IsSecond>
  struct Place : Cursor::template Place<R> {
    const Values& own;
    /// For the second pass, the values one cell further east.
    const Values& to_east;
    int lane;

    template <int F, int Dx, int Dy>
    [[nodiscard]] STENCILSIM_INLINE Real get() const {
      constexpr bool is_at_hand =
          (IsSecond && Plan::is_handed_result(F)) || (Plan::is_handed_input(F) && Dx == 0);
      if constexpr (is_at_hand && R + Dy >= 0 && R + Dy < Count) {
        return (Dx == 0 ? own : to_east)[R + Dy][F][lane];
      } else {
        return Cursor::template Place<R>::template get<F, Dx, Dy>();
      }
    }
  };

  STENCILSIM_IN_LOOP void run_both(int column) {
    Vectors found;
    run_first(runs_ahead ? column - Lanes : column, found);
    Values own;
    Values to_east;
    for_handed([&]<int R, int F>() STENCILSIM_IN_LOOP {
      const Vector here = runs_ahead ? ahead_[R][F] : found[R][F];
      copy(&here, own[R][F]);
      shift(here, east_[R][F], to_east[R][F], std::make_integer_sequence<int, Lanes>{});
      east_[R][F] = here;
      ahead_[R][F] = found[R][F];
    });
    for_lanes<Lanes>([&](int lane) STENCILSIM_IN_LOOP { run_second_at(column, lane, own, to_east); });
  }

  STENCILSIM_IN_LOOP void run_first(int column, Vectors& handed) const {
    Values values;
    for_handed([&]<int R, int F>() STENCILSIM_IN_LOOP {
      if constexpr (Plan::is_handed_input(F)) copy(&in_ring<R, F>(column), values[R][F]);
    });
    for_lanes<Lanes>([&](int lane) STENCILSIM_IN_LOOP { run_first_at(column, lane, values); });
    for_handed([&]<int R, int F>() STENCILSIM_IN_LOOP { copy(values[R][F], &handed[R][F]); });
  }

  // These two read all rows before they write any, since the compiler has to load again after a store.
  template <int R = 0>
  STENCILSIM_IN_LOOP void run_first_at(int column, int lane, Values& own) const {
    const Place<R, false> place{cursor_.template at<R>(column + lane), own, own, lane};
    Cell<Rule, First, PassWith<First, With>::features> cell{place.where(), {}, {}, {}, {}};
    work_out_cell(rule_, place, cell);
    if constexpr (R + 1 < Count) run_first_at<R + 1>(column, lane, own);
    const auto is_result = [](int f) { return Plan::is_result(f); };
    for_constants<field_count<Rule>>(is_result, [&]<int F>() STENCILSIM_IN_LOOP {
      if constexpr (Plan::is_handed_result(F)) {
        own[R][F][lane] = cell[F];
      } else {
        place.template set<F>(cell[F]);
      }
    });
  }

  template <int R = 0>
  STENCILSIM_IN_LOOP void run_second_at(int column, int lane, const Values& own,
                                        const Values& to_east) const {
    const Place<R, true> place{cursor_.template at<R>(column + lane), own, to_east, lane};
    Cell<Rule, Second, PassWith<Second, With>::features> cell{place.where(), {}, {}, {}, {}};
    work_out_cell(rule_, place, cell);
    if constexpr (R + 1 < Count) run_second_at<R + 1>(column, lane, own, to_east);
    const auto is_handed = [](int f) { return Plan::is_handed_result(f); };
    for_constants<field_count<Rule>>(
        is_handed, [&]<int F>() STENCILSIM_IN_LOOP { place.template set<F>(own[R][F][lane]); });
    write_cell(place, cell);
  }

  template <class Visit>
  STENCILSIM_IN_LOOP static void for_handed(const Visit& visit) {
    for_constants<Count * field_count<Rule>>(
        [](int i) { return Plan::is_handed(i / Count); },
        [&]<int I>() STENCILSIM_IN_LOOP { visit.template operator()<I % Count, I / Count>(); });
  }

  template <int R, int F>
  [[nodiscard]] STENCILSIM_IN_LOOP const Real& in_ring(int column) const {
    return cursor_.template at<R>(column).template get<F, 0, 0>();
  }

  /// It goes through a register, since g++ would move memory to memory in halves.
  STENCILSIM_IN_LOOP static void copy(const void* from, void* to) {
    Vector vector;
    std::memcpy(&vector, from, sizeof vector);
    std::memcpy(to, &vector, sizeof vector);
  }

  template <int... Lane>
  STENCILSIM_IN_LOOP static void shift(const Vector& own, const Vector& east, Real* to_east,
                                       std::integer_sequence<int, Lane...> /*lanes*/) {
    const Vector shifted{(Lane + 1 < Lanes ? own[(Lane + 1) % Lanes] : east[0])...};
    copy(&shifted, to_east);
  }

  const Rule& rule_;
  Cursor cursor_;
  /// What the first pass has handed over for the vector to the east, and for the next one if it runs ahead.
  Vectors east_;
  Vectors ahead_;
};

template <class Rule, class First, class Second, Features With>
struct TwoPassLoop {
  template <int VectorBytes>
  STENCILSIM_IN_LOOP static void run(const TileView& tile, Rows rows, int begin, int end) {
    constexpr int lanes = VectorBytes / sizeof(typename Rule::Real);
    const Rule rule = *static_cast<const Rule*>(tile.rule);
    int y = rows.end();
    if constexpr (has_registers_for_pairs(With)) {
      for (; y - 2 >= rows.first; y -= 2)
        FusedRows<Rule, First, Second, With, 2, lanes>(rule, tile, end, y - 2).run(end - begin);
    }
    for (; y > rows.first; --y)
      FusedRows<Rule, First, Second, With, 1, lanes>(rule, tile, end, y - 1).run(end - begin);
  }
};

}  // namespace stencilsim::cpu
