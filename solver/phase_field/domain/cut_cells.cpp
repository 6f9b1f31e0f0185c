#include "solver/phase_field/domain/cut_cells.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/core/parallel.hpp"
#include "solver/geometry/raster/slicer.hpp"

namespace stencilsim::phase_field {
namespace {

/// The part of one slice that lies within one cell.
struct Chord {
  double open_length = 0;
  bool is_open_at_west = false;
  bool is_open_at_east = false;
  int edges = -1;
};

Chord chord_of(const Slice& slice, int x) {
  Chord chord;
  auto run = std::ranges::upper_bound(slice.runs, x, {}, &LabelRun::end);
  chord.is_open_at_west = run->label != 0;
  for (double from = x; from < x + 1; from = run++->end, ++chord.edges) {
    chord.is_open_at_east = run->label != 0;
    if (chord.is_open_at_east) chord.open_length += std::min(run->end, x + 1.0) - from;
  }
  return chord;
}

/// Measures a cell's open shares, by the trapezoidal rule over the slices of its row.
CutCell measure_cell(const std::vector<Slice>& slices, int x) {
  CutCell cell{.x = x};
  auto& [west, east, south, north] = cell.open.faces;
  Chord below = chord_of(slices.front(), x);
  south = below.open_length;
  int edges_around = below.edges;
  for (std::size_t i = 1; i < slices.size(); ++i) {
    const Chord above = chord_of(slices[i], x);
    const double weight = (slices[i].y - slices[i - 1].y) / (slices.back().y - slices.front().y) / 2;
    cell.open.area += weight * (below.open_length + above.open_length);
    west += weight * (below.is_open_at_west + above.is_open_at_west);
    east += weight * (below.is_open_at_east + above.is_open_at_east);
    edges_around +=
        (below.is_open_at_west != above.is_open_at_west) + (below.is_open_at_east != above.is_open_at_east);
    below = above;
  }
  north = below.open_length;
  cell.is_open_in_one_piece = edges_around + below.edges <= 2;
  return cell;
}

/// The columns in which a slice has an edge or two slices differ, in ascending order.
std::vector<int> cut_columns(const std::vector<Slice>& slices, double start, int columns) {
  std::vector<int> found;
  const auto add = [&](double from, double to) {
    for (int x = std::max(0, static_cast<int>(std::floor(from))); x < std::min<double>(to, columns); ++x)
      found.push_back(x);
  };
  for (const LabelRun& run : slices.front().runs) add(run.end, run.end);
  for (std::size_t i = 1; i < slices.size(); ++i) for_differences(slices[i - 1], slices[i], start, add);
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

}  // namespace

std::vector<std::vector<CutCell>> find_cut_cells(const Scene& scene, int threads) {
  const Extent extent = scene.mesh().extent();
  const Slicer slicer(scene);
  std::vector<std::vector<CutCell>> rows(extent.height);
  parallel_for(threads, extent.height, [&](int y) {
    std::vector<Slice> slices = slicer.slice_half_row(2 * y);
    std::ranges::move(slicer.slice_half_row(2 * y + 1), std::back_inserter(slices));
    for (const int x : cut_columns(slices, slicer.start(), extent.width))
      rows[y].push_back(measure_cell(slices, x));
  });
  return rows;
}

}  // namespace stencilsim::phase_field
