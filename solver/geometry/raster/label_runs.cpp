#include "solver/geometry/raster/label_runs.hpp"

#include <algorithm>
#include <queue>

namespace stencilsim {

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
