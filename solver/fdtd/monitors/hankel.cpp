#include "solver/fdtd/monitors/hankel.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stencilsim::fdtd {
namespace {

constexpr std::complex<double> imaginary_unit(0, 1);

/// J + iY, from their power series.
HankelPair hankel_series(std::complex<double> z) {
  constexpr int terms = 28;
  HankelPair bessel{};
  HankelPair with_harmonics{};
  std::complex<double> term = 1;
  double harmonic = 0;
  for (int k = 1; k <= terms; ++k) {
    const std::complex<double> of_first_order = term * z / (2.0 * k);
    bessel[0] += term;
    bessel[1] += of_first_order;
    with_harmonics[0] += harmonic * term;
    with_harmonics[1] += (harmonic + 0.5 / k) * of_first_order;
    harmonic += 1.0 / k;
    term *= -z * z / (4.0 * k * k);
  }
  const std::complex<double> logarithm = std::log(z / 2.0) + std::numbers::egamma;
  const std::complex<double> factor = 2 / std::numbers::pi * imaginary_unit;
  return {bessel[0] + factor * (logarithm * bessel[0] - with_harmonics[0]),
          bessel[1] + factor * (logarithm * bessel[1] - with_harmonics[1] - 1.0 / z)};
}

HankelPair hankel_asymptote(std::complex<double> z) {
  constexpr int most_terms = 14;
  const std::complex<double> ratio = imaginary_unit / (8.0 * z);
  HankelPair terms{1, 1};
  HankelPair sums = terms;
  for (int k = 1; k <= most_terms && std::norm(terms[0]) > 1e-14; ++k) {
    for (const int order : {0, 1})
      sums[order] += terms[order] *= ratio * ((4.0 * order - (2 * k - 1) * (2 * k - 1)) / k);
  }
  const std::complex<double> wave =
      std::exp(imaginary_unit * (z - std::numbers::pi / 4)) * std::sqrt(2 / std::numbers::pi / z);
  return {wave * sums[0], -imaginary_unit * wave * sums[1]};
}

}  // namespace

HankelPair hankel_pair(std::complex<double> z) {
  constexpr double far = 8;
  return std::norm(z) < far * far ? hankel_series(z) : hankel_asymptote(z);
}

/// Straight lines between 64 values to a radian are off by 3·10⁻⁵, except near the pole at 0.
HankelTable::HankelTable(std::complex<double> wavenumber, Interval distances, double uses)
    : wavenumber_(wavenumber),
      first_(std::max(distances.low, 1 / std::abs(wavenumber))),
      per_length_(64 * std::abs(wavenumber)) {
  constexpr double most_values = 1 << 20;
  const double count = std::min({(distances.high - first_) * per_length_ + 2, uses / 4, most_values});
  for (int i = 0; i < count; ++i) values_.push_back(hankel_pair(wavenumber * (first_ + i / per_length_)));
}

HankelPair HankelTable::at(double distance) const {
  const double place = (distance - first_) * per_length_;
  if (place < 0 || place + 1 >= static_cast<double>(values_.size()))
    return hankel_pair(wavenumber_ * distance);
  const auto below = static_cast<std::ptrdiff_t>(place);
  const double share = place - static_cast<double>(below);
  const HankelPair& low = values_[below];
  const HankelPair& high = values_[below + 1];
  return {low[0] + share * (high[0] - low[0]), low[1] + share * (high[1] - low[1])};
}

}  // namespace stencilsim::fdtd
