#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "solver/case/formula/sampled_formula.hpp"
#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {
namespace {

/// The most cells that are searched for the outline of a repeated formula.
constexpr double max_searched_cells = 1e9;

/// Where the condition is not a number, it does not hold.
constexpr auto holds = [](double condition) { return std::abs(condition) > 0; };

/// Two points of a line between which the condition changes.
struct Crossing {
  double inside;
  double outside;
};

/// Bisects them all together, to about cell_tolerance. An edge is never so near a sample that rounding could
/// put the sample on the other side.
std::vector<double> find_edges(std::vector<Crossing> crossings, const Formula& on_line) {
  constexpr int halvings = 20;
  if (crossings.empty()) return {};
  const expression::RowProgram<double> condition(on_line.function(), 1);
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
      : condition_(std::move(condition)),
        x_(x),
        box_(box),
        first_(is_empty() ? 0 : static_cast<std::int64_t>(std::floor(2 * x.in_cells(box[0].low)))),
        last_(is_empty() ? 0 : static_cast<std::int64_t>(std::ceil(2 * x.in_cells(box[0].high))) - first_),
        samples_(condition_, last_ + 1, [this](std::int64_t i) { return sample(i); }) {}
  FormulaShape(const FormulaShape&) = delete;
  FormulaShape& operator=(const FormulaShape&) = delete;

  [[nodiscard]] std::array<Interval, 2> bounds() const override { return box_; }
  [[nodiscard]] bool wraps() const override { return false; }
  [[nodiscard]] bool is_sampled() const override { return true; }

  void cut(double y, double /*slack*/, std::vector<Interval>& stretches) const override {
    if (y < box_[1].low || y > box_[1].high) return;
    const Formula on_line = condition_.along_row(y);
    if (on_line.is_constant()) {
      if (holds(on_line())) stretches.push_back({sample(0), sample(last_)});
      return;
    }
    std::vector<Crossing> crossings;
    const auto is_inside = [&] { return crossings.size() % 2 == 1; };
    samples_.along_row(y, [&](std::int64_t first, std::span<const double> values) {
      for (auto at = values.begin();; ++at) {
        at = is_inside() ? std::find_if_not(at, values.end(), holds) : std::find_if(at, values.end(), holds);
        if (at == values.end()) break;
        const std::int64_t i = first + (at - values.begin());
        const double before = sample(std::max<std::int64_t>(0, i - 1));
        crossings.push_back(is_inside() ? Crossing{before, sample(i)} : Crossing{sample(i), before});
      }
    });
    if (is_inside()) crossings.push_back({sample(last_), sample(last_)});
    const std::vector<double> edges = find_edges(std::move(crossings), on_line);
    for (std::size_t i = 0; i < edges.size(); i += 2) stretches.push_back({edges[i], edges[i + 1]});
  }

  /// A box around all that the shape covers. Its `low` ends lie above its `high` ends if that is nothing.
  [[nodiscard]] std::array<Interval, 2> tight_bounds(const Axis& y) const {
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
    return found;
  }

 private:
  [[nodiscard]] bool is_empty() const { return box_[0].low > box_[0].high; }
  [[nodiscard]] double sample(std::int64_t i) const {
    return x_.position(static_cast<double>(first_ + i) / 2);
  }

  Formula condition_;
  Axis x_;
  std::array<Interval, 2> box_;
  /// The half cell of sample 0, and the number of the last sample.
  std::int64_t first_;
  std::int64_t last_;
  SampledFormula samples_;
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
  const Formula& condition = shape["inside"].formula();
  if (repeat.copies() == 1) return std::make_unique<FormulaShape>(condition, mesh.x(), box);
  if ((box[0].high - box[0].low) * (box[1].high - box[1].low) > max_searched_cells * mesh.cell_area()) {
    shape["repeat"].fail("spreads a formula over too many cells; repeat it with mod() instead");
  }
  // Tight bounds spare each copy a search of the whole grid.
  return std::make_unique<FormulaShape>(condition, mesh.x(),
                                        FormulaShape(condition, mesh.x(), box).tight_bounds(mesh.y()));
}

}  // namespace

ShapeKind formula_kind() {
  using namespace schema;
  return {variant("formula", {required("inside", formula_of_position(), "A condition of x and y.")},
                  "The points where a condition holds."),
          read_formula};
}

}  // namespace stencilsim
