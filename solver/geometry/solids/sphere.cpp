#include <cmath>

#include "solver/geometry/solids/solid.hpp"

namespace stencilsim {
namespace {

class Sphere final : public Solid {
 public:
  Sphere(Point3 center, double radius) : center_(center), radius_(radius) {}

  [[nodiscard]] std::array<Interval, 3> bounds() const override {
    const auto around = [&](int a) { return Interval{center_[a] - radius_, center_[a] + radius_}; };
    return {around(0), around(1), around(2)};
  }

  [[nodiscard]] std::shared_ptr<const Shape> section(double z) const override {
    const double radius = radius_at(z - center_[2]);
    return radius > 0 ? circle({center_[0], center_[1]}, radius) : nullptr;
  }

  [[nodiscard]] UprightLines upright_lines(double y) const override {
    return [this, y](double x, std::vector<Interval>& stretches) {
      if (const double half = radius_at(std::hypot(x - center_[0], y - center_[1])); half > 0)
        stretches.push_back({center_[2] - half, center_[2] + half});
    };
  }

 private:
  /// The radius of the section at this distance from the centre.
  [[nodiscard]] double radius_at(double distance) const {
    return std::sqrt(std::fmax(0, (radius_ - distance) * (radius_ + distance)));
  }

  Point3 center_;
  double radius_;
};

}  // namespace

SolidKind sphere_kind() {
  using namespace schema;
  return {variant("sphere",
                  {required("center", list(number(dimension::length), 3, 3), "The centre of the sphere."),
                   required("radius", number(dimension::length, positive), "The radius of the sphere.")},
                  "A filled sphere, for phase fields on a 3D grid."),
          [](const Value& sphere, const Mesh& /*mesh*/) -> std::unique_ptr<Solid> {
            return std::make_unique<Sphere>(point_of(sphere["center"]), sphere["radius"].number());
          }};
}

}  // namespace stencilsim
