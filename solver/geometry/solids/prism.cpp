#include <algorithm>

#include "solver/geometry/solids/solid.hpp"

namespace stencilsim {
namespace {

class Prism final : public Solid {
 public:
  Prism(std::shared_ptr<const Shape> shape, Interval heights) : shape_(std::move(shape)), heights_(heights) {}

  [[nodiscard]] std::array<Interval, 3> bounds() const override {
    return {shape_->bounds()[0], shape_->bounds()[1], heights_};
  }
  [[nodiscard]] std::shared_ptr<const Shape> section(double /*z*/) const override { return shape_; }
  [[nodiscard]] bool wraps() const override { return shape_->wraps(); }
  [[nodiscard]] bool is_uniform_along(int axis) const override {
    return axis != 1 || shape_->has_equal_rows();
  }

  [[nodiscard]] UprightLines upright_lines(double y) const override {
    std::vector<Interval> row;
    shape_->cut(y, 0, row);
    return [this, row](double x, std::vector<Interval>& stretches) {
      const auto next = std::ranges::lower_bound(row, x, {}, &Interval::high);
      if (next != row.end() && next->low <= x) stretches.push_back(heights_);
    };
  }

 private:
  std::shared_ptr<const Shape> shape_;
  Interval heights_;
};

std::unique_ptr<Solid> read_box(const Value& box, const Mesh& /*mesh*/) {
  const Point3 low = point_of(box["min"]);
  const Point3 high = point_of(box["max"]);
  for (int a = 0; a < 3; ++a) {
    if (low[a] > high[a] || low[a] == HUGE_VAL || high[a] == -HUGE_VAL)
      box["max"].fail("must lie beyond min along each axis");
  }
  return prism(rectangle({low[0], low[1]}, {high[0], high[1]}), {low[2], high[2]});
}

}  // namespace

std::unique_ptr<Solid> prism(std::shared_ptr<const Shape> shape, Interval heights) {
  return std::make_unique<Prism>(std::move(shape), heights);
}

SolidKind box_kind() {
  using namespace schema;
  const Type corner = list(number(dimension::length, {.may_be_infinite = true}), 3, 3);
  return {variant("box",
                  {required("min", corner, "The lowest corner of the box."),
                   required("max", corner, "The highest corner of the box.")},
                  "A box whose sides may lie at infinity, for phase fields on a 3D grid."),
          read_box};
}

}  // namespace stencilsim
