#include "solver/fdtd/absorber/ladder.hpp"

#include <algorithm>
#include <cmath>

#include "solver/geometry/shape.hpp"

namespace stencilsim::fdtd {
namespace {

/// The energy would take 10⁸ steps to double.
constexpr double negligible_growth = 1e-8;

template <class Function>
double largest_over(Interval range, int samples, const Function& function) {
  double largest = 0;
  for (int i = 0; i <= samples; ++i)
    largest = std::max(largest, function(range.low * std::pow(range.high / range.low, 1.0 * i / samples)));
  return largest;
}

}  // namespace

double Ladder::excess_gain(Tail tail, double distance) const {
  using Complex = std::complex<double>;
  const double half_phase = tail.omega * courant_ / 2;
  if (half_phase >= 1) return 0;
  // The frequency as the trapezoidal rule sees it.
  const double omega = tail.omega / std::sqrt(1 - half_phase * half_phase);
  const double along = tail.wavenumber_squared();
  const int wall = static_cast<int>(profile_.size()) - 1;

  // The main field and its stretched slope, from the wall to the face.
  Complex field = wall % 2 == 0 ? 0 : profile_[wall].stretch(omega) / 2.0;
  Complex slope = 1;
  for (int i = wall - 1; i > 0; --i) {
    const Stratum& stratum = profile_[i];
    if (i % 2 == 1) {
      field += stratum.stretch(omega) * slope;
      continue;
    }
    const Complex lossy(1, stratum.loss / omega);
    const Complex across = along * std::conj(lossy) / std::norm(lossy) - (along - tail.decay * tail.decay);
    slope += stratum.stretch(omega) * across * field;
    // Only their ratio matters.
    const double scale = 1 / std::sqrt(std::norm(field) + std::norm(slope));
    field *= scale;
    slope *= scale;
  }
  const double gain = (slope * std::conj(field)).imag() / std::norm(field) * omega / along;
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

bool Ladder::is_harmless(double wavenumber, double index, double distance) const {
  return largest_over({wavenumber, 4 * wavenumber}, 12, [&](double along) {
           return largest_over({along / 300, 0.999 * along}, 100, [&](double decay) {
             return excess_gain({std::sqrt(along * along - decay * decay) / index, decay, index}, distance);
           });
         }) == 0;
}

}  // namespace stencilsim::fdtd
