#include "solver/geometry/raster/outline_nodes.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/core/parallel.hpp"
#include "kernels/core/portable.hpp"

namespace stencilsim {
namespace {

constexpr int task_rows = 32;
/// The whole rows that a patch reaches on either side of its node.
constexpr int patch_rows = 3;
static_assert(patch_rows >= Patch::reach);

/// One periodic image of a shape's copy, along y.
struct PeriodicImage {
  std::size_t rank;
  /// What to add to the copy's y to get the grid's, in cells.
  double lift;
  /// The image's bounding box on the grid.
  Interval x;
  Interval y;
};

Interval bounds_in_cells(const Scene::Copy& copy, const Mesh& mesh, int a) {
  const Axis& axis = mesh.axes[a];
  const Interval bounds = copy.shape->bounds()[a];
  constexpr double hair = 2 * cell_tolerance;
  return {axis.in_cells(bounds.low + copy.shift[a]) - hair,
          axis.in_cells(bounds.high + copy.shift[a]) + hair};
}

/// For each task, the images that its patches reach.
std::vector<std::vector<PeriodicImage>> images_by_task(const Scene& scene, int rows) {
  const Mesh& mesh = scene.mesh();
  const double period = mesh.y().cells;
  const Interval reached{-patch_rows, rows - 1.0 + patch_rows};
  std::vector<std::vector<PeriodicImage>> tasks(ceil_div(rows, task_rows));
  for (std::size_t rank = 0; rank < scene.copies().size(); ++rank) {
    const Scene::Copy& copy = scene.copies()[rank];
    const auto add = [&](Interval y, double lift) {
      y = {std::max(y.low + lift, reached.low), std::min(y.high + lift, reached.high)};
      if (!(y.low < y.high)) return;
      const auto task_at = [&](double row) {
        return static_cast<int>(std::clamp(row, 0.0, rows - 1.0)) / task_rows;
      };
      for (int task = task_at(y.low - patch_rows); task <= task_at(y.high + patch_rows); ++task)
        tasks[task].push_back({rank, lift, bounds_in_cells(copy, mesh, 0), y});
    };
    Interval y = bounds_in_cells(copy, mesh, 1);
    if (!mesh.y().periodic) {
      add(y, 0);
      continue;
    }
    if (!copy.shape->wraps()) {
      y = {std::max(y.low, 0.0), std::min(y.high, period)};
    } else if (copy.shape->has_equal_rows() && y.high - y.low > 2 * period) {
      y.low = std::clamp(0.0, y.low, y.high - 2 * period);
      y.high = y.low + 2 * period;
    }
    if (!(y.low < y.high)) continue;
    const double first = std::ceil((reached.low - y.high) / period);
    const double count = (reached.high - reached.low + y.high - y.low) / period + 1;
    for (int i = 0; i < count; ++i) add(y, (first + i) * period);
  }
  return tasks;
}

/// The trapezoids of one row of cells, for patches that move from left to right.
class TrapezoidRow {
 public:
  void add(const Trapezoid& trapezoid) { all_.push_back(trapezoid); }
  void sort() {
    std::ranges::sort(all_, {}, [](const Trapezoid& one) { return one.x().low; });
  }
  void rewind() {
    next_ = 0;
    open_.clear();
  }

  void append_near(int column, std::vector<const Trapezoid*>& near) {
    for (; next_ < all_.size() && all_[next_].x().low <= column + Patch::reach; ++next_)
      open_.push_back(&all_[next_]);
    std::erase_if(open_, [&](const Trapezoid* one) { return one->x().high < column - Patch::reach; });
    near.insert(near.end(), open_.begin(), open_.end());
  }

 private:
  std::vector<Trapezoid> all_;
  std::size_t next_ = 0;
  std::vector<const Trapezoid*> open_;
};

/// The traced scene around some rows of nodes.
class TracedBand {
 public:
  TracedBand(const Scene& scene, const OutlineSearch& search, Rows rows)
      : scene_(scene),
        search_(search),
        rows_(rows),
        trapezoids_(rows.count + 2 * patch_rows),
        is_near_(Extent{search.points.width, rows.count}.cells()) {}

  void add(const PeriodicImage& image) {
    const Scene::Copy& copy = scene_.copies()[image.rank];
    const Interval y{std::max<double>(image.y.low, rows_.first - patch_rows),
                     std::min<double>(image.y.high, rows_.end() - 1 + patch_rows)};
    const Tracing tracing = trace(scene_, image.rank, {y.low - image.lift, y.high - image.lift},
                                  search_.is_closed(copy.label) ? cell_tolerance : 0);
    const auto lifted = [&](Interval height) {
      return Interval{height.low + image.lift, height.high + image.lift};
    };
    for (Trapezoid one : tracing.trapezoids) {
      one.y = lifted(one.y);
      if (one.y.low < one.y.high) add_images_along_x(one, copy.shape->wraps());
    }
    for (const auto [x, height] : tracing.outline) mark(x, lifted(height));
    if (copy.shape->wraps()) return;
    // A shape that does not wrap is cut off at a periodic side.
    const Mesh& mesh = scene_.mesh();
    if (mesh.x().periodic) mark({0, 0}, y);
    if (mesh.y().periodic) mark({0, 1.0 * mesh.x().cells}, {image.lift, image.lift});
    if (mesh.y().periodic)
      mark({0, 1.0 * mesh.x().cells}, lifted({1.0 * mesh.y().cells, 1.0 * mesh.y().cells}));
  }

  void visit_nodes(const std::function<void(int, int, const Patch&)>& visit) {
    for (TrapezoidRow& row : trapezoids_) row.sort();
    for (int j = 0; j < rows_.count; ++j) {
      const auto rows = std::span(trapezoids_).subspan(j, std::size_t{2} * patch_rows);
      for (TrapezoidRow& row : rows) row.rewind();
      for (int x = 0; x < search_.points.width; ++x) {
        if (!is_near_[index(x, j)]) continue;
        std::vector<const Trapezoid*> near;
        for (TrapezoidRow& row : rows) row.append_near(x, near);
        const Patch patch(scene_, {1.0 * x, 1.0 * rows_.first + j}, std::move(near));
        if (patch.may_hold(search_.is_wanted)) visit(x, rows_.first + j, patch);
      }
    }
  }

 private:
  [[nodiscard]] std::size_t index(int x, int j) const { return Extent{search_.points.width, j}.cells() + x; }

  void add_images_along_x(Trapezoid one, bool wraps) {
    // A trapezoid that spans more periods than this is nearly level, and is treated as a rectangle.
    constexpr double most_periods = 1000;
    const Axis& axis = scene_.mesh().x();
    const double period = axis.cells;
    const double middle = std::floor((one.y.low + one.y.high) / 2) - (rows_.first - patch_rows);
    TrapezoidRow& row =
        trapezoids_[static_cast<int>(std::clamp(middle, 0.0, rows_.count + 2.0 * patch_rows - 1))];
    if (!axis.periodic) return row.add(one);
    if (!wraps) {
      for (Interval* level : {&one.bottom, &one.top})
        *level = {std::clamp(level->low, 0.0, period), std::clamp(level->high, 0.0, period)};
    }
    if (one.x().high - one.x().low > most_periods * period)
      one.bottom = one.top = one.cut((one.y.low + one.y.high) / 2);
    const Interval reached{-Patch::reach, period + Patch::reach};
    if (std::min(one.bottom.high - one.bottom.low, one.top.high - one.top.low) >= period)
      return row.add({one.y, reached, reached, one.rank});
    const double first = std::ceil((reached.low - one.x().high) / period);
    for (int i = 0; one.x().low + (first + i) * period <= reached.high; ++i) {
      const double shift = (first + i) * period;
      row.add({one.y,
               {one.bottom.low + shift, one.bottom.high + shift},
               {one.top.low + shift, one.top.high + shift},
               one.rank});
    }
  }

  /// Marks the nodes that lie within a cell of this box.
  void mark(Interval x, Interval y) {
    constexpr double near = 1 + 1e-4;
    const int width = search_.points.width;
    auto first = static_cast<int>(std::ceil(x.low - near));
    auto last = static_cast<int>(std::floor(x.high + near));
    if (!scene_.mesh().x().periodic) first = std::max(first, 0);
    last = std::min(last, scene_.mesh().x().periodic ? first + width - 1 : width - 1);
    const auto top = static_cast<int>(std::min<double>(std::floor(y.high + near), rows_.end() - 1));
    for (auto row = static_cast<int>(std::max<double>(std::ceil(y.low - near), rows_.first)); row <= top;
         ++row) {
      for (int column = first; column <= last; ++column)
        is_near_[index(wrapped(column, width), row - rows_.first)] = true;
    }
  }

  const Scene& scene_;
  const OutlineSearch& search_;
  Rows rows_;
  /// A row of trapezoids for each row of cells, starting patch_rows below the band's first node.
  std::vector<TrapezoidRow> trapezoids_;
  std::vector<bool> is_near_;
};

/// Drops the images that share no patch with a wanted one.
void keep_relevant(std::vector<PeriodicImage>& images, const Scene& scene, const OutlineSearch& search) {
  if (search.is_wanted(scene.background())) return;
  std::vector<Interval> pieces;
  for (const PeriodicImage& image : images) {
    if (search.is_wanted(scene.copies()[image.rank].label)) pieces.push_back(image.x);
  }
  if (!pieces.empty() && scene.mesh().x().periodic) return;
  std::vector<Interval> wanted;
  append_merged(std::move(pieces), 2 * Patch::reach, wanted);
  std::erase_if(images, [&](const PeriodicImage& image) {
    const auto next = std::ranges::lower_bound(wanted, image.x.low, {}, &Interval::high);
    return next == wanted.end() || next->low > image.x.high;
  });
}

}  // namespace

void for_outline_nodes(const Scene& scene, const OutlineSearch& search,
                       const std::function<void(int, int, const Patch&)>& visit) {
  std::vector<std::vector<PeriodicImage>> tasks = images_by_task(scene, search.points.height);
  parallel_for(search.threads, static_cast<int>(tasks.size()), [&](int task) {
    if (search.only_row && *search.only_row / task_rows != task) return;
    keep_relevant(tasks[task], scene, search);
    if (tasks[task].empty()) return;
    TracedBand band(scene, search, Rows{task * task_rows, task_rows} & Rows{0, search.points.height});
    for (const PeriodicImage& image : tasks[task]) band.add(image);
    band.visit_nodes(visit);
  });
}

}  // namespace stencilsim
