#include "solver/fdtd/space/bloch_layout.hpp"

namespace stencilsim::fdtd {

BlochLayout::BlochLayout(const YeeGrid& grid)
    : bloch_(grid.bloch), axes_{BlochAxis{grid.points().width}, BlochAxis{grid.points().height}} {
  // An engine loads four cells at once, except across a seam that splits them.
  if (!grid.mesh.x().periodic) axes_[0].padding = round_up(axes_[0].points, 4) - axes_[0].points;
  if (!bloch_.is_complex()) return;
  // Along x the engine's own wrapping would lead from the real part into the imaginary part.
  const std::array has_margin{grid.mesh.x().periodic, bloch_.wave_vector[1] != 0};
  // Wide margins allow deep launches, but would be most of a small cell.
  constexpr int small_cell = 128;
  const auto is_small = [&](int a) { return has_margin[a] && axes_[a].points < small_cell; };
  const int steps_to_spoil = is_small(0) || is_small(1) ? 8 : 16;
  for (int a = 0; a < 2; ++a) axes_[a].margin = has_margin[a] ? steps_to_spoil + 1 : 0;
  // Most of a thin strip's work lies in its margins, so it uses only their inner half.
  const bool is_thin = axes_[1].points < axes_[1].margin;
  refill_interval_ = is_thin ? steps_to_spoil / 2 : steps_to_spoil;
  axes_[0].parts = 2;
}

Slab BlochLayout::slab_for(const Team& team) const {
  // Across the engine's seam, a margin's source lies two margins away. With that much more in the halo, each
  // rank can refill by itself all that the next steps read.
  return Slab::part_of(y().size(), team.rank(), team.size(), usual_halo + 2 * y().margin);
}

TurnedCopies BlochLayout::copies(const Slab& slab) const {
  TurnedCopies copies{refill_interval_, x().pitch(), {}};
  for (int row = 0; row < slab.stored().count && refill_interval_ > 0; ++row) {
    const int j = slab.grid_row(row);
    const std::vector<Slab::Copy> sources = slab.copies_of({y().stored(y().point(j)), 1});
    for (int i = 0, count = 0; i < x().span() && !sources.empty(); i += count) {
      count = std::min(x().points - x().point(i), x().span() - i);
      if (x().period(i) == 0 && y().period(j) == 0) continue;
      const std::complex<double> turn = bloch_.phase({x().period(i), y().period(j)});
      copies.runs.push_back(
          {i, row, x().stored(x().point(i)), sources.front().stored_row, count, turn.real(), turn.imag()});
    }
  }
  return copies;
}

std::vector<WeightedPoint> BlochLayout::spread(const YeePoint& point, std::complex<double> change) const {
  if (count() == 1) return {{point.x, point.y, change.real()}};
  std::vector<WeightedPoint> cells;
  for (int j = y().stored(point.y) % y().points; j < y().span(); j += y().points) {
    for (int i = x().stored(point.x) % x().points; i < x().span(); i += x().points) {
      const std::complex<double> there =
          change * bloch_.phase({x().period(i) - point.periods[0], y().period(j) - point.periods[1]});
      cells.insert(cells.end(), {{i, j, there.real()}, {i + x().pitch(), j, there.imag()}});
    }
  }
  return cells;
}

}  // namespace stencilsim::fdtd
