// The loop that runs two passes over a patch of a tile at once, so that each field is loaded and stored once.
#pragma once

#include <bit>
#include <cstring>

#include "kernels/cpu/ring_cursor.hpp"

namespace stencilsim::cpu {

/// Takes `Count` rows from east to west, a vector at a time: see fuses_with_last().
template <class Rule, class First, class Second, Features With, int Count, int Lanes>
class FusedRows {
 public:
  STENCILSIM_IN_LOOP FusedRows(const Rule& rule, const TileView& tile, int end, int y)
      : rule_(rule), cursor_(tile, end, y) {
    for_handed([&]<int R, int F>() STENCILSIM_IN_LOOP {
      std::memcpy(&last_[R][F], &cursor_.template at<R>(0).template get<F, 0, 0>(), sizeof(Vector));
    });
  }

  STENCILSIM_IN_LOOP void run(int columns) {
    cursor_.westward(columns, [&]() STENCILSIM_IN_LOOP {
#pragma GCC unroll 2
      for (int column = Cursor::line - Lanes; column >= 0; column -= Lanes) update(column);
    });
  }

 private:
  using Real = typename Rule::Real;
  using Vector [[gnu::vector_size(Lanes * sizeof(Real))]] = Real;
  using Cursor = RingCursor<Rule, std::max(First::reach.south, Second::reach.south), Count,
                            std::max(First::reach.north, Second::reach.north)>;

  /// Whether the second pass reads this result of the first from the next cell to the east.
  template <int F>
  static constexpr bool is_handed_west =
      First::template writes<F> && Second::template index_of<At<F, 1, 0>> < Second::read_count;
  template <int F>
  static constexpr bool is_handed =
      is_handed_west<F> || (First::template writes<F> && Second::template rows_north<F> > 0);

  /// The cells between the two passes. The compiler keeps them in registers.
  struct Between {
    Real own[Count][field_count<Rule>][Lanes];
    Real to_east[Count][field_count<Rule>][Lanes];
  };

  template <int R>
  struct SecondPlace : Cursor::template Place<R> {
    const Between& between;
    int lane;

    template <int F, int Dx, int Dy>
    [[nodiscard]] STENCILSIM_IN_LOOP Real get() const {
      if constexpr (is_handed<F> && Dx == 0 && R + Dy < Count) {
        return between.own[R + Dy][F][lane];
      } else if constexpr (is_handed_west<F> && Dx == 1 && Dy == 0) {
        return between.to_east[R][F][lane];
      } else {
        return Cursor::template Place<R>::template get<F, Dx, Dy>();
      }
    }
  };

  template <class Visit>
  STENCILSIM_IN_LOOP static void for_handed(const Visit& visit) {
    for_constants<Count * field_count<Rule>>([&]<int I>() STENCILSIM_IN_LOOP {
      if constexpr (is_handed_west<I / Count>) visit.template operator()<I % Count, I / Count>();
    });
  }

  template <int... I>
  STENCILSIM_IN_LOOP void shift(Between& between, std::integer_sequence<int, I...> /*lanes*/) {
    for_handed([&]<int R, int F>() STENCILSIM_IN_LOOP {
      const Vector east = last_[R][F];
      std::memcpy(&last_[R][F], between.own[R][F], sizeof(Vector));
      const Vector shifted = __builtin_shufflevector(last_[R][F], east, (I + 1)...);
      std::memcpy(between.to_east[R][F], &shifted, sizeof(Vector));
    });
  }

  STENCILSIM_IN_LOOP void update(int column) {
    Between between;
    for_lanes<Lanes>([&](int i) STENCILSIM_IN_LOOP { run_first(between, column, i); });
    shift(between, std::make_integer_sequence<int, Lanes>{});
    for_lanes<Lanes>([&](int i) STENCILSIM_IN_LOOP { run_second(between, column, i); });
  }

  template <int R = 0>
  STENCILSIM_IN_LOOP void run_first(Between& between, int column, int lane) const {
    const auto place = cursor_.template at<R>(column + lane);
    Cell<Rule, First, PassWith<First, With>::features> cell{place.where(), {}, {}, {}, {}};
    work_out_cell(rule_, place, cell);
    if constexpr (R + 1 < Count) run_first<R + 1>(between, column, lane);
    for_constants<field_count<Rule>>([&]<int F>() STENCILSIM_IN_LOOP {
      if constexpr (is_handed<F>) {
        between.own[R][F][lane] = cell[F];
      } else if constexpr (First::template writes<F> &&
                           FieldOf<Rule, F, PassWith<First, With>::features>::used) {
        place.template set<F>(cell[F]);
      }
    });
  }

  template <int R = 0>
  STENCILSIM_IN_LOOP void run_second(const Between& between, int column, int lane) const {
    const SecondPlace<R> place{cursor_.template at<R>(column + lane), between, lane};
    Cell<Rule, Second, PassWith<Second, With>::features> cell{place.where(), {}, {}, {}, {}};
    work_out_cell(rule_, place, cell);
    if constexpr (R + 1 < Count) run_second<R + 1>(between, column, lane);
    for_constants<field_count<Rule>>([&]<int F>() STENCILSIM_IN_LOOP {
      if constexpr (is_handed<F>) place.template set<F>(cell[F]);
    });
    write_cell(place, cell);
  }

  const Rule& rule_;
  Cursor cursor_;
  /// What is handed west, of the last vector. A load across two that have just been stored would stall.
  Vector last_[Count][field_count<Rule>];
};

template <class Rule, class First, class Second, Features With>
struct TwoPassLoop {
  template <int VectorBytes>
  STENCILSIM_IN_LOOP static void run(const TileView& tile, Rows rows, int begin, int end) {
    constexpr int lanes = VectorBytes / sizeof(typename Rule::Real);
    // The compiler knows that no store changes a copy.
    const Rule rule = *static_cast<const Rule*>(tile.rule);
    int y = rows.end();
    if constexpr (std::popcount(With) <= 2) {
      for (; y - 2 >= rows.first; y -= 2)
        FusedRows<Rule, First, Second, With, 2, lanes>(rule, tile, end, y - 2).run(end - begin);
    }
    for (; y > rows.first; --y)
      FusedRows<Rule, First, Second, With, 1, lanes>(rule, tile, end, y - 1).run(end - begin);
  }
};

}  // namespace stencilsim::cpu
