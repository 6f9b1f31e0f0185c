#pragma once

#include <array>
#include <complex>
#include <vector>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim::fdtd {

/// The Hankel functions of the first kind, of the orders 0 and 1.
using HankelPair = std::array<std::complex<double>, 2>;

/// Right to about 10⁻⁶, for z in the first quadrant.
HankelPair hankel_pair(std::complex<double> z);

/// The Hankel functions of k·r, for one k and very many r.
class HankelTable {
 public:
  /// Tabulates as much of the range of distances as repays it, if about `uses` values will be asked for.
  HankelTable(std::complex<double> wavenumber, Interval distances, double uses);

  [[nodiscard]] HankelPair at(double distance) const;

 private:
  std::complex<double> wavenumber_;
  double first_;
  double per_length_;
  std::vector<HankelPair> values_;
};

}  // namespace stencilsim::fdtd
