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

  /// Appends the heights at which the outline has a corner or turns back; for a sampled shape, one within
  /// each thin film. The shape's bounds, and heights outside `range`, may be left out.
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

std::unique_ptr<Shape> circle(Point center, double radius);

/// Where a shape's `repeat` puts its copies.
struct Repeat {
  std::array<int, 3> count{1, 1, 1};
  std::array<Point3, 3> steps{};

  [[nodiscard]] double copies() const { return 1.0 * count[0] * count[1] * count[2]; }
  /// The copies are numbered along the first step first.
  [[nodiscard]] Point3 shift(int copy) const;
  /// All that some copy brings onto the grid along an axis, or within a cell of it.
  [[nodiscard]] Interval visible_along(int a, const Axis& axis) const;
};

Repeat read_repeat(const Value& repeat, const Mesh& mesh);

/// The points where a condition of x and y holds, as far as the copies can bring them onto the grid.
std::unique_ptr<Shape> points_where(const Formula& condition, const Mesh& mesh, const Repeat& repeat);

/// Throws InputError if the keys of a shape of the kind `formula` do not suit the grid.
void check_formula_shape(const Value& shape, const Mesh& mesh, const Repeat& repeat);

/// A row of the table of shapes.
struct ShapeKind {
  schema::Key keys;
  /// Null for `gds`, which needs more: see read_gds().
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
