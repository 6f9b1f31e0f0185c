#include "solver/geometry/raster/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/core/parallel.hpp"
#include "kernels/core/portable.hpp"
#include "solver/geometry/gds/gds.hpp"

namespace stencilsim {
namespace {

constexpr double max_copies = 1e6;

constexpr int band_rows = 32;

std::vector<ShapeKind> shape_kinds() {
  return {circle_kind(),  ring_kind(),    ellipse_kind(), rectangle_kind(),
          polygon_kind(), formula_kind(), image_kind(),   gds_kind()};
}

/// The points of one axis.
struct Lattice {
  Axis axis;
  int count;
  double offset;

  [[nodiscard]] double position(std::int64_t i) const {
    return axis.position(static_cast<double>(i) + offset);
  }

  [[nodiscard]] Lattice as_seen_by(const Shape& shape) const {
    Lattice seen = *this;
    seen.axis.periodic = axis.periodic && shape.wraps();
    return seen;
  }

  /// The first and last index in an interval. Along a periodic axis they are not wrapped, and span at most
  /// `periods` periods.
  [[nodiscard]] std::array<std::int64_t, 2> indices(Interval interval, double periods) const {
    double first = std::ceil((interval.low - axis.origin) / axis.spacing - offset);
    double last = std::floor((interval.high - axis.origin) / axis.spacing - offset);
    if (!axis.periodic) {
      first = std::max(first, 0.0);
      last = std::min(last, count - 1.0);
    } else if (const double most = periods * count; last - first >= most) {
      first = std::clamp(0.0, first, last - most + 1);
      last = first + most - 1;
    }
    constexpr double farthest = 1e15;
    if (!(first <= last && first > -farthest && last < farthest)) return {0, -1};
    return {static_cast<std::int64_t>(first), static_cast<std::int64_t>(last)};
  }

  [[nodiscard]] int wrap(std::int64_t i) const { return wrapped(static_cast<int>(i % count), count); }
};

/// Consecutive rows of one copy, within one band.
struct Stroke {
  std::size_t copy;
  std::int64_t first_row;
  int rows;
};

void fill(Label* row, const Lattice& columns, Interval stretch, Label label) {
  const auto [first, last] = columns.indices(stretch, 1);
  const int begin = columns.wrap(first);
  const auto length = static_cast<int>(last - first + 1);
  const int before_seam = std::min(length, columns.count - begin);
  std::fill_n(row + begin, before_seam, label);
  std::fill_n(row, length - before_seam, label);
}

}  // namespace

schema::Key repeat_key(int dimensions) {
  using namespace schema;
  const auto each = [&](Type item) { return list(std::move(item), 2, dimensions); };
  const Type length = number(dimension::length);
  const bool is_flat = dimensions == 2;
  return optional(
      "repeat",
      record({required("count", each(integer(1, max_copies)),
                       "The number of copies along each step, counting the original."),
              required("step", either({length, each(either({length, each(length)}))}),
                       is_flat ? "The distance between copies as [DX, DY], or two vectors for a skew lattice."
                               : "The distance between copies as [DX, DY] or [DX, DY, DZ], or a vector for "
                                 "each step of a skew lattice.")}),
      fmt::format(
          "Repeats the shape on a lattice. The shape's numbers may use {}, the copy's indices from 0.",
          is_flat ? "i and j" : "i, j and k"));
}

Repeat read_copies(const Value& item, const Mesh& mesh, std::size_t earlier) {
  const Repeat repeat = read_repeat(item["repeat"], mesh);
  if (repeat.copies() > 1 && static_cast<double>(earlier) + repeat.copies() > max_copies)
    item["repeat"].fail("makes more than a million copies, with those of the shapes before it");
  return repeat;
}

schema::Keys shape_variants() { return schema::variants_of(shape_kinds()); }

std::unique_ptr<Shape> read_shape(const Value& keys, const Mesh& mesh, Diagnostics& diagnostics) {
  static const std::vector<ShapeKind> kinds = shape_kinds();
  if (keys["shape"].is("gds")) return read_gds(keys, LayoutUnit::user_unit, diagnostics);
  return schema::row_for(kinds, keys["shape"].text()).read(keys, mesh);
}

schema::Type shape_list(const schema::Keys& own, const std::optional<schema::Keys>& own_of_image) {
  using namespace schema;
  const Key repeat = repeat_key(2);
  Keys variants = shape_variants();
  for (Key& kind : variants) {
    kind.type.keys =
        kind.type.keys + (kind.name == "image" ? own_of_image.value_or(own) : own) + Keys{repeat};
    kind.type.repeated_by = repeat.name;
  }
  return list(tagged("shape", variants));
}

void Scene::add(const Value& item, Label label, Diagnostics& diagnostics) {
  add(
      item, [&](const Value& keys) { return Drawing(read_shape(keys, mesh_, diagnostics), label); },
      diagnostics);
}

void Scene::add(const Value& item, const std::function<Drawing(const Value&)>& draw,
                Diagnostics& diagnostics) {
  const Repeat repeat = read_copies(item, mesh_, copies_.size());
  Drawing drawing = draw(item);
  bool meets_grid = false;
  for (int copy = 0; copy < repeat.copies(); ++copy) {
    if (copy > 0 && !item.members().empty()) drawing = draw(item.members()[copy]);
    const Point3 shift = repeat.shift(copy);
    meets_grid |= add_copy(drawing, {shift[0], shift[1]}, item);
  }
  if (!meets_grid) item.warn(diagnostics, "lies wholly outside the grid");
}

bool Scene::add_copy(const Drawing& drawing, Point shift, const Value& item) {
  const Shape& shape = *drawing.shape;
  const std::array<Interval, 2> bounds = shape.bounds();
  if (mesh_.y().periodic && shape.wraps() &&
      bounds[1].high - bounds[1].low > max_periods * mesh_.y().length() && !shape.has_equal_rows()) {
    item.fail(fmt::format("wraps around the periodic y more than {} times; make it shorter", max_periods));
  }
  if (shapes_.empty() || shapes_.back() != drawing.shape) shapes_.push_back(drawing.shape);
  copies_.push_back({&shape, shift, drawing.label(shift), &item});
  const auto overlaps = [&](int a) {
    const Axis& axis = mesh_.axes[a];
    return (axis.periodic && shape.wraps()) || (axis.in_cells(bounds[a].high + shift[a]) >= 0 &&
                                                axis.in_cells(bounds[a].low + shift[a]) <= axis.cells);
  };
  return overlaps(0) && overlaps(1);
}

LabelGrid Scene::paint(Extent points, Point offset, int threads) const {
  const Lattice columns{mesh_.x(), points.width, offset[0]};
  const Lattice rows{mesh_.y(), points.height, offset[1]};
  const double slack = cell_tolerance * std::min(mesh_.x().spacing, mesh_.y().spacing);

  std::vector<std::vector<Stroke>> bands(ceil_div(points.height, band_rows));
  for (std::size_t c = 0; c < copies_.size(); ++c) {
    const Interval height = copies_[c].shape->bounds()[1];
    const double shift = copies_[c].shift[1];
    const double periods = copies_[c].shape->has_equal_rows() ? 1 : max_periods + 1;
    const auto [first, last] =
        rows.as_seen_by(*copies_[c].shape)
            .indices({height.low + shift - slack, height.high + shift + slack}, periods);
    for (std::int64_t row = first; row <= last;) {
      const int y = rows.wrap(row);
      const int room = std::min(band_rows - y % band_rows, points.height - y);
      const auto count = static_cast<int>(std::min<std::int64_t>(room, last - row + 1));
      bands[y / band_rows].push_back({c, row, count});
      row += count;
    }
  }

  LabelGrid labels(points.height);
  parallel_for(threads, static_cast<int>(bands.size()), [&](int band) {
    const Rows own = Rows{band * band_rows, band_rows} & Rows{0, points.height};
    std::vector<Label> canvas(Extent{points.width, own.count}.cells(), background_);
    const auto row_of = [&](int y) {
      return std::span(canvas).subspan(Extent{points.width, y - own.first}.cells(), points.width);
    };
    std::vector<Interval> stretches;
    for (const Stroke& stroke : bands[band]) {
      const auto& [shape, shift, label, item] = copies_[stroke.copy];
      for (std::int64_t row = stroke.first_row; row < stroke.first_row + stroke.rows; ++row) {
        stretches.clear();
        shape->cut(rows.position(row) - shift[1], slack, stretches);
        for (const auto [low, high] : stretches)
          fill(row_of(rows.wrap(row)).data(), columns.as_seen_by(*shape), {low + shift[0], high + shift[0]},
               label);
      }
    }
    for (int y = own.first; y < own.end(); ++y) labels.set_row(y, row_of(y));
  });
  return labels;
}

}  // namespace stencilsim
