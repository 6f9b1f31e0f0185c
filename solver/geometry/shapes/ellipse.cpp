#include <cmath>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {
namespace {

class Ellipse final : public Shape {
 public:
  Ellipse(Point center, Point radii, Point along) : center_(center), radii_(radii), along_(along) {}

  [[nodiscard]] std::array<Interval, 2> bounds() const override {
    const double x = std::hypot(radii_[0] * along_[0], radii_[1] * along_[1]);
    const double y = std::hypot(radii_[0] * along_[1], radii_[1] * along_[0]);
    return {{{center_[0] - x, center_[0] + x}, {center_[1] - y, center_[1] + y}}};
  }

  /// Uses the fact that a rotated ellipse is an upright one, sheared along x.
  void cut(double y, double slack, std::vector<Interval>& stretches) const override {
    const double a = radii_[0] - slack;
    const double b = radii_[1] - slack;
    if (a <= 0 || b <= 0) return;
    const double top = std::hypot(a * along_[1], b * along_[0]);
    const double height = (y - center_[1]) / top;
    if (std::abs(height) > 1) return;
    const double middle = center_[0] + height * along_[0] * along_[1] * (a - b) / top * (a + b);
    const double half = a / top * b * std::sqrt((1 - height) * (1 + height));
    stretches.push_back({middle - half, middle + half});
  }

 private:
  Point center_;
  Point radii_;
  Point along_;
};

}  // namespace

ShapeKind ellipse_kind() {
  using namespace schema;
  return {variant("ellipse",
                  {required("center", point(), "The centre of the ellipse."),
                   required("radii", pair(number(dimension::length, positive)),
                            "The semi-axes along x and y, before the ellipse is rotated."),
                   with_default("angle", number(), "0",
                                "The rotation of the ellipse about its centre, in degrees anticlockwise.")},
                  "A filled ellipse."),
          [](const Value& shape, const Mesh& /*mesh*/) -> std::unique_ptr<Shape> {
            return std::make_unique<Ellipse>(shape["center"].pair(), shape["radii"].pair(),
                                             direction(shape["angle"].number()));
          }};
}

}  // namespace stencilsim
