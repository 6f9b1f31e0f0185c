// Exact solutions above a half-space that fills y < 0, with vacuum above it.
#pragma once

#include "tests/solver/fdtd/exact.hpp"

namespace stencilsim::exact {

/// Fresnel's factor on the main field of a wave from the vacuum, whose kx is `along` times its k.
inline Complex ground_reflection(Complex epsilon, double along, bool is_tm) {
  const Complex above = std::sqrt(Complex(1 - along * along));
  const Complex below = std::sqrt(epsilon - along * along) / (is_tm ? 1.0 : epsilon);
  return (above - below) / (above + below);
}

/// The main field at a height of a plane wave that travels at `degrees`, and is 1 at the origin without the
/// interface. `height` is in radians of the vacuum's wave, and not negative.
inline Complex field_over_ground(Complex epsilon, double degrees, double height, bool is_tm) {
  const double angle = degrees * std::numbers::pi / 180;
  const bool is_from_below = std::sin(angle) > 0;
  const double along = std::cos(angle) * (is_from_below ? std::sqrt(epsilon.real()) : 1);
  const Complex rising = std::exp(Complex(0, height) * std::sqrt(Complex(1 - along * along)));
  const Complex reflection = ground_reflection(epsilon, along, is_tm);
  return is_from_below ? (1.0 - reflection) * rising : 1.0 / rising + reflection * rising;
}

/// A rod over a lossless ground, in cylindrical waves. The ground returns each outgoing wave as standing
/// ones, by a Sommerfeld integral over its plane waves. Lengths are in radians of the vacuum's wave.
class RodOverGround {
 public:
  RodOverGround(double radius, double height, Complex rod, double ground, bool is_tm)
      : height_(height), ground_(ground), is_tm_(is_tm) {
    const Complex index = std::sqrt(rod);
    for (int m = -orders; m <= orders; ++m) {
      const Complex inner = (is_tm ? index : 1.0 / index) *
                            (j(m - 1, index * radius) - j(m + 1, index * radius)) / j(m, index * radius);
      const Complex outer = hankel(m - 1, radius) - hankel(m + 1, radius) - inner * hankel(m, radius);
      answers_.push_back(-(j(m - 1, radius) - j(m + 1, radius) - inner * j(m, radius)) / outer);
    }
    for (int sum = -2 * orders; sum <= 2 * orders; ++sum) integrals_.push_back(sommerfeld(sum));
  }

  /// For a wave that travels at `degrees`.
  [[nodiscard]] Widths widths(double degrees) const {
    const std::vector<Complex> direct = standing_waves(degrees);
    std::vector<Complex> outgoing(direct.size());
    for (int bounce = 0; bounce < 100; ++bounce) {
      for (int m = 0; m <= 2 * orders; ++m) outgoing[m] = answers_[m] * (direct[m] + echo(m, outgoing));
    }
    const double index = std::sin(degrees * std::numbers::pi / 180) > 0 ? std::sqrt(ground_) : 1;
    const double scale = is_tm_ ? 4 / index : 4 * index;
    Widths sum;
    for (int m = 0; m <= 2 * orders; ++m) {
      sum.scattering += scale * (std::conj(outgoing[m]) * (outgoing[m] + echo(m, outgoing))).real();
      sum.extinction -= scale * (std::conj(outgoing[m]) * direct[m]).real();
    }
    return sum;
  }

 private:
  static constexpr int orders = 14;
  static constexpr Complex i{0, 1};

  /// Bessel's J from its series, which keeps the small values of high orders accurate.
  static Complex j(int order, Complex z) {
    const int n = std::abs(order);
    Complex term = std::pow(order < 0 ? -z / 2.0 : z / 2.0, n) / std::tgamma(n + 1);
    Complex sum;
    for (int k = 1; k < 40; ++k) {
      sum += term;
      term *= -z * z / (4.0 * k * (k + n));
    }
    return sum;
  }

  [[nodiscard]] Complex sommerfeld(int order) const {
    constexpr int points = 1000;
    const double deepest = std::asinh(50 / height_);
    Complex sum;
    for (int p = 0; p < points; ++p) {
      const double angle = std::numbers::pi * (p + 0.5) / points;
      const double depth = deepest * (p + 0.5) / points;
      sum += ground_reflection(ground_, std::cos(angle), is_tm_) *
             std::polar(1.0, 2 * height_ * std::sin(angle) - order * angle);
      sum -= i * deepest / std::numbers::pi * ground_reflection(ground_, std::cosh(depth), is_tm_) *
             std::exp(-2 * height_ * std::sinh(depth)) *
             (std::exp(order * depth) + (order % 2 == 0 ? 1 : -1) * std::exp(-order * depth));
    }
    return sum / double{points};
  }

  /// The standing wave with the index m that the ground makes of these outgoing ones.
  [[nodiscard]] Complex echo(int m, const std::vector<Complex>& outgoing) const {
    constexpr std::array<Complex, 4> powers{1, i, -1, -i};
    Complex sum;
    for (int n = 0; n <= 2 * orders; ++n) sum += powers[(m - n) & 3] * integrals_[m + n] * outgoing[n];
    return sum;
  }

  /// The field over the bare ground, in standing waves about the rod.
  [[nodiscard]] std::vector<Complex> standing_waves(double degrees) const {
    const double angle = degrees * std::numbers::pi / 180;
    const bool is_from_below = std::sin(angle) > 0;
    const double along = std::cos(angle) * (is_from_below ? std::sqrt(ground_) : 1);
    const Complex up = std::sqrt(Complex(1 - along * along));
    const Complex falling = is_from_below ? 0 : std::exp(-i * up * height_);
    const Complex rising = field_over_ground(ground_, degrees, height_, is_tm_) - falling;
    std::vector<Complex> waves;
    for (int m = -orders; m <= orders; ++m)
      waves.push_back(rising * std::pow(i * along + up, m) + falling * std::pow(i * along - up, m));
    return waves;
  }

  double height_;
  double ground_;
  bool is_tm_;
  /// The outgoing wave with which the rod answers each standing one, from the order −orders on.
  std::vector<Complex> answers_;
  /// By the sum of two indices.
  std::vector<Complex> integrals_;
};

}  // namespace stencilsim::exact
