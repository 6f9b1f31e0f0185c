#include "solver/fdtd/monitors/band_filter.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stencilsim::fdtd {
namespace {

using std::numbers::pi;
constexpr double oversampling = 5;
/// The Kaiser window's β for a stop band of 130 dB.
constexpr double kaiser_beta = 13.4;

}  // namespace

BandFilter::BandFilter(double center, double width, Shape shape)
    : center_(center), decimation_(static_cast<int>(std::max(1.0, 1 / (oversampling * width)))) {
  if (decimation_ == 1) {
    taps_ = {1};
    return;
  }
  const double cutoff = shape.cutoff / decimation_;
  const int half = shape.length * decimation_ / 2;
  const double peak = std::cyl_bessel_i(0.0, kaiser_beta);
  for (int k = -half; k <= 0; ++k) {
    const double window =
        std::cyl_bessel_i(0.0, kaiser_beta * std::sqrt(1 - std::pow(1.0 * k / half, 2))) / peak;
    taps_.push_back(window * (k == 0 ? 2 * cutoff : std::sin(2 * pi * cutoff * k) / (pi * k)));
  }
  for (int k = 1; k <= half; ++k) taps_.push_back(taps_[half - k]);
}

void BandFilter::add(std::complex<double> sample) {
  sample *= std::polar(1.0, -2 * pi * center_ * static_cast<double>(count_));
  if (count_ % decimation_ == 0) open_.emplace_back();
  const std::int64_t tap_of_oldest = count_ - std::ssize(output_) * decimation_;
  for (std::int64_t i = 0; i < std::ssize(open_); ++i)
    open_[i] += taps_[tap_of_oldest - i * decimation_] * sample;
  if (tap_of_oldest + 1 == std::ssize(taps_)) {
    output_.push_back(open_.front());
    open_.erase(open_.begin());
  }
  ++count_;
}

void BandFilter::serialize(const Archive& archive) {
  archive.require_unchanged("decimation", decimation_);
  archive.serialize("samples", count_);
  archive.serialize("open", open_);
  archive.serialize("output", output_);
}

std::complex<double> BandFilter::gain(std::complex<double> frequency) const {
  std::complex<double> sum;
  for (int k = 0; k < std::ssize(taps_); ++k)
    sum += taps_[k] * std::exp(std::complex(0.0, 2 * pi * k) * (frequency - center_));
  return sum;
}

}  // namespace stencilsim::fdtd
