// Exact solutions that several tests compare with.
#pragma once

#include <cmath>
#include <complex>
#include <numbers>

namespace stencilsim::exact {

using Complex = std::complex<double>;

/// By its integral, for which the trapezoidal rule converges at once.
inline Complex bessel_j(int order, Complex z) {
  constexpr int points = 128;
  Complex sum;
  for (int i = 0; i < points; ++i) {
    const double angle = 2 * std::numbers::pi * i / points;
    sum += std::exp(Complex(0, 1) * (z * std::sin(angle) - order * angle));
  }
  return sum / double{points};
}

inline Complex hankel(int order, double x) {
  const double sign = order < 0 && order % 2 != 0 ? -1 : 1;
  return sign * Complex(std::cyl_bessel_j(std::abs(order), x), std::cyl_neumann(std::abs(order), x));
}

struct Widths {
  double scattering = 0;
  double extinction = 0;
};

/// The Mie series of a cylinder of radius 1 in vacuum. `size` is 2π over the wavelength.
inline Widths cylinder(double size, Complex epsilon, bool is_tm) {
  const Complex index = std::sqrt(epsilon);
  Widths widths;
  for (int m = 0; m <= size * std::abs(index) + 4; ++m) {
    const Complex inside = index * size;
    const Complex admittance = (is_tm ? index : 1.0 / index) * (bessel_j(m - 1, inside) - bessel_j(m + 1, inside)) / 2.0 / bessel_j(m, inside);
    const Complex outgoing = (hankel(m - 1, size) - hankel(m + 1, size)) / 2.0;
    const Complex a = (outgoing.real() - admittance * hankel(m, size).real()) / (outgoing - admittance * hankel(m, size));
    widths.scattering += (m == 0 ? 4 : 8) / size * std::norm(a);
    widths.extinction += (m == 0 ? 4 : 8) / size * a.real();
  }
  return widths;
}

/// The power that a film in vacuum transmits. `size` is 2π times its thickness over the wavelength.
inline double film_transmission(double size, Complex epsilon) {
  const Complex n = std::sqrt(epsilon);
  return 1 / std::norm(std::cos(n * size) - Complex(0, 0.5) * (n + 1.0 / n) * std::sin(n * size));
}

}  // namespace stencilsim::exact
