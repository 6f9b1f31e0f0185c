#pragma once

#include <memory>
#include <vector>

#include "solver/geometry/mesh.hpp"

namespace stencilsim {

/// Closed, and possibly infinite.
struct Interval {
  double low;
  double high;
};

/// A shape answers row by row, so that painting it costs no more than the cells that it covers.
class Shape {
 public:
  virtual ~Shape() = default;

  /// Along x and y.
  [[nodiscard]] virtual std::array<Interval, 2> bounds() const = 0;
  /// Appends the stretches of the line at y that lie in the shape, from left to right and without overlap.
  /// `slack` settles points on its outline, whatever the rounding: a straight edge moves out by that, and a
  /// round one in. Formulas and images say for themselves where their edges belong.
  virtual void cut(double y, double slack, std::vector<Interval>& stretches) const = 0;
  /// Whether every line within its bounds is cut alike, so that one period of it says all.
  [[nodiscard]] virtual bool has_equal_rows() const { return false; }
  /// Whether what sticks out of a periodic side comes in at the other.
  [[nodiscard]] virtual bool wraps() const { return true; }

  /// Appends the heights at which its outline has a corner or turns back. Its bounds, and heights outside
  /// `range`, need not be among them.
  virtual void add_corner_heights(Interval /*range*/, std::vector<double>& /*heights*/) const {}
  /// Appends the shapes of which it is the union, as far as they reach into a range of heights.
  virtual void add_parts(Interval /*range*/, std::vector<const Shape*>& parts) const {
    parts.push_back(this);
  }
  /// Whether its outline is found by trying points, so that a cut is slow and not exact.
  [[nodiscard]] virtual bool is_sampled() const { return false; }
};

/// Appends pieces, each wider by `slack` at both ends, as Shape::cut() has to.
void append_merged(std::vector<Interval> pieces, double slack, std::vector<Interval>& stretches);

/// The unit vector at an angle. It is exact at right angles, where rounding would tilt an infinite side.
Point direction(double degrees);

/// Where a shape's `repeat` puts its copies.
struct Repeat {
  std::array<double, 2> count{1, 1};
  std::array<Point, 2> steps{};

  [[nodiscard]] double copies() const { return count[0] * count[1]; }
  [[nodiscard]] Point shift(double i, double j) const {
    return {i * steps[0][0] + j * steps[1][0], i * steps[0][1] + j * steps[1][1]};
  }
};

Repeat read_repeat(const Value& repeat);

/// A row of the table of shapes.
struct ShapeKind {
  schema::Key keys;
  std::unique_ptr<Shape> (*read)(const Value& shape, const Mesh& mesh) = nullptr;
};

ShapeKind circle_kind();
ShapeKind ring_kind();
ShapeKind ellipse_kind();
ShapeKind rectangle_kind();
ShapeKind polygon_kind();
ShapeKind formula_kind();
ShapeKind image_kind();
ShapeKind gds_kind();

}  // namespace stencilsim
