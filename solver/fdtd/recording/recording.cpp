#include "solver/fdtd/recording/recording.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace stencilsim::fdtd {

double FourierSampling::weight_at(std::int64_t at_step) const {
  if (!window) return 1;
  const double time = static_cast<double>(at_step) * step;
  if (time <= window->low || time > window->high) return 0;
  return std::pow(std::sin(std::numbers::pi * (time - window->low) / (window->high - window->low)),
                  window_power);
}

void FourierSampling::add_turns(std::int64_t at_step, double weight, std::vector<Phasor>& phases) const {
  if (weight == 0) return phases.resize(phases.size() + frequencies.size());
  const double time = static_cast<double>(at_step) * step;
  for (const double frequency : frequencies) {
    const double angle = 2 * std::numbers::pi * frequency * time;
    phases.push_back({weight * std::cos(angle), weight * std::sin(angle)});
  }
}

std::complex<double> FourierSampling::sum_after(std::int64_t last_step, std::size_t frequency) const {
  const double angle = 2 * std::numbers::pi * frequencies[frequency] * step;
  return std::polar(1.0, angle * static_cast<double>(last_step + stride)) /
         (1.0 - std::polar(1.0, angle * stride));
}

FourierSampling FourierSampling::for_scaling_by(const Waveform& waveform) const {
  FourierSampling scaling = *this;
  for (double& frequency : scaling.frequencies) frequency = waveform.scaling_frequency(frequency);
  return scaling;
}

std::vector<std::complex<double>> FourierSampling::sums_of(const Source& source,
                                                           std::int64_t last_step) const {
  const FourierSampling scaling = for_scaling_by(source.waveform);
  // The tail of a pulse is small, not 0.
  const double last = std::min(static_cast<double>(last_step), 2 * source.waveform.end / step + 1);
  const auto first = static_cast<std::int64_t>(window ? window->low / step : 0) / stride * stride;
  std::vector<std::complex<double>> sums(frequencies.size());
  std::vector<Phasor> phases;
  for (std::int64_t n = first; static_cast<double>(n) <= last; n += stride) {
    const double value = source.waveform.value((static_cast<double>(n) + source.step_offset) * step);
    if (value == 0) continue;
    phases.clear();
    scaling.add_phases(n, phases);
    for (std::size_t f = 0; f < sums.size(); ++f) sums[f] += value * std::complex(phases[f].re, phases[f].im);
  }
  for (std::size_t f = 0; f < sums.size(); ++f)
    sums[f] *= std::polar(1.0, 2 * std::numbers::pi * scaling.frequencies[f] * source.step_offset * step);
  return sums;
}

std::vector<std::vector<std::complex<double>>> FourierSampling::sums_of(std::span<const Feed> feeds,
                                                                        const Source& source,
                                                                        std::int64_t last_step) const {
  std::map<int, std::vector<std::complex<double>>> of_signals;
  for (const Feed& feed : feeds) of_signals[feed.signal].resize(frequencies.size());
  std::vector<double> memory = source.memory;
  std::vector<double> values(source.signal_count);
  std::vector<Phasor> phases;
  // Signals without a memory end with their waveform, and need not be played at every step.
  const double end = memory.empty() ? 2 * (source.waveform.end + source.lag) / step + 1 : HUGE_VAL;
  for (std::int64_t n = 0; !feeds.empty() && n <= last_step && static_cast<double>(n) <= end;
       n += memory.empty() ? stride : 1) {
    source.signals(n, memory, values);
    if (n % stride != 0) continue;
    phases.clear();
    add_phases(n, phases);
    for (auto& [signal, sums] : of_signals) {
      for (std::size_t f = 0; f < sums.size(); ++f)
        sums[f] += values[signal] * std::complex(phases[f].re, phases[f].im);
    }
  }
  std::vector<std::vector<std::complex<double>>> all(frequencies.size());
  for (const Feed& feed : feeds) {
    const std::vector<std::complex<double>>& sums = of_signals[feed.signal];
    for (std::size_t f = 0; f < all.size(); ++f) all[f].push_back(feed.weight * sums[f]);
  }
  return all;
}

std::vector<FourierSampling> FourierSampling::stretches() const {
  if (!window || !sine) return {};
  const double sixth = (window->high - window->low) / 6;
  const auto within = [&](int skipped_before, int skipped_after) {
    const Interval part{window->low + skipped_before * sixth, window->high - skipped_after * sixth};
    return FourierSampling{{frequencies[*sine]}, stride, step, part, {}, false, window_power};
  };
  return {within(0, 0), within(0, 2), within(1, 1), within(2, 0)};
}

Channel Recording::channel_at(const Component& component, Point position, const YeeGrid& grid) {
  Channel channel;
  for (const auto [x, y, weight, periods] : grid.around(component, position))
    channel.push_back({channel_at({&component, x, y, periods}, grid).front().column, weight});
  return channel;
}

Channel Recording::channel_at(const YeePoint& point, const YeeGrid& grid) {
  const BlochLayout layout(grid);
  return {{tap(point.component->field, layout.x().stored(point.x, point.periods[0]),
               layout.y().stored(point.y, point.periods[1])),
           1}};
}

Channel Recording::imaginary_part(const Channel& real_part, const YeeGrid& grid) {
  if (!grid.bloch.is_complex()) return {};
  const int pitch = BlochLayout(grid).x().pitch();
  Channel channel;
  for (const auto [column, weight] : real_part)
    channel.push_back({tap(taps_[column].field, taps_[column].x + pitch, taps_[column].y), weight});
  return channel;
}

int Recording::tap(int field, int x, int y) {
  const auto [entry, is_new] = tap_columns_.try_emplace({field, x, y}, static_cast<int>(taps_.size()));
  if (is_new) taps_.push_back({x, y, field, SiteAction::record, entry->second});
  return entry->second;
}

int Recording::trace(Channel channel) {
  traces_.push_back(std::move(channel));
  return static_cast<int>(traces_.size()) - 1;
}

void Recording::keep_only(const std::vector<int>& requests) {
  traces_.clear();
  for (int index = 0; SpectrumRequest & request : spectra_) {
    if (std::ranges::count(requests, index++) == 0) request = {spectra_[requests.front()].sampling, {}};
  }
}

int Recording::add_spectrum(SpectrumRequest request, const YeeGrid& grid) {
  if (grid.bloch.is_complex()) {
    request.parts = 2;
    for (const Channel& real_part : std::vector(request.channels))
      request.channels.push_back(imaginary_part(real_part, grid));
  }
  spectra_.push_back(std::move(request));
  return static_cast<int>(spectra_.size()) - 1;
}

}  // namespace stencilsim::fdtd
