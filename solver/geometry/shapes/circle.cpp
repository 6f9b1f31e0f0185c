#include <cmath>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {
namespace {

class Circle final : public Shape {
 public:
  Circle(Point center, double radius) : center_(center), radius_(radius) {}

  [[nodiscard]] std::array<Interval, 2> bounds() const override {
    return {{{center_[0] - radius_, center_[0] + radius_}, {center_[1] - radius_, center_[1] + radius_}}};
  }

  void cut(double y, double slack, std::vector<Interval>& stretches) const override {
    const double radius = radius_ - slack;
    const double height = std::abs(y - center_[1]);
    if (height > radius) return;
    const double half = std::sqrt((radius - height) * (radius + height));
    stretches.push_back({center_[0] - half, center_[0] + half});
  }

 private:
  Point center_;
  double radius_;
};

}  // namespace

std::unique_ptr<Shape> circle(Point center, double radius) {
  return std::make_unique<Circle>(center, radius);
}

ShapeKind circle_kind() {
  using namespace schema;
  return {variant("circle",
                  {required("center", point(), "The centre of the circle."),
                   required("radius", number(dimension::length, positive), "The radius of the circle.")},
                  "A filled circle."),
          [](const Value& shape, const Mesh& /*mesh*/) {
            return circle(shape["center"].pair(), shape["radius"].number());
          }};
}

}  // namespace stencilsim
