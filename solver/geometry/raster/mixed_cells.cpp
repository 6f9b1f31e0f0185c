#include "solver/geometry/raster/mixed_cells.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "kernels/core/parallel.hpp"
#include "kernels/core/portable.hpp"
#include "solver/geometry/raster/slicer.hpp"

namespace stencilsim {
namespace {

constexpr int rows_per_task = 8;

/// The slices through one row of cells, from bottom to top.
class CellRow {
 public:
  CellRow(const std::vector<Slice>& lower, const std::vector<Slice>& upper, Interval span) : span_(span) {
    const double height = (lower.empty() ? 0 : 0.5) + (upper.empty() ? 0 : 0.5);
    for (const std::vector<Slice>* half : {&lower, &upper}) {
      for (std::size_t i = 0; i < half->size(); ++i) {
        const double above = (*half)[std::min(i + 1, half->size() - 1)].y;
        const double below = (*half)[i == 0 ? 0 : i - 1].y;
        const double weight = (above - below) / 2 / (half->back().y - half->front().y) * 0.5 / height;
        lines_.push_back({&(*half)[i], weight});
      }
    }
  }

  /// The columns, for points with this offset, in which something changes.
  [[nodiscard]] std::vector<int> changing_columns(double offset, int columns) const {
    // A string, since it is searched fastest.
    std::string changes(columns, 0);
    const auto add = [&](double from, double to) {
      const int last = std::min(columns - 1, static_cast<int>(std::ceil(to + 0.5 - offset)) - 1);
      for (int x = std::max(0, static_cast<int>(std::floor(from + 0.5 - offset))); x <= last; ++x)
        changes[x] = 1;
    };
    for (const LabelRun& run : lines_.front().slice->runs) add(run.end, run.end);
    // An edge in a later slice has either stayed or moved.
    for (std::size_t i = 1; i < lines_.size(); ++i)
      for_differences(*lines_[i - 1].slice, *lines_[i].slice, span_.low, add);
    std::vector<int> found;
    for (std::size_t x = changes.find(1); x != std::string::npos; x = changes.find(1, x + 1))
      found.push_back(static_cast<int>(x));
    return found;
  }

  void rewind() {
    for (Line& line : lines_) line.cursor = 0;
  }

  /// The shares of the cell around `center`. Between rewinds, the centres must ascend.
  std::span<const Share> shares_around(double center) {
    const Interval cell{std::max(center - 0.5, span_.low), std::min(center + 0.5, span_.high)};
    shares_.clear();
    lengths_.clear();
    for (Line& line : lines_) {
      measure(line, cell);
      for (std::size_t s = 0; s < shares_.size(); ++s) {
        auto& [now, before] = lengths_[s];
        shares_[s].fraction += line.weight * now;
        const double change = &line == &lines_.front() ? 0 : now - before;
        shares_[s].gradient[1] += change;
        shares_[s].variation[1] += std::abs(change);
        before = std::exchange(now, 0);
      }
    }
    return shares_;
  }

 private:
  struct Line {
    const Slice* slice;
    double weight;
    std::size_t cursor = 0;
  };
  /// The length that a label covers within the cell, in the current slice and in the previous one.
  struct Lengths {
    double now = 0;
    double before = 0;
  };

  std::size_t index_of(Label label) {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(shares_, label, &Share::label) - shares_.begin());
    if (index == shares_.size()) {
      shares_.push_back({label});
      lengths_.emplace_back();
    }
    return index;
  }

  void measure(Line& line, Interval cell) {
    const std::vector<LabelRun>& runs = line.slice->runs;
    while (line.cursor + 1 < runs.size() && runs[line.cursor].end <= cell.low) ++line.cursor;
    double from = cell.low;
    for (std::size_t r = line.cursor; from < cell.high; ++r) {
      const double to = std::min(runs[r].end, cell.high);
      const std::size_t s = index_of(runs[r].label);
      lengths_[s].now += (to - from) / (cell.high - cell.low);
      const double begins = from > cell.low ? line.weight : 0;
      const double ends = to < cell.high ? line.weight : 0;
      shares_[s].gradient[0] += begins - ends;
      shares_[s].variation[0] += begins + ends;
      from = to;
    }
  }

  Interval span_;
  std::vector<Line> lines_;
  std::vector<Share> shares_;
  std::vector<Lengths> lengths_;
};

}  // namespace

void find_mixed_cells(const Scene& scene, Extent points, std::span<const Point> offsets, int threads,
                      const std::function<void(const MixedCell&)>& visit) {
  const Mesh& mesh = scene.mesh();
  const Slicer slicer(scene);
  const auto half_row = [&](int half) {
    const int halves = 2 * mesh.y().cells;
    const bool is_there = mesh.y().periodic || (half >= 0 && half < halves);
    return is_there ? slicer.slice_half_row(wrapped(half, halves)) : std::vector<Slice>{};
  };
  const auto visit_row = [&](const std::vector<Slice>& lower, const std::vector<Slice>& upper, int y,
                             double y_offset) {
    if (lower.empty() && upper.empty()) return;
    CellRow row(lower, upper, {slicer.start(), static_cast<double>(mesh.x().cells)});
    for (int lattice = 0; lattice < std::ssize(offsets); ++lattice) {
      const auto [offset, own_y_offset] = offsets[lattice];
      if (own_y_offset != y_offset) continue;
      row.rewind();
      for (const int x : row.changing_columns(offset, offset == 0 ? points.width : mesh.x().cells)) {
        if (const auto shares = row.shares_around(x + offset); shares.size() > 1)
          visit({lattice, x, y, shares});
      }
    }
  };
  parallel_for(threads, ceil_div(points.height, rows_per_task), [&](int band) {
    std::vector<Slice> below = half_row(2 * band * rows_per_task - 1);
    for (int y = band * rows_per_task; y < std::min(points.height, (band + 1) * rows_per_task); ++y) {
      const std::vector<Slice> above = half_row(2 * y);
      visit_row(below, above, y, 0);
      below = half_row(2 * y + 1);
      visit_row(above, below, y, 0.5);
    }
  });
}

}  // namespace stencilsim
