#pragma once

#include <memory>
#include <vector>

#include "solver/geometry/mesh.hpp"

namespace stencilsim {

/// A closed interval, which may be infinite.
struct Interval {
  double low;
  double high;
};

/// A shape answers row by row, so that painting it costs no more than the cells that it covers.
class Shape {
 public:
  virtual ~Shape() = default;

  /// The bounding box, as intervals along x and y.
  [[nodiscard]] virtual std::array<Interval, 2> bounds() const = 0;
  /// Appends the stretches of the line at y that lie in the shape, from left to right and without overlap.
  /// `slack` settles points on its outline, whatever the rounding: a straight edge moves out by that, and a
  /// round one in. Formulas and images say for themselves where their edges belong.
  virtual void cut(double y, double slack, std::vector<Interval>& stretches) const = 0;
  /// Whether every horizontal line within the bounds gives the same cut, so that one period along y is
  /// enough.
  [[nodiscard]] virtual bool has_equal_rows() const { return false; }
  /// Whether what sticks out of a periodic side comes in at the other.
  [[nodiscard]] virtual bool wraps() const { return true; }

  /// Appends the heights at which the outline has a corner or turns back; for a sampled shape, one
  /// within each thin film. The shape's bounds, and heights
  /// outside `range`, may be left out.
  virtual void add_corner_heights(Interval /*range*/, std::vector<double>& /*heights*/) const {}
  /// Appends those parts of a union that reach into a range of heights. Any other shape appends itself.
  virtual void add_parts(Interval /*range*/, std::vector<const Shape*>& parts) const {
    parts.push_back(this);
  }
  /// Whether the outline is found by sampling points, so that a cut is slow and not exact.
  [[nodiscard]] virtual bool is_sampled() const { return false; }
  /// Whether the outline is a fractal's, which has turns at every scale.
  [[nodiscard]] virtual bool is_rough() const { return false; }
};

/// Widens the pieces by `slack` at both ends, merges those that overlap, and appends them in order, as
/// Shape::cut() must.
void append_merged(std::vector<Interval> pieces, double slack, std::vector<Interval>& stretches);

/// The unit vector at an angle. Exact at right angles, where rounding would tilt an infinite side.
Point direction(double degrees);

/// A rectangle along the axes, between two corners.
std::unique_ptr<Shape> rectangle(Point low, Point high);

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
