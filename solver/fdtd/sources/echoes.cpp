#include "solver/fdtd/sources/echoes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/fdtd/sources/one_way.hpp"

namespace stencilsim::fdtd {
namespace {

constexpr double period_phase = 2 * std::numbers::pi;
/// The signals are copies of the waveform, each later than the last by this phase.
constexpr double signal_phase = period_phase / 16;

/// Makes each echo from the two signals around its delay, so weighted as to be exact at the waveform's
/// frequency.
std::vector<Weighted> signals_of(std::span<const Echo> echoes, double added_phase) {
  std::vector<Weighted> signals;
  for (const auto [height, phase] : echoes) {
    const auto earlier = static_cast<int>((phase + added_phase) / signal_phase);
    const double rest = phase + added_phase - earlier * signal_phase;
    const double scale = height / std::sin(signal_phase);
    signals.insert(signals.end(),
                   {{earlier, scale * std::sin(signal_phase - rest)}, {earlier + 1, scale * std::sin(rest)}});
  }
  return signals;
}

}  // namespace

double launch_echoes(const Guide& guide, const std::vector<LitPoint>& points, double factor, Source& source) {
  const Space& space = guide.space();
  double earliest = HUGE_VAL;
  for (const LitPoint& point : points)
    earliest =
        std::min({earliest, point.main.phase, std::ranges::min(point.partner, {}, &Echo::phase).phase});
  // Whole periods leave all phases as they are.
  const double wait = -period_phase * std::floor(earliest / period_phase);
  const double omega = period_phase * guide.frequency();
  const auto [main_offset, partner_offset] = incident_step_offsets(*space.polarization);
  const double per_step = omega * space.clock.step;
  for (const auto& [i, main, partner] : points) {
    if (guide.weight(i) == 0) continue;
    admit_wave(space, guide.axis(), -guide.side(), guide.main(i),
               signals_of({&main, 1}, wait - main_offset * per_step), guide.partner(i),
               signals_of(partner, wait - partner_offset * per_step), source, factor);
  }
  for (const Feed& feed : source.feeds) source.signal_count = std::max(source.signal_count, feed.signal + 1);
  source.lag = source.signal_count * signal_phase / omega;
  source.signals = [value = source.waveform.value, dt = space.clock.step, delay = signal_phase / omega](
                       std::int64_t step, std::span<double> /*memory*/, std::span<double> values) {
    for (int j = 0; j < std::ssize(values); ++j)
      values[j] = value(static_cast<double>(step) * dt - j * delay);
  };
  return wait / omega;
}

}  // namespace stencilsim::fdtd
