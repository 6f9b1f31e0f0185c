#include "solver/fdtd/watches/spectrum_watch.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace stencilsim::fdtd {

SpectrumWatch::SpectrumWatch(const SpectrumRequest& request, const Setup& setup, std::int64_t quiet_step)
    : request_(request) {
  const FourierSampling& sampling = request.sampling;
  const Source& source = setup.sources[request.gauging.source];
  if (is_steady()) {
    for (const FourierSampling& stretch : sampling.stretches())
      source_sums_.push_back(stretch.sums_of(source, setup.space.clock.steps).front());
    excitations_.resize(source_sums_.size(), 1);
    waveform_peak_ = 1;
    return;
  }
  if (quiet_step > setup.space.clock.steps) return;
  source_sums_ = sampling.sums_of(source, quiet_step);
  double sizes = 0;
  double squares = 0;
  for (std::int64_t step = 0; step <= quiet_step; step += sampling.stride) {
    const double size = std::abs(source.waveform.value(setup.space.clock.time_at(step)));
    waveform_peak_ = std::max(waveform_peak_, size);
    sizes += size;
    squares += size * size;
  }
  for (const std::complex<double> sum : source_sums_)
    excitations_.push_back(sizes > 0 ? std::abs(sum) / sizes : 0);
  if (sizes > 0) bandwidth_ = squares / sizes / sizes / (sampling.stride * sampling.step);
}

void SpectrumWatch::add(std::int64_t step, std::vector<std::complex<double>> sums) {
  const std::size_t gauges = request_.gauging.gauges.size();
  for (std::size_t row = 0; row < source_sums_.size(); ++row) {
    const std::complex<double> factor = source_sums_[row] == 0.0 ? 0 : 1.0 / source_sums_[row];
    for (std::complex<double>& sum : std::span(sums).subspan(row * gauges, gauges)) sum *= factor;
  }
  readings_[step] = std::move(sums);
}

void SpectrumWatch::forget_if(const std::function<bool(std::int64_t)>& is_stale) {
  std::erase_if(readings_, [&](const auto& entry) { return is_stale(entry.first); });
}

bool SpectrumWatch::has(const Looks& looks) const {
  return std::ranges::count_if(readings_, [&](const auto& entry) { return looks.has(entry.first); }) ==
         looks.count;
}

Reading SpectrumWatch::reading(std::int64_t step, std::size_t row) const {
  const std::size_t gauges = request_.gauging.gauges.size();
  return std::span(readings_.at(step)).subspan(row * gauges, gauges);
}

std::size_t SpectrumWatch::frequency_of(std::size_t row) const {
  return is_steady() ? request_.sampling.sine.value_or(0) : row;
}

/// What is nearly 0, such as a stop band or a wave that symmetry forbids, is judged against the rest.
std::vector<double> SpectrumWatch::sizes(std::int64_t step, double field) const {
  constexpr double share_of_the_grid = 1e-3;
  constexpr double share_of_the_spectrum = 0.05;
  constexpr double fair_excitation = 0.1;
  const Gauging& gauging = request_.gauging;
  double weights = 0;
  for (const Gauge& gauge : gauging.gauges) {
    for (const GaugeTerm& term : gauge) weights += std::norm(term.weight);
  }
  double least = share_of_the_grid * field / waveform_peak_ * std::sqrt(weights);
  std::vector<double> sizes;
  for (std::size_t row = 0; row < excitations_.size(); ++row) {
    const Reading phasors = reading(step, row);
    sizes.push_back(gauging.size ? gauging.size(frequency_of(row), phasors.front()) : length_of(phasors));
    least = std::max(
        least, share_of_the_spectrum * sizes.back() * std::min(1.0, excitations_[row] / fair_excitation));
  }
  for (double& size : sizes) size = gauging.size ? size : std::max(size, least);
  return sizes;
}

std::vector<Shortfall> SpectrumWatch::shortfalls(const Looks& looks, const std::vector<double>& sizes) const {
  const FourierSampling& sampling = request_.sampling;
  std::vector<Shortfall> found;
  if (is_steady()) {
    if (!(sizes.front() > 0)) return found;
    const std::array stretches{reading(looks.last, 1), reading(looks.last, 2), reading(looks.last, 3)};
    return {{sampling.frequencies[frequency_of(0)], 1,
             distance_to_limit(reading(looks.last, 0), stretches) / sizes.front()}};
  }
  const double interval = static_cast<double>(looks.interval) * sampling.step;
  std::vector<Reading> series(looks.count);
  for (std::size_t f = 0; f < sizes.size(); ++f) {
    if (excitations_[f] < weak_excitation || !(sizes[f] > 0)) continue;
    for (int k = 0; k < looks.count; ++k) series[k] = reading(looks.first() + k * looks.interval, f);
    // A drift shows over any span of time, and a ripple only over some.
    double drift = HUGE_VAL;
    for (int span = 2; span < looks.count; ++span) {
      const double periods = std::max(1.0, span * interval * sampling.frequencies[f]);
      drift = std::min(drift, distance_between(series.back(), series[looks.count - 1 - span]) / periods);
    }
    found.push_back({sampling.frequencies[f], excitations_[f], tail_after(series) / sizes[f],
                     drift / sizes[f], distance_between(series[0], series[1]) / sizes[f],
                     distance_between(series[looks.count - 2], series.back()) / sizes[f]});
  }
  return found;
}

void SpectrumWatch::serialize(const Archive& archive) {
  std::vector<double> steps;
  for (const auto& entry : readings_) steps.push_back(static_cast<double>(entry.first));
  archive.serialize("steps", steps);
  for (const double step : steps) {
    const auto whole = static_cast<std::int64_t>(step);
    archive.serialize(std::to_string(whole), readings_[whole]);
  }
}

}  // namespace stencilsim::fdtd
