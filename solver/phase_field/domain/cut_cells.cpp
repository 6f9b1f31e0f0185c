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
CutCell measure_cell(const Mesh& mesh, const std::vector<Slice>& slices, int x) {
  CutCell cell{.x = x};
  auto& [west, east, south, north, bottom, top] = cell.open.faces;
  Chord below = chord_of(slices.front(), x);
  south = below.open_length;
  int edges_around = below.edges;
  for (std::size_t i = 1; i < slices.size(); ++i) {
    const Chord above = chord_of(slices[i], x);
    const double weight = (slices[i].y - slices[i - 1].y) / (slices.back().y - slices.front().y) / 2;
    cell.open.area += weight * (below.open_length + above.open_length);
    west += weight * (below.is_open_at_west + above.is_open_at_west);
    east += weight * (below.is_open_at_east + above.is_open_at_east);
    cell.traced_length += std::hypot((above.open_length - below.open_length) * mesh.x().spacing,
                                     weight * (below.edges + above.edges) * mesh.y().spacing);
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

CutRows cut_cells_of_plane(const Scene& scene, int threads) {
  const Extent extent = scene.mesh().extent();
  const Slicer slicer(scene);
  std::vector<std::vector<CutCell>> rows(extent.height);
  parallel_for(threads, extent.height, [&](int y) {
    std::vector<Slice> slices = slicer.slice_half_row(2 * y);
    std::ranges::move(slicer.slice_half_row(2 * y + 1), std::back_inserter(slices));
    for (const int x : cut_columns(slices, slicer.start(), extent.width))
      rows[y].push_back(measure_cell(scene.mesh(), slices, x));
  });
  return rows;
}

/// A plane within a layer of cells.
struct Section {
  double height;
  LabelGrid centres;
  CutRows cuts;

  [[nodiscard]] CutCell at(int x, int y) const {
    const auto cut = std::ranges::lower_bound(cuts[y], x, {}, &CutCell::x);
    if (cut != cuts[y].end() && cut->x == x) return *cut;
    return {x, centres(x, y) != 0 ? OpenShares{1, {1, 1, 1, 1}} : OpenShares{}, true};
  }
};

/// Evenly spaced, and on both sides of each ledge.
std::vector<Section> sections_of_layer(const SolidScene& scene, const std::vector<double>& ledges, int z) {
  constexpr int gaps = 8;
  constexpr std::ptrdiff_t most_ledges = 16;
  const Interval span{z + edge_tolerance, z + 1 - edge_tolerance};
  std::vector<double> heights;
  for (int i = 0; i <= gaps; ++i) heights.push_back(std::lerp(span.low, span.high, 1.0 * i / gaps));
  const std::span own(std::ranges::upper_bound(ledges, span.low + edge_tolerance),
                      std::ranges::lower_bound(ledges, span.high - edge_tolerance));
  for (std::ptrdiff_t i = 0; i < std::ssize(own); i += ceil_div(std::ssize(own), most_ledges))
    heights.insert(heights.end(), {own[i] - edge_tolerance, own[i] + edge_tolerance});
  std::ranges::sort(heights);
  std::vector<Section> sections;
  for (const double height : heights) {
    const Scene plane = scene.section(height);
    sections.push_back(
        {height, plane.paint(plane.mesh().extent(), {0.5, 0.5}, 1), cut_cells_of_plane(plane, 1)});
  }
  return sections;
}

/// By the trapezoidal rule over the sections of its layer.
CutCell measure_cell(const Mesh& mesh, const std::vector<Section>& sections, int x, int y) {
  CutCell below = sections.front().at(x, y);
  CutCell cell{x, {}, below.is_open_in_one_piece};
  const double bottom = cell.open.faces[low_face(2)] = below.open.area;
  bool has_closed = false;
  bool has_been_whole = false;
  for (std::size_t i = 1; i < sections.size(); ++i) {
    const CutCell above = sections[i].at(x, y);
    const double weight = (sections[i].height - sections[i - 1].height) /
                          (sections.back().height - sections.front().height) / 2;
    cell.open.area += weight * (below.open.area + above.open.area);
    for (const int face : faces_in(2))
      cell.open.faces[face] += weight * (below.open.faces[face] + above.open.faces[face]);
    cell.traced_length += std::hypot((above.open.area - below.open.area) * mesh.face_area(2),
                                     weight * (below.traced_length + above.traced_length) * mesh.z->spacing);
    cell.is_open_in_one_piece &= above.is_open_in_one_piece && !(has_closed && above.open.area > 0);
    has_closed |= below.open.area > 0 && above.open.area == 0;
    has_been_whole |= above.open.area == 1;
    below = above;
  }
  cell.open.faces[high_face(2)] = below.open.area;
  // A film has two edges.
  cell.is_open_in_one_piece &= !(has_been_whole && bottom == 0 && below.open.area == 0);
  return cell;
}

/// Those that a section cuts, or in which two sections differ.
std::vector<CutCell> cut_cells_of_row(const Mesh& mesh, const std::vector<Section>& sections, int y) {
  const int width = mesh.x().cells;
  std::vector<std::uint8_t> is_cut(width);
  for (const Section& section : sections) {
    for (const CutCell& cut : section.cuts[y]) is_cut[cut.x] = 1;
    for (int x = 0; x < width; ++x)
      is_cut[x] |= section.centres(x, y) != sections.front().centres(x, y) ? 1 : 0;
  }
  std::vector<CutCell> cells;
  for (int x = 0; x < width; ++x) {
    if (is_cut[x] != 0) cells.push_back(measure_cell(mesh, sections, x, y));
  }
  return cells;
}

}  // namespace

CutRows find_cut_cells(const SolidScene& scene, int threads) {
  const Mesh& mesh = scene.mesh();
  if (!mesh.z) return cut_cells_of_plane(scene.section(0), threads);
  CutRows rows(mesh.extent().height);
  const std::vector<double> ledges = scene.ledges();
  parallel_for(threads, mesh.z->cells, [&](int z) {
    const std::vector<Section> sections = sections_of_layer(scene, ledges, z);
    for (int y = 0; y < mesh.y().cells; ++y)
      rows[z * mesh.y().cells + y] = cut_cells_of_row(mesh, sections, y);
  });
  return rows;
}

}  // namespace stencilsim::phase_field
