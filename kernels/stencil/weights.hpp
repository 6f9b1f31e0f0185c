// The weights of linear stencils. Misuse throws std::invalid_argument.
#pragma once

#include <vector>

#include "kernels/core/extent.hpp"

namespace stencilsim {

class Weights {
 public:
  struct Term {
    int dx;
    int dy;
    double weight;
  };

  /// One for each cell within the reach, row by row from the south-west.
  Weights(Margin reach, const std::vector<double>& values);
  /// An odd number of them, around the cell.
  static Weights along_x(const std::vector<double>& values);
  static Weights along_y(const std::vector<double>& values);
  /// The first is that of the cell at this offset.
  static Weights along_x(const std::vector<double>& values, int first);
  static Weights along_y(const std::vector<double>& values, int first);
  static Weights identity() { return along_x({1.0}); }

  /// Row by row, which is the order that they are added in.
  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  [[nodiscard]] Margin reach() const;

  friend Weights operator+(const Weights& a, const Weights& b);
  friend Weights operator*(double factor, const Weights& weights);
  /// One after the other, as for a mixed derivative.
  friend Weights operator*(const Weights& a, const Weights& b);

 private:
  /// In any order. Those of one cell are added up.
  explicit Weights(std::vector<Term> terms);

  std::vector<Term> terms_;
};

/// For the derivative at `at`, from values at these points, however they are spaced. The order is at least
/// their number less `derivative`. Derivative 0 interpolates.
std::vector<double> derivative_weights(int derivative, const std::vector<double>& points, double at = 0);

/// The fewest evenly spaced ones around a cell that have this order, which is even.
std::vector<double> central_weights(int derivative, int order, double spacing = 1);

}  // namespace stencilsim
