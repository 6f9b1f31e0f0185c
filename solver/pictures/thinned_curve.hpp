#pragma once

#include <vector>

#include "solver/pictures/figure.hpp"

namespace stencilsim::pictures {

/// Takes any number of points in any order, and keeps the lowest and the highest in each column of pixels.
class ThinnedCurve {
 public:
  /// The ruler must outlive the curve.
  ThinnedCurve(const Ruler& x, int columns) : x_(&x), columns_(columns) {}

  void add(Point point);

  /// The kept points, from the ruler's first end to its last.
  [[nodiscard]] std::vector<Point> points() const;
  /// Each column's value furthest from 0: interpolated if the column has no point, and NaN beyond the curve.
  [[nodiscard]] std::vector<double> peaks() const;

 private:
  /// A column of pixels. Its values are NaN until it gets a plottable one.
  struct Column {
    int index;
    Point lowest;
    Point highest;

    [[nodiscard]] double peak() const { return -lowest[1] > highest[1] ? lowest[1] : highest[1]; }
  };

  const Ruler* x_;
  int columns_;
  /// The columns that have a point, by rising index.
  std::vector<Column> filled_;
};

}  // namespace stencilsim::pictures
