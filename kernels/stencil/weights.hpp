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
    int dz;
    double weight;
  };

  /// Takes a weight for each cell within the reach, row by row from the south-west and plane by plane from
  /// below.
  Weights(Margin reach, const std::vector<double>& values);
  /// Takes an odd number of weights, centred on the cell.
  static Weights along_x(const std::vector<double>& values);
  static Weights along_y(const std::vector<double>& values);
  static Weights along_z(const std::vector<double>& values);
  /// Takes the weights of consecutive cells, beginning at the offset `first`.
  static Weights along_x(const std::vector<double>& values, int first);
  static Weights along_y(const std::vector<double>& values, int first);
  static Weights along_z(const std::vector<double>& values, int first);
  static Weights identity() { return along_x({1.0}); }

  /// The terms row by row and plane by plane, which is the order in which they are summed.
  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  [[nodiscard]] Margin reach() const;

  friend Weights operator+(const Weights& a, const Weights& b);
  friend Weights operator*(double factor, const Weights& weights);
  /// Composition: the same as applying one stencil after the other, as for a mixed derivative.
  friend Weights operator*(const Weights& a, const Weights& b);

 private:
  /// Takes terms in any order, and adds up those with the same offset.
  explicit Weights(std::vector<Term> terms);

  std::vector<Term> terms_;
};

/// Finite-difference weights for a derivative at `at`, from values at arbitrarily spaced points. The order of
/// accuracy is at least the number of points less `derivative`. Derivative 0 interpolates.
std::vector<double> derivative_weights(int derivative, const std::vector<double>& points, double at = 0);

/// The weights of the narrowest central difference with this order of accuracy, which must be even.
std::vector<double> central_weights(int derivative, int order, double spacing = 1);

}  // namespace stencilsim
