// What a material is at one place.
#pragma once

#include <cmath>

#include "solver/fdtd/materials/permittivity.hpp"
#include "solver/geometry/mesh.hpp"

namespace stencilsim::fdtd {

/// The traceless part of a permittivity in the plane: εxx = ε + xx, εyy = ε − xx, and εxy = xy. The principal
/// values are ε ± size().
struct Deviator {
  double xx = 0;
  double xy = 0;

  [[nodiscard]] double size() const { return std::hypot(xx, xy); }
  explicit operator bool() const { return xx != 0 || xy != 0; }
};

/// `epsilon` is the mean of the principal values in the plane. Losses and poles are isotropic.
struct Substance : Permittivity {
  Deviator deviator = {};

  /// Where the axes are turned, the principal values may differ by at most this factor. The grid couples Ex
  /// and Ey through a mean over four points, which leaves a far larger anisotropy badly resolved.
  static constexpr double most_turned_ratio = 10;

  [[nodiscard]] bool is_positive() const {
    return epsilon > (deviator ? deviator.size() : 0) && std::isfinite(epsilon);
  }
  [[nodiscard]] bool is_too_anisotropic() const {
    return deviator.xy != 0 &&
           epsilon + deviator.size() > (most_turned_ratio + 1e-9) * (epsilon - deviator.size());
  }
  /// n·ε·n, for a unit vector n.
  [[nodiscard]] double epsilon_along(Point n) const {
    return epsilon + deviator.xx * (n[0] * n[0] - n[1] * n[1]) + 2 * deviator.xy * n[0] * n[1];
  }
};

}  // namespace stencilsim::fdtd
