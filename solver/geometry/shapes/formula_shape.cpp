#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/expression/row_program.hpp"
#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {
namespace {

/// The most cells that are searched for the outline of a repeated formula.
constexpr double max_searched_cells = 1e9;

/// Where the condition is not a number, it does not hold.
bool holds(double condition) { return std::abs(condition) > 0; }

/// Two points of a line between which the condition changes.
struct Crossing {
  double inside;
  double outside;
};

/// Bisects them all together, to about cell_tolerance. An edge is never so near a sample that rounding could
/// put the sample on the other side.
std::vector<double> find_edges(std::vector<Crossing> crossings,
                               const expression::RowProgram<double>& condition) {
  constexpr int halvings = 20;
  std::vector<double> middles(crossings.size());
  std::vector<double> values(crossings.size());
  for (int halving = 0;; ++halving) {
    std::ranges::transform(crossings, middles.begin(),
                           [](Crossing c) { return std::midpoint(c.inside, c.outside); });
    if (halving == halvings) return middles;
    condition.map(middles, values);
    for (std::size_t i = 0; i < crossings.size(); ++i)
      (holds(values[i]) ? crossings[i].inside : crossings[i].outside) = middles[i];
  }
}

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
    const Formula on_line = condition_.along_row(y);
    if (on_line.is_constant()) {
      if (holds(on_line())) stretches.push_back({sample(first), sample(last)});
      return;
    }
    const expression::RowProgram<double> condition(on_line.function(), 1);
    std::vector<Crossing> crossings;
    std::array<double, stretch_length> points{};
    std::array<double, stretch_length> values{};
    bool was_inside = false;
    for (std::int64_t start = first; start <= last; start += stretch_length) {
      const auto count = static_cast<int>(std::min<std::int64_t>(stretch_length, last + 1 - start));
      for (int i = 0; i < count; ++i) points[i] = sample(start + i);
      condition.map(std::span(points).first(count), values);
      for (int i = 0; i < count; ++i) {
        if (holds(values[i]) == was_inside) continue;
        const double before = sample(std::max(first, start + i - 1));
        crossings.push_back(was_inside ? Crossing{before, points[i]} : Crossing{points[i], before});
        was_inside = !was_inside;
      }
    }
    if (was_inside) crossings.push_back({sample(last), sample(last)});
    const std::vector<double> edges = find_edges(std::move(crossings), condition);
    for (std::size_t i = 0; i < edges.size(); i += 2) stretches.push_back({edges[i], edges[i + 1]});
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
  return {variant("formula", {required("inside", formula_of_position(), "A condition of x and y.")},
                  "The points where a condition holds."),
          read_formula};
}

}  // namespace stencilsim
