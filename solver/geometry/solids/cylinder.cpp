#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/geometry/solids/solid.hpp"

namespace stencilsim {
namespace {

double dot(const Point3& a, const Point3& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

struct Rod {
  Point3 from;
  /// The unit vector along its axis.
  Point3 along;
  double length;
  double radius;

  [[nodiscard]] Interval bounds(int a) const {
    const double rim = radius * std::hypot(along[(a + 1) % 3], along[(a + 2) % 3]);
    return {from[a] + std::min(0.0, length * along[a]) - rim,
            from[a] + std::max(0.0, length * along[a]) + rim};
  }

  /// Appends the stretch of the line along axis `a` through a point. See Shape::cut() for the slack.
  void cut(int a, Point3 point, double slack, std::vector<Interval>& stretches) const {
    for (int i = 0; i < 3; ++i) point[i] = i == a ? 0 : point[i] - from[i];
    const double height = dot(point, along);
    // Seen along the rod, the line starts at `point` and moves by `drift`.
    Point3 drift{};
    for (int i = 0; i < 3; ++i) {
      point[i] -= height * along[i];
      drift[i] = (i == a ? 1 : 0) - along[a] * along[i];
    }
    const double speed_squared = dot(drift, drift);
    const double nearest = speed_squared > 0 ? -dot(point, drift) / speed_squared : 0;
    for (int i = 0; i < 3; ++i) point[i] += nearest * drift[i];
    const double room = (radius - slack) * (radius - slack) - dot(point, point);
    if (room <= 0) return;
    const double half = speed_squared > 0 ? std::sqrt(room / speed_squared) : HUGE_VAL;
    Interval inside{nearest - half, nearest + half};
    if (along[a] != 0) {
      const double first = (-slack - height) / along[a];
      const double second = (length + slack - height) / along[a];
      inside = {std::max(inside.low, std::min(first, second)),
                std::min(inside.high, std::max(first, second))};
    } else if (height < -slack || height > length + slack) {
      return;
    }
    if (inside.low <= inside.high) stretches.push_back({from[a] + inside.low, from[a] + inside.high});
  }
};

class RodSection final : public Shape {
 public:
  RodSection(const Rod& rod, double z) : rod_(rod), z_(z) {}

  /// No point lies further than the radius from the part of the axis that is within the radius of this
  /// height.
  [[nodiscard]] std::array<Interval, 2> bounds() const override {
    Rod near = rod_;
    if (const double rise = rod_.along[2]; rise != 0) {
      const double middle = (z_ - rod_.from[2]) / rise;
      const double first = std::clamp(middle - rod_.radius / std::abs(rise), 0.0, rod_.length);
      near.length = std::clamp(middle + rod_.radius / std::abs(rise), 0.0, rod_.length) - first;
      for (int a = 0; a < 3; ++a) near.from[a] += first * rod_.along[a];
    }
    return {near.bounds(0), near.bounds(1)};
  }

  void cut(double y, double slack, std::vector<Interval>& stretches) const override {
    rod_.cut(0, {0, y, z_}, slack, stretches);
  }

  /// Where the axis meets the planes of the two ends: all of a thin disc's section may lie between those.
  void add_corner_heights(Interval /*range*/, std::vector<double>& heights) const override {
    if (rod_.along[0] != 0 || rod_.along[1] == 0) return;
    for (const double end : {0.0, rod_.length})
      heights.push_back(rod_.from[1] + (end - (z_ - rod_.from[2]) * rod_.along[2]) / rod_.along[1]);
  }

 private:
  Rod rod_;
  double z_;
};

class Cylinder final : public Solid {
 public:
  explicit Cylinder(const Rod& rod) : rod_(rod) {}

  [[nodiscard]] std::array<Interval, 3> bounds() const override {
    return {rod_.bounds(0), rod_.bounds(1), rod_.bounds(2)};
  }
  [[nodiscard]] std::shared_ptr<const Shape> section(double z) const override {
    return std::make_shared<RodSection>(rod_, z);
  }
  [[nodiscard]] UprightLines upright_lines(double y) const override {
    return [this, y](double x, std::vector<Interval>& stretches) { rod_.cut(2, {x, y, 0}, 0, stretches); };
  }

 private:
  Rod rod_;
};

std::unique_ptr<Solid> read_cylinder(const Value& cylinder, const Mesh& /*mesh*/) {
  Rod rod{point_of(cylinder["from"]), point_of(cylinder["to"]), 0, cylinder["radius"].number()};
  for (int a = 0; a < 3; ++a) rod.along[a] -= rod.from[a];
  rod.length = std::hypot(rod.along[0], rod.along[1], rod.along[2]);
  if (!std::isnormal(rod.length)) cylinder["to"].fail("must differ from 'from'");
  for (double& part : rod.along) part /= rod.length;
  return std::make_unique<Cylinder>(rod);
}

}  // namespace

SolidKind cylinder_kind() {
  using namespace schema;
  const Type end = list(number(dimension::length), 3, 3);
  return {variant("cylinder",
                  {required("from", end, "The centre of one end of the cylinder."),
                   required("to", end, "The centre of the other end."),
                   required("radius", number(dimension::length, positive), "The radius of the cylinder.")},
                  "A filled cylinder with flat ends, for phase fields on a 3D grid."),
          read_cylinder};
}

}  // namespace stencilsim
