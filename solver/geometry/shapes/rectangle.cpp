#include <algorithm>
#include <cmath>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {
namespace {

/// The points whose distance from an anchor, along a direction, lies in an interval.
struct Band {
  Point direction;
  Interval distance;
};

/// A rectangle, as the intersection of two bands at right angles.
class Rectangle final : public Shape {
 public:
  Rectangle(Point anchor, Point along, Interval length, Interval width)
      : anchor_(anchor), bands_{{{along, length}, {{-along[1], along[0]}, width}}} {}

  [[nodiscard]] std::array<Interval, 2> bounds() const override {
    std::array<Interval, 2> box{{{anchor_[0], anchor_[0]}, {anchor_[1], anchor_[1]}}};
    for (const auto& [unit, distance] : bands_) {
      for (int axis = 0; axis < 2; ++axis) {
        if (unit[axis] == 0) continue;
        box[axis].low += std::min(unit[axis] * distance.low, unit[axis] * distance.high);
        box[axis].high += std::max(unit[axis] * distance.low, unit[axis] * distance.high);
      }
    }
    return box;
  }

  void cut(double y, double slack, std::vector<Interval>& stretches) const override {
    Interval x{-HUGE_VAL, HUGE_VAL};
    for (const auto& [unit, distance] : bands_) {
      const double from_y = (y - anchor_[1]) * unit[1];
      const double low = distance.low - slack - from_y;
      const double high = distance.high + slack - from_y;
      if (unit[0] != 0) {
        x = {std::max(x.low, std::min(low / unit[0], high / unit[0])),
             std::min(x.high, std::max(low / unit[0], high / unit[0]))};
      } else if (low > 0 || high < 0) {
        return;
      }
    }
    if (x.low <= x.high) stretches.push_back({anchor_[0] + x.low, anchor_[0] + x.high});
  }

  [[nodiscard]] bool has_equal_rows() const override {
    return bands_[0].direction[0] * bands_[0].direction[1] == 0;
  }

  void add_corner_heights(Interval /*range*/, std::vector<double>& heights) const override {
    if (has_equal_rows()) return;
    const auto& [length, width] = bands_;
    for (const double along : {length.distance.low, length.distance.high}) {
      for (const double across : {width.distance.low, width.distance.high})
        heights.push_back(anchor_[1] + along * length.direction[1] + across * width.direction[1]);
    }
  }

 private:
  Point anchor_;
  std::array<Band, 2> bands_;
};

std::unique_ptr<Shape> read_rectangle(const Value& shape, const Mesh& /*mesh*/) {
  const double angle = shape["angle"].number();
  if (shape["min"] && shape["max"] && !shape["center"] && !shape["size"]) {
    if (angle != 0) shape["angle"].fail("needs a rectangle with center and size");
    const Point low = shape["min"].pair();
    const Point high = shape["max"].pair();
    if (low[0] > high[0] || low[1] > high[1] || std::max(low[0], low[1]) == HUGE_VAL ||
        std::min(high[0], high[1]) == -HUGE_VAL) {
      shape["max"].fail("must lie above and to the right of min");
    }
    return rectangle(low, high);
  }
  if (!shape["center"] || !shape["size"] || shape["min"] || shape["max"])
    shape.fail("needs either min and max, or center and size");
  const Point size = shape["size"].pair();
  return std::make_unique<Rectangle>(shape["center"].pair(), direction(angle),
                                     Interval{-size[0] / 2, size[0] / 2},
                                     Interval{-size[1] / 2, size[1] / 2});
}

}  // namespace

std::unique_ptr<Shape> rectangle(Point low, Point high) {
  return std::make_unique<Rectangle>(Point{}, direction(0), Interval{low[0], high[0]},
                                     Interval{low[1], high[1]});
}

ShapeKind rectangle_kind() {
  using namespace schema;
  const Type corner = pair(number(dimension::length, {.may_be_infinite = true}));
  return {
      variant("rectangle",
              {optional("min", corner, "The lower left corner of the rectangle."),
               optional("max", corner, "The upper right corner of the rectangle."),
               optional("center", point(), "The centre of the rectangle, with size in place of min and max."),
               optional("size", one_or_pair(number(dimension::length, {.low = 0, .may_be_infinite = true})),
                        "The width and height of a rectangle that is given by its centre."),
               with_default("angle", number(), "0",
                            "The rotation of the rectangle about its centre, in degrees anticlockwise.")},
              "A rectangle, whose sides may lie at infinity."),
      read_rectangle};
}

}  // namespace stencilsim
