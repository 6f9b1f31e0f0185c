// Exact solutions that several tests compare with. scripts/reference_values.py computes the tabulated ones.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

#include "solver/case/formula/units.hpp"

namespace stencilsim::exact {

using Complex = std::complex<double>;

/// J of a complex argument, from Bessel's integral, for which the trapezoidal rule converges exponentially.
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

  [[nodiscard]] double absorption() const { return extinction - scattering; }
};

/// The Mie series of a cylinder of radius 1 in vacuum. `size` is 2π over the wavelength. `surface(m)` gives
/// the main field of order m and its slope just outside the cylinder, up to a common factor.
template <class Surface>
Widths mie_series(double size, int orders, const Surface& surface) {
  Widths widths;
  for (int m = 0; m <= orders; ++m) {
    const auto [field, slope] = surface(m);
    const Complex outgoing = (hankel(m - 1, size) - hankel(m + 1, size)) / 2.0;
    const Complex a = (field * outgoing.real() - slope * hankel(m, size).real()) /
                      (field * outgoing - slope * hankel(m, size));
    widths.scattering += (m == 0 ? 4 : 8) / size * std::norm(a);
    widths.extinction += (m == 0 ? 4 : 8) / size * a.real();
  }
  return widths;
}

inline Widths cylinder(double size, Complex epsilon, bool is_tm) {
  const Complex index = std::sqrt(epsilon);
  const Complex inside = index * size;
  return mie_series(size, static_cast<int>(std::abs(inside)) + 4, [&](int m) {
    return std::pair(bessel_j(m, inside), (is_tm ? index : 1.0 / index) *
                                              (bessel_j(m - 1, inside) - bessel_j(m + 1, inside)) / 2.0);
  });
}

inline Widths pec_cylinder(double size, bool is_tm) {
  return mie_series(size, static_cast<int>(size) + 6,
                    [&](int /*m*/) { return is_tm ? std::pair(0.0, 1.0) : std::pair(1.0, 0.0); });
}

/// The Lorentz-Drude model of Rakić et al., Appl. Opt. 37, 5271 (1998). Energies are in eV.
struct Metal {
  struct Oscillator {
    double strength;
    double damping;
    double energy;
  };
  double plasma_energy;
  std::array<Oscillator, 6> oscillators;

  [[nodiscard]] Complex permittivity(double wavelength) const {
    const double photon = 1.239841984e-6 / wavelength;
    Complex sum = 1;
    for (const auto& [strength, damping, energy] : oscillators)
      sum += strength * plasma_energy * plasma_energy /
             Complex(energy * energy - photon * photon, -photon * damping);
    return sum;
  }
};
inline constexpr Metal silver{9.01,
                              {{{0.845, 0.048, 0},
                                {0.065, 3.886, 0.816},
                                {0.124, 0.452, 4.481},
                                {0.011, 0.065, 8.185},
                                {0.840, 0.916, 9.083},
                                {5.646, 2.419, 20.29}}}};
inline constexpr Metal gold{9.03,
                            {{{0.760, 0.053, 0},
                              {0.024, 0.241, 0.415},
                              {0.010, 0.345, 0.830},
                              {0.071, 0.870, 2.969},
                              {0.601, 2.494, 4.304},
                              {4.384, 2.214, 13.32}}}};

/// The power that a film in vacuum transmits. `size` is 2π times its thickness over the wavelength.
inline double film_transmission(double size, Complex epsilon) {
  const Complex n = std::sqrt(epsilon);
  return 1 / std::norm(std::cos(n * size) - Complex(0, 0.5) * (n + 1.0 / n) * std::sin(n * size));
}

/// The n-th root of a function, counting from 0 and searching from `high` down.
template <class Function>
double root_from_above(const Function& function, double low, double high, int nth) {
  constexpr int steps = 100000;
  const auto at = [&](double i) { return std::lerp(high, low, i / steps); };
  for (int i = 1; i + 1 < steps; ++i) {
    if (function(at(i)) * function(at(i + 1)) < 0 && nth-- == 0) return at(i + 0.5);
  }
  return NAN;
}

/// The propagation constant of a mode of a slab of thickness 1 in vacuum.
inline double slab_wavenumber(double frequency, double index, int order, bool is_tm) {
  const double k = 2 * std::numbers::pi * frequency;
  const auto mismatch = [&](double n) {
    const double inside = std::sqrt(index * index - n * n);
    const double outside = std::sqrt(n * n - 1) * (is_tm ? 1 : index * index);
    return k * inside - 2 * std::atan2(outside, inside) - order * std::numbers::pi;
  };
  return k * root_from_above(mismatch, 1, index, 0);
}

/// The propagation constant of a mode along periodic layers of index 2 and thickness 1, with gaps of 0.6.
/// `across` is the Bloch vector across the layers.
inline double stack_wavenumber(double frequency, double across, int order, bool is_tm) {
  const double k = 2 * std::numbers::pi * frequency;
  const auto mismatch = [&](double n) {
    const Complex layer = k * std::sqrt(Complex(4 - n * n));
    const Complex gap = k * std::sqrt(Complex(1 - n * n));
    const Complex ratio = layer / gap / (is_tm ? 1.0 : 4.0);
    const Complex half_trace = std::cos(layer) * std::cos(0.6 * gap) -
                               (ratio + 1.0 / ratio) / 2.0 * std::sin(layer) * std::sin(0.6 * gap);
    return half_trace.real() - std::cos(2 * std::numbers::pi * across * 1.6);
  };
  return k * root_from_above(mismatch, 0.01, 2, order);
}

// The answers of the examples in configs/.

struct Bands {
  double k;
  std::array<double, 2> frequencies;
};
/// The two lowest bands of the lattice of rods, from an expansion in 1257 plane waves.
inline constexpr std::array rod_bands{Bands{1, {0.27471, 0.44252}}, Bands{2, {0.32240, 0.54884}},
                                      Bands{2.5, {0.23231, 0.51678}}};

/// The power in the grating's transmitted orders −3 to 2, from RCWA with 241 orders.
inline constexpr std::array grating_orders{0.011157, 0.096677, 0.311723, 0.076537, 0.433867, 0.030112};

struct RidgeWave {
  double width;
  double power;
  double degrees;
};
/// The wave that the metasurface's cell transmits, from RCWA with 241 orders.
inline constexpr std::array ridge_waves{RidgeWave{60e-9, 0.93384, 56.077},
                                        RidgeWave{120e-9, 0.80691, -176.519},
                                        RidgeWave{240e-9, 0.93973, -69.099}};

/// The power in the coupler's cross port at 1.55 µm, from FDFD at 20 and 10 nm, extrapolated.
inline constexpr double coupler_cross_power = 0.4949;

/// The fraction of the fibre's beam in the grating coupler's guide at 1.55 µm, from FDFD at 10 and 5 nm,
/// extrapolated.
inline constexpr double fibre_coupling = 0.5360;

/// The power of a Gaussian beam of wavelength 1 and amplitude 1 in vacuum, summed over its plane waves.
inline double beam_power(double waist) {
  constexpr int points = 1000;
  using std::numbers::pi;
  double sum = 0;
  for (int i = 0; i < points; ++i) {
    const double sine = (2.0 * i + 1) / points - 1;
    sum += std::sqrt(1 - sine * sine) * std::exp(-2 * std::pow(pi * waist * sine, 2));
  }
  return pi * waist * waist * sum / points;
}

/// The share of a weak pump's power that the example's silica turns into the third harmonic.
inline double third_harmonic_share() {
  // Malitson's indices at 1550 nm and at a third of that.
  constexpr double of_pump = 1.4440236;
  constexpr double of_harmonic = 1.4614467;
  constexpr double phase = 3 * 2 * std::numbers::pi * 10e-6 / 1550e-9;
  const double mismatch = phase * (of_harmonic - of_pump) / 2;
  const double field = phase * 2e-22 * 1e18 / (8 * of_harmonic) * std::sin(mismatch) / mismatch;
  return of_harmonic / of_pump * field * field;
}

inline double mirror_purcell(double wavelength) {
  return 1 - std::cyl_bessel_j(0, 4 * std::numbers::pi * 300e-9 / wavelength);
}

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

inline double gold_transmission(double thickness, double wavelength) {
  return film_transmission(2 * std::numbers::pi * thickness / wavelength, gold.permittivity(wavelength));
}

inline double bragg_reflection() { return std::pow(std::tanh(4 * std::log(2.3 / 1.45)), 2); }

inline double array_intensity(double degrees) {
  Complex factor;
  for (int i = 0; i < 4; ++i)
    factor += std::polar(1.0, i * std::numbers::pi * (0.5 - std::cos(degrees * std::numbers::pi / 180)));
  return 1e9 * si_vacuum.permeability / 8 * std::norm(factor);
}

/// The time of the pulse's peak, plus a ray's travel time to the top of the pipe and back.
inline double radar_echo_time() {
  return std::numbers::sqrt2 / 1.5e9 + 2 * std::hypot(0.02, 0.12 - 0.015) * std::sqrt(6.0) / si_vacuum.speed;
}

/// The centroid in time of the squared difference between two traces.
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
