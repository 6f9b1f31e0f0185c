// Exact solutions that several tests compare with.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include "solver/case/units.hpp"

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
    const Complex admittance = (is_tm ? index : 1.0 / index) *
                               (bessel_j(m - 1, inside) - bessel_j(m + 1, inside)) / 2.0 /
                               bessel_j(m, inside);
    const Complex outgoing = (hankel(m - 1, size) - hankel(m + 1, size)) / 2.0;
    const Complex a =
        (outgoing.real() - admittance * hankel(m, size).real()) / (outgoing - admittance * hankel(m, size));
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

// The answers of the examples in configs/.

struct RingMode {
  double frequency;
  double q;
};
/// Roots of the determinant of Bessel functions, for 3, 4 and 5 waves around the ring.
inline constexpr std::array ring_modes{RingMode{0.1181917, 77.255}, RingMode{0.1474310, 343.92},
                                       RingMode{0.1757794, 1634.2}};

inline double nanowire_extinction(double wavelength) {
  const double energy = 1.239841984e-6 / wavelength;
  return 25e-9 * cylinder(2 * std::numbers::pi * 25e-9 / wavelength,
                          4.0 - 81.0 / Complex(energy * energy, 0.5 * energy), false)
                     .extinction;
}

inline double bragg_reflection() { return std::pow(std::tanh(4 * std::log(2.3 / 1.45)), 2); }

inline double array_intensity(double degrees) {
  Complex factor;
  for (int i = 0; i < 4; ++i)
    factor += std::polar(1.0, i * std::numbers::pi * (0.5 - std::cos(degrees * std::numbers::pi / 180)));
  return 1e9 * si_vacuum.permeability / 8 * std::norm(factor);
}

/// The pulse's peak, and its way to the top of the pipe and back, as a ray.
inline double radar_echo_time() {
  return std::numbers::sqrt2 / 1.5e9 + 2 * std::hypot(0.02, 0.12 - 0.015) * std::sqrt(6.0) / si_vacuum.speed;
}

/// The middle in time of the energy by which two traces differ.
inline double time_of_difference(const std::vector<double>& time, const std::vector<double>& a,
                                 const std::vector<double>& b) {
  double energy = 0;
  double moment = 0;
  for (std::size_t n = 0; n < time.size(); ++n) {
    energy += std::pow(a.at(n) - b.at(n), 2);
    moment += std::pow(a[n] - b[n], 2) * time[n];
  }
  return moment / energy;
}

inline std::size_t nearest_row(const std::vector<double>& column, double value) {
  return std::ranges::min_element(column, {}, [&](double found) { return std::abs(found - value); }) -
         column.begin();
}

}  // namespace stencilsim::exact
