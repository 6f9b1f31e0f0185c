// A beam search for the quickest way to cover an interval with pieces.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace stencilsim::cuda {

struct Piece {
  int start;
  int length;
  double time;
  /// Whatever else the caller has to know of it.
  int kind = 0;

  [[nodiscard]] int end() const { return start + length; }
};

struct Way {
  /// Infinite if there is none.
  double time = HUGE_VAL;
  std::vector<Piece> pieces = {};
};

/// pieces_at(start, offer) calls offer(piece) for each that can start there. The search follows `breadth`
/// ways at a time: those with the least time for the work_before(their end). With 1, it is greedy.
template <class PiecesAt, class WorkBefore>
Way quickest_way(int first, int end, int breadth, const PiecesAt& pieces_at, const WorkBefore& work_before) {
  struct Stop {
    Piece last;
    double time;
    /// An index into the stops that have been left.
    int before;
  };
  std::vector<Stop> left;
  std::vector<Stop> open{{{first, 0, 0}, 0, -1}};
  Stop best{{}, HUGE_VAL, -1};
  const auto beats = [](const Stop& one, const Stop& other) {
    return one.last.end() >= other.last.end() && one.time <= other.time;
  };
  const auto pace = [&](const Stop& stop) { return stop.time / work_before(stop.last.end()); };
  while (!open.empty()) {
    const auto nearest = std::ranges::min_element(open, {}, [](const Stop& stop) { return stop.last.end(); });
    const Stop here = left.emplace_back(*nearest);
    open.erase(nearest);
    pieces_at(here.last.end(), [&](const Piece& piece) {
      const Stop next{piece, here.time + piece.time, static_cast<int>(left.size()) - 1};
      if (next.time >= best.time) return;
      if (piece.end() >= end) {
        best = next;
      } else if (std::ranges::none_of(open, [&](const Stop& other) { return beats(other, next); })) {
        std::erase_if(open, [&](const Stop& other) { return beats(next, other); });
        open.push_back(next);
      }
    });
    while (std::ssize(open) > breadth) open.erase(std::ranges::max_element(open, {}, pace));
  }
  Way way{best.time};
  for (Stop stop = best; stop.before >= 0; stop = left[stop.before]) way.pieces.push_back(stop.last);
  std::ranges::reverse(way.pieces);
  return way;
}

}  // namespace stencilsim::cuda
