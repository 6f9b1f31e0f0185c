#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {

/// A solid answers plane by plane with shapes, so that all that works on those serves volumes too.
class Solid {
 public:
  /// Appends the stretches of z in which the upright line at x lies in the solid.
  using UprightLines = std::function<void(double x, std::vector<Interval>& stretches)>;

  virtual ~Solid() = default;

  [[nodiscard]] virtual std::array<Interval, 3> bounds() const = 0;
  /// The section at a height within the bounds. Null if that misses the solid.
  [[nodiscard]] virtual std::shared_ptr<const Shape> section(double z) const = 0;
  /// The upright lines at a y within the bounds, for any x within them.
  [[nodiscard]] virtual UprightLines upright_lines(double y) const = 0;

  /// Whether what sticks out of a periodic side comes in at the other.
  [[nodiscard]] virtual bool wraps() const { return true; }
  /// Whether one period along an axis shows all of it, however long it is.
  [[nodiscard]] virtual bool is_uniform_along(int /*axis*/) const { return false; }
  /// Appends the heights within the bounds at which the section may jump.
  virtual void add_ledges(std::vector<double>& /*heights*/) const {}
};

/// A row of the table of solids.
struct SolidKind {
  schema::Key keys;
  std::unique_ptr<Solid> (*read)(const Value& solid, const Mesh& mesh) = nullptr;
};

SolidKind sphere_kind();
SolidKind box_kind();
SolidKind cylinder_kind();
/// These two take the place of the 2D shapes of their names.
SolidKind formula_solid_kind();
SolidKind voxels_kind();

/// A shape that runs through these heights.
std::unique_ptr<Solid> prism(std::shared_ptr<const Shape> shape, Interval heights = {-HUGE_VAL, HUGE_VAL});

inline Point3 point_of(const Value& list) {
  return {list.part(0).number(), list.part(1).number(), list.part(2).number()};
}

}  // namespace stencilsim
