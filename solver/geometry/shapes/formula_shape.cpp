#include <algorithm>
#include <cmath>

#include "solver/case/formula/fractal.hpp"
#include "solver/geometry/shapes/condition_search.hpp"

namespace stencilsim {
namespace {

/// The most cells that are searched for the outline of a repeated formula.
constexpr double max_searched_cells = 1e9;

/// The condition is tried at every node and cell centre, and searched between them.
class FormulaShape final : public Shape {
 public:
  FormulaShape(const Formula& condition, const Mesh& mesh, std::array<Interval, 2> box, bool is_repeated)
      : mesh_(mesh),
        box_(box),
        is_repeated_(is_repeated),
        is_rough_(has_fractal(condition.function())),
        search_(condition, half_cells(0, box[0]).count,
                [x = mesh.x(), first = half_cells(0, box[0]).first](std::int64_t i) {
                  return x.position(static_cast<double>(first + i) / 2);
                }) {}

  [[nodiscard]] std::array<Interval, 2> bounds() const override { return box_; }
  [[nodiscard]] bool wraps() const override { return false; }
  [[nodiscard]] bool is_sampled() const override { return true; }
  [[nodiscard]] bool is_rough() const override { return is_rough_; }

  void cut(double y, double /*slack*/, std::vector<Interval>& stretches) const override {
    if (y >= box_[1].low && y <= box_[1].high) search_.add_stretches(y, stretches);
  }

  void add_corner_heights(Interval range, std::vector<double>& heights) const override {
    const auto [first, count] = half_cells(1, range);
    for (std::int64_t j = first; j + 1 < first + count; ++j) {
      search_.add_film_heights({height(j), height(j + 1)}, heights);
      // A film may lie right on a sampled row, where the usual cuts of a shifted copy would miss it.
      if (is_repeated_) heights.push_back(height(j));
    }
  }

  /// A box around all that the shape covers. Its `low` ends lie above its `high` ends if that is nothing.
  [[nodiscard]] std::array<Interval, 2> tight_bounds() const {
    std::array<Interval, 2> found{{{HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, -HUGE_VAL}}};
    const auto cover = [&](int a, Interval part) {
      const double cell = mesh_.axes[a].spacing;
      found[a] = {std::min(found[a].low, part.low - cell), std::max(found[a].high, part.high + cell)};
    };
    std::vector<double> heights;
    add_corner_heights(box_[1], heights);
    for (const double y : heights) {
      std::vector<Interval> stretches;
      cut(y, 0, stretches);
      if (stretches.empty()) continue;
      cover(0, {stretches.front().low, stretches.back().high});
      cover(1, {y, y});
    }
    return found;
  }

 private:
  struct HalfCells {
    std::int64_t first = 0;
    std::int64_t count = 1;
  };

  /// The nodes and cell centres that enclose an interval of an axis.
  [[nodiscard]] HalfCells half_cells(int a, Interval interval) const {
    if (interval.low > interval.high) return {};
    const auto first = static_cast<std::int64_t>(std::floor(2 * mesh_.axes[a].in_cells(interval.low)));
    return {first,
            static_cast<std::int64_t>(std::ceil(2 * mesh_.axes[a].in_cells(interval.high))) - first + 1};
  }
  [[nodiscard]] double height(std::int64_t half_cell) const {
    return mesh_.y().position(static_cast<double>(half_cell) / 2);
  }

  Mesh mesh_;
  std::array<Interval, 2> box_;
  bool is_repeated_;
  bool is_rough_;
  ConditionSearch search_;
};

std::array<Interval, 2> visible_box(const Mesh& mesh, const Repeat& repeat) {
  return {repeat.visible_along(0, mesh.x()), repeat.visible_along(1, mesh.y())};
}

std::unique_ptr<Shape> read_formula(const Value& shape, const Mesh& mesh) {
  const Repeat repeat = read_repeat(shape["repeat"], mesh);
  check_formula_shape(shape, mesh, repeat);
  return points_where(shape["inside"].formula(), mesh, repeat);
}

}  // namespace

void check_formula_shape(const Value& shape, const Mesh& mesh, const Repeat& repeat) {
  if (shape["inside"].formula().uses(2)) mesh.require_3d(shape["inside"], "has z, which needs a 3D grid");
  const auto [x, y] = visible_box(mesh, repeat);
  if (repeat.copies() > 1 && (x.high - x.low) * (y.high - y.low) > max_searched_cells * mesh.cell_area())
    shape["repeat"].fail("spreads a formula over too many cells; repeat it with mod() instead");
}

std::unique_ptr<Shape> points_where(const Formula& condition, const Mesh& mesh, const Repeat& repeat) {
  const std::array box = visible_box(mesh, repeat);
  if (repeat.copies() == 1) return std::make_unique<FormulaShape>(condition, mesh, box, false);
  // Tight bounds spare each copy a search of the whole grid.
  return std::make_unique<FormulaShape>(condition, mesh,
                                        FormulaShape(condition, mesh, box, true).tight_bounds(), true);
}

ShapeKind formula_kind() {
  using namespace schema;
  return {variant("formula", {required("inside", formula_of_position(), "A condition of x and y.")},
                  "The points where a condition holds."),
          read_formula};
}

}  // namespace stencilsim
