#include <cmath>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {
namespace {

class Ring final : public Shape {
 public:
  Ring(Point center, Interval radii) : center_(center), radii_(radii) {}

  [[nodiscard]] std::array<Interval, 2> bounds() const override {
    const double outer = radii_.high;
    return {{{center_[0] - outer, center_[0] + outer}, {center_[1] - outer, center_[1] + outer}}};
  }

  void cut(double y, double slack, std::vector<Interval>& stretches) const override {
    const double height = std::abs(y - center_[1]);
    const auto half_chord = [&](double radius) { return std::sqrt((radius - height) * (radius + height)); };
    if (height > radii_.high - slack) return;
    const double outer = half_chord(radii_.high - slack);
    if (height >= radii_.low - slack) {
      stretches.push_back({center_[0] - outer, center_[0] + outer});
      return;
    }
    const double inner = half_chord(radii_.low - slack);
    stretches.push_back({center_[0] - outer, center_[0] - inner});
    stretches.push_back({center_[0] + inner, center_[0] + outer});
  }

  void add_corner_heights(Interval /*range*/, std::vector<double>& heights) const override {
    heights.insert(heights.end(), {center_[1] - radii_.low, center_[1] + radii_.low});
  }

 private:
  Point center_;
  Interval radii_;
};

std::unique_ptr<Shape> read_ring(const Value& shape, const Mesh& /*mesh*/) {
  const auto [inner, outer] = shape["radii"].pair();
  if (inner >= outer) shape["radii"].fail("must be [INNER, OUTER], with the smaller one first");
  return std::make_unique<Ring>(shape["center"].pair(), Interval{inner, outer});
}

}  // namespace

ShapeKind ring_kind() {
  using namespace schema;
  return {variant("ring",
                  {required("center", point(), "The centre of the ring."),
                   required("radii", pair(number(dimension::length, not_negative)),
                            "The inner and outer radius, as [INNER, OUTER].")},
                  "A disc with a concentric hole."),
          read_ring};
}

}  // namespace stencilsim
