#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {
namespace {

/// The most cells that are searched for the outline of a repeated formula.
constexpr double max_searched_cells = 1e9;

/// The condition is tried at every node and cell centre along a line, and its edges are bisected between
/// them.
class FormulaShape final : public Shape {
 public:
  FormulaShape(Formula condition, const Axis& x, std::array<Interval, 2> box)
      : condition_(std::move(condition)), x_(x), box_(box) {}

  [[nodiscard]] std::array<Interval, 2> bounds() const override { return box_; }
  [[nodiscard]] bool wraps() const override { return false; }
  [[nodiscard]] bool is_sampled() const override { return true; }

  void cut(double y, double /*slack*/, std::vector<Interval>& stretches) const override {
    if (y < box_[1].low || y > box_[1].high) return;
    const auto first = static_cast<std::int64_t>(std::floor(2 * x_.in_cells(box_[0].low)));
    const auto last = static_cast<std::int64_t>(std::ceil(2 * x_.in_cells(box_[0].high)));
    bool was_inside = false;
    for (std::int64_t i = first; i <= last; ++i) {
      const bool inside = holds(sample(i), y);
      if (inside && !was_inside) {
        stretches.push_back({i == first ? sample(i) : edge(sample(i), sample(i - 1), y), sample(last)});
      } else if (was_inside && !inside) {
        stretches.back().high = edge(sample(i - 1), sample(i), y);
      }
      was_inside = inside;
    }
  }

  /// Spares each copy a search of the whole grid.
  void shrink_to_fit(const Axis& y) {
    std::array<Interval, 2> found{{{HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, -HUGE_VAL}}};
    std::vector<Interval> stretches;
    const auto last = static_cast<std::int64_t>(2 * y.in_cells(box_[1].high));
    for (auto j = static_cast<std::int64_t>(2 * y.in_cells(box_[1].low)); j <= last; ++j) {
      const double height = y.position(static_cast<double>(j) / 2);
      stretches.clear();
      cut(height, 0, stretches);
      if (stretches.empty()) continue;
      found = {{{std::min(found[0].low, stretches.front().low - x_.spacing),
                 std::max(found[0].high, stretches.back().high + x_.spacing)},
                {std::min(found[1].low, height - y.spacing), height + y.spacing}}};
    }
    box_ = found;
  }

 private:
  [[nodiscard]] double sample(std::int64_t i) const { return x_.position(static_cast<double>(i) / 2); }
  /// Where the condition is not a number, it does not hold.
  [[nodiscard]] bool holds(double x, double y) const { return std::abs(condition_(x, y)) > 0; }

  /// To about cell_tolerance, and never so near a sample that rounding could put that on the other side.
  [[nodiscard]] double edge(double inside, double outside, double y) const {
    constexpr int halvings = 20;
    for (int i = 0; i < halvings; ++i) {
      const double middle = std::midpoint(inside, outside);
      (holds(middle, y) ? inside : outside) = middle;
    }
    return std::midpoint(inside, outside);
  }

  Formula condition_;
  Axis x_;
  std::array<Interval, 2> box_;
};

/// All that some copy brings onto the grid, or within a cell of it.
Interval visible_along(int a, const Axis& axis, const Repeat& repeat) {
  const double first = repeat.shift(repeat.count[0] - 1, 0)[a];
  const double second = repeat.shift(0, repeat.count[1] - 1)[a];
  return {axis.position(-1) - std::max(first, 0.0) - std::max(second, 0.0),
          axis.position(axis.cells + 1) - std::min(first, 0.0) - std::min(second, 0.0)};
}

std::unique_ptr<Shape> read_formula(const Value& shape, const Mesh& mesh) {
  const Repeat repeat = read_repeat(shape["repeat"]);
  const std::array box{visible_along(0, mesh.x(), repeat), visible_along(1, mesh.y(), repeat)};
  auto made = std::make_unique<FormulaShape>(shape["inside"].formula(), mesh.x(), box);
  if (repeat.copies() == 1) return made;
  if ((box[0].high - box[0].low) * (box[1].high - box[1].low) > max_searched_cells * mesh.cell_area()) {
    shape["repeat"].fail("spreads a formula over too many cells; repeat it with mod() instead");
  }
  made->shrink_to_fit(mesh.y());
  return made;
}

}  // namespace

ShapeKind formula_kind() {
  using namespace schema;
  return {variant("formula", {required("inside", formula_of_position(), "a condition of x and y")},
                  "where a condition holds"),
          read_formula};
}

}  // namespace stencilsim
