#pragma once

#include <memory>
#include <vector>

#include "solver/case/mesh.hpp"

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
  /// Appends the stretches of the line at y that lie within `slack` of the shape.
  virtual void cut(double y, double slack, std::vector<Interval>& stretches) const = 0;
  /// Whether every line within its bounds is cut alike, so that one period of it says all.
  [[nodiscard]] virtual bool has_equal_rows() const { return false; }
};

/// A row of the table of shapes.
struct ShapeKind {
  schema::Key keys;
  std::unique_ptr<Shape> (*read)(const Value& shape) = nullptr;
};

ShapeKind circle_kind();
ShapeKind rectangle_kind();

}  // namespace stencilsim
