#include "solver/fdtd/monitors/resonance_fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/core/parallel.hpp"
#include "solver/fdtd/monitors/matrix_pencil.hpp"

namespace stencilsim::fdtd {
namespace {

constexpr double longest_record = 1 << 18;
/// A band is at least this many periods of beating wide, or its filter would use up the trace.
constexpr double least_beats = 30;
/// A wider band is fitted in parts, since one fit holds only so many waves.
constexpr double beats_per_part = 120;
constexpr int most_parts = 15;
constexpr std::size_t longest_fit = 5000;
/// The two fits share most of their samples, and so a part of their errors.
constexpr double error_per_shift = 2;
/// A resonance is dropped if it is weaker than these fractions of the trace's peak, or of the strongest
/// resonance.
constexpr double weak_in_trace = 1e-5;
constexpr double weak_in_band = 1e-4;

}  // namespace

ResonanceFit::ResonanceFit(Interval band, double most_samples, double rounding)
    : band_(band),
      rounding_(rounding),
      record_(std::midpoint(band.low, band.high),
              std::max(band.high - band.low, longest_record / 5 / most_samples), BandFilter::flat) {}

void ResonanceFit::add(std::complex<double> sample) {
  if (static_cast<double>(record_.output().size()) >= longest_record) return;
  record_.add(std::conj(sample));
  peak_ = std::max(peak_, std::abs(sample));
  fitted_parts_ = 0;
  found_.clear();
}

void ResonanceFit::serialize(const Archive& archive) {
  record_.serialize(archive);
  archive.serialize("peak", peak_);
  if (archive.is_loading() ? !archive.has_part("found") : fitted_parts_ == 0) return;
  archive.serialize("fitted_parts", fitted_parts_);
  std::vector<double> rows;
  for (const auto& [frequency, q, amplitude, error] : found_)
    rows.insert(rows.end(), {frequency, q, amplitude, error});
  archive.serialize("found", rows);
  found_.clear();
  for (std::size_t i = 0; i + 4 <= rows.size(); i += 4)
    found_.push_back({rows[i], rows[i + 1], rows[i + 2], rows[i + 3]});
}

/// Two fits on different stretches: a true resonance is in both, and their difference is its error. The
/// second is only a little shorter, since in a crowded spectrum a fit worsens steeply as the trace shrinks.
std::vector<Resonance> ResonanceFit::fit_around(double center, double width) const {
  const double thinned = record_.decimation();
  BandFilter filter((center - record_.center()) * thinned, width * thinned, BandFilter::narrow);
  // The samples are divided by the peak, so that no square overflows.
  for (std::size_t i = 0; i < record_.output().size() && filter.output().size() < longest_fit; ++i)
    filter.add(record_.output()[i] / peak_);
  const std::span samples(filter.output());
  const std::vector<std::complex<double>> beats = find_frequencies(samples, rounding_);
  const std::vector<std::complex<double>> others =
      find_frequencies(samples.subspan(samples.size() / 50, samples.size() * 9 / 10), rounding_);

  std::vector<Resonance> found;
  for (const auto& [beat, amplitude] : fit_amplitudes(samples, beats)) {
    double shift = HUGE_VAL;
    for (const std::complex<double> other : others) shift = std::min(shift, std::abs(other - beat));
    const double line_width = std::abs(beat.imag()) + 1.0 / static_cast<double>(samples.size());
    const std::complex<double> in_record = filter.center() + beat / static_cast<double>(filter.decimation());
    const std::complex<double> frequency = record_.center() + in_record / thinned;
    const double error = std::max(
        error_per_shift * shift / filter.decimation() / thinned / std::abs(frequency), rounding_ / 10);
    const double damping = frequency.imag() / frequency.real();
    // A wave that truly grows is no resonance.
    if (!(shift < 0.05 * line_width && error < 0.01) || damping < -std::max(10 * error, 1e-5)) continue;
    const double height = 2 * peak_ * std::abs(amplitude / filter.gain(in_record) / record_.gain(frequency));
    found.push_back({frequency.real(), damping > 2.5 * error ? 1 / (2 * damping) : HUGE_VAL, height, error});
  }
  return found;
}

double ResonanceFit::length() const {
  return static_cast<double>(record_.output().size()) * record_.decimation();
}

int ResonanceFit::parts() const {
  if (peak_ == 0) return 0;
  const double wanted = std::ceil((band_.high - band_.low) * length() / beats_per_part);
  // The number is odd, since users put the resonance that they expect in the middle.
  return static_cast<int>(std::min<double>(most_parts, wanted)) | 1;
}

std::vector<Resonance> ResonanceFit::fit_part(int part) const {
  const double width = band_.high - band_.low;
  const Interval own{band_.low + width * part / parts(), band_.low + width * (part + 1) / parts()};
  std::vector<Resonance> found =
      fit_around(std::midpoint(own.low, own.high), std::max(width / parts(), least_beats / length()));
  std::erase_if(
      found, [&](const Resonance& one) { return !(one.frequency >= own.low && one.frequency < own.high); });
  return found;
}

void ResonanceFit::fit_parts(int threads) {
  const auto first = static_cast<int>(fitted_parts_);
  const int count = std::clamp(parts() - first, 0, threads);
  std::vector<std::vector<Resonance>> in_parts(count);
  parallel_for(threads, count, [&](int i) { in_parts[i] = fit_part(first + i); });
  for (const std::vector<Resonance>& more : in_parts) found_.insert(found_.end(), more.begin(), more.end());
  fitted_parts_ += count;
}

std::vector<Resonance> ResonanceFit::resonances() {
  while (!is_fitted()) fit_parts(1);
  std::vector<Resonance> found = found_;
  double threshold = weak_in_trace * peak_;
  for (const Resonance& one : found) threshold = std::max(threshold, weak_in_band * one.amplitude);
  std::erase_if(found, [&](const Resonance& one) { return !(one.amplitude >= threshold); });
  std::ranges::sort(found, {}, &Resonance::frequency);
  return found;
}

}  // namespace stencilsim::fdtd
