#include "solver/fdtd/absorber/ladder.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim::fdtd {
namespace {

/// At this rate the energy would take 10⁸ steps to double.
constexpr double negligible_growth = 1e-8;

template <class Function>
double largest_over(Interval range, int samples, const Function& function) {
  double largest = 0;
  for (int i = 0; i <= samples; ++i)
    largest = std::max(largest, function(range.low * std::pow(range.high / range.low, 1.0 * i / samples)));
  return largest;
}

}  // namespace

double Ladder::as_stepped(double omega) const {
  return omega / std::sqrt(1 - std::pow(omega * courant_ / 2, 2));
}

std::complex<double> Ladder::admittance(double omega, double along_squared, double decay_squared) const {
  using Complex = std::complex<double>;
  omega = as_stepped(omega);
  const int wall = static_cast<int>(profile_.size()) - 1;

  // Integrates the main field and its stretched slope from the wall to the absorber's inner face.
  Complex field = wall % 2 == 0 ? 0 : profile_[wall].stretch(omega) / 2.0;
  Complex slope = 1;
  for (int i = wall - 1; i > 0; --i) {
    const Stratum& stratum = profile_[i];
    if (i % 2 == 1) {
      field += stratum.stretch(omega) * slope;
      continue;
    }
    const Complex lossy(1, stratum.loss / omega);
    const Complex across =
        along_squared * std::conj(lossy) / std::norm(lossy) - (along_squared - decay_squared);
    slope += stratum.stretch(omega) * across * field;
    // Only the ratio of slope to field matters, so both are kept near 1.
    const double scale = 1 / std::sqrt(std::norm(field) + std::norm(slope));
    field *= scale;
    slope *= scale;
  }
  return slope * std::conj(field) / std::norm(field);
}

double Ladder::echo(double omega, double along, double across) const {
  const std::complex<double> sheet =
      along * along * (1.0 / std::complex(1.0, profile_.front().loss / omega) - 1.0);
  // The field one cell behind the face, over that on it.
  const std::complex<double> behind = 1.0 - admittance(omega, along * along, -across * across) - sheet;
  const std::complex<double> onward = std::polar(1.0, 2 * std::asin(across / 2));
  return std::abs((onward - behind) / (behind - std::conj(onward)));
}

double Ladder::excess_gain(Tail tail, double distance) const {
  if (tail.omega * courant_ >= 2) return 0;
  const double gain = admittance(tail).imag() * as_stepped(tail.omega) / tail.wavenumber_squared();
  // A bound wave holds at least the energy of its tail.
  const double tail_length = std::expm1(4 * std::asinh(tail.decay / 2) * distance) / (2 * tail.decay);
  return gain - negligible_growth * tail_length;
}

double Ladder::sheet_for_any_wave(double omega) const {
  constexpr double distance = 2;
  return largest_over({std::min(omega, 1.0) / 50, 1.99 / std::max(courant_, 0.5)}, 100, [&](double at) {
    return largest_over({std::min(at, omega) / 30, 3}, 60,
                        [&](double decay) { return excess_gain({at, decay, 1}, distance); });
  });
}

double Ladder::near_field_error(double omega, double distance) const {
  constexpr int samples = 40;
  const double shortest = 8 / distance;
  if (omega >= std::min(shortest, 1.0)) return 0;
  const double step = std::log(shortest / omega) / samples;
  const std::complex<double> sheet = 1.0 / std::complex(1.0, profile_.front().loss / omega) - 1.0;
  double sum = 0;
  for (int i = 0; i < samples; ++i) {
    const Tail tail{omega, omega * std::exp((i + 0.5) * step), 1};
    const double q = tail.decay;
    const double along = tail.wavenumber_squared();
    const std::complex<double> own = admittance(tail) + q * q / 2 + along * sheet;
    const double matched = q * std::sqrt(1 + q * q / 4);
    const double returned =
        std::abs(((matched - own) / (matched + own)).imag()) * std::exp(-2 * q * distance);
    // The mean over a dipole along the side and one across it.
    sum += returned * (along + q * q) / 2 / std::sqrt(along) * q * step;
  }
  return 4 / std::numbers::pi * sum / (omega * omega);
}

bool Ladder::is_harmless(double wavenumber, double index, double distance) const {
  return largest_over({wavenumber, 4 * wavenumber}, 12, [&](double along) {
           return largest_over({along / 300, 0.999 * along}, 100, [&](double decay) {
             return excess_gain({std::sqrt(along * along - decay * decay) / index, decay, index}, distance);
           });
         }) == 0;
}

}  // namespace stencilsim::fdtd
