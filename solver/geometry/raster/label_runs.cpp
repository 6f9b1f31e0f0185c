#include "solver/geometry/raster/label_runs.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

namespace stencilsim {

void add_piece(LinePiece piece, const Axis& axis, bool wraps, std::vector<LinePiece>& pieces) {
  const double period = axis.cells;
  const auto add = [&](double low, double high) { pieces.push_back({{low, high}, piece.rank, piece.label}); };
  if (!axis.periodic) return pieces.push_back(piece);
  if (!wraps) {
    // The cell of node 0 begins at the far end, also for a shape that does not wrap.
    add(std::max(piece.x.low, 0.0), piece.x.high);
    return add(piece.x.low - period, std::min(piece.x.high - period, 0.0));
  }
  if (piece.x.high - piece.x.low >= period) piece.x = {0, period};
  const double home = -std::floor(piece.x.low / period) * period;
  for (const double shift : {home - 2 * period, home - period, home}) {
    if (piece.x.high + shift > -0.5) add(piece.x.low + shift, piece.x.high + shift);
  }
}

std::vector<LabelRun> visible_runs(std::vector<LinePiece>& pieces, Label background, Interval span) {
  // Shorter runs are merged into the run before: rounding leaves such gaps between shapes that abut.
  constexpr double sliver = 1e-9;
  std::ranges::sort(pieces, {}, [](const LinePiece& piece) { return piece.x.low; });
  const auto lies_under = [](const LinePiece* a, const LinePiece* b) { return a->rank < b->rank; };
  std::priority_queue<const LinePiece*, std::vector<const LinePiece*>, decltype(lies_under)> open(lies_under);
  std::vector<LabelRun> runs;
  auto next = pieces.begin();
  for (double x = span.low; x < span.high;) {
    for (; next != pieces.end() && next->x.low <= x; ++next) open.push(&*next);
    while (!open.empty() && open.top()->x.high <= x) open.pop();
    const Label label = open.empty() ? background : open.top()->label;
    const double end = std::min({span.high, next == pieces.end() ? span.high : next->x.low,
                                 open.empty() ? span.high : open.top()->x.high});
    if (!runs.empty() && (runs.back().label == label || end - x < sliver)) {
      runs.back().end = end;
    } else {
      runs.push_back({end, label});
    }
    x = end;
  }
  return runs;
}

}  // namespace stencilsim
