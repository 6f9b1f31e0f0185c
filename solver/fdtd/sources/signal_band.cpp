#include "solver/fdtd/sources/signal_band.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

namespace stencilsim::fdtd {
namespace {

using Signal = std::function<double(double)>;

/// How long a signal is followed, and how much is analysed of one that is still on by then. Both are in the
/// time that light takes to cross a cell.
constexpr double most_cell_times = 1 << 24;
constexpr double excerpt = 1 << 15;

/// Visits times with the span that each stands for: every cell time at first, and then ever fewer.
template <class Visit>
void sweep_times(Interval times, double cell_time, const Visit& visit) {
  constexpr double dense = 1 << 13;
  double time = times.low;
  while (time <= times.high) {
    const double span = std::max(cell_time / 2, (time - times.low) / dense);
    visit(time, span);
    time += span;
  }
}

std::optional<Interval> time_on(const Signal& signal, double cell_time) {
  const Interval all{0, most_cell_times * cell_time};
  double peak = 0;
  sweep_times(all, cell_time, [&](double time, double) { peak = std::max(peak, std::abs(signal(time))); });
  Interval on{HUGE_VAL, 0};
  sweep_times(all, cell_time, [&](double time, double span) {
    if (std::abs(signal(time)) > 1e-4 * peak) on = {std::clamp(time - span, 0.0, on.low), time + span};
  });
  if (on.high == 0) return std::nullopt;
  if (on.high > all.high / 2) on.high = on.low + excerpt * cell_time;
  return on;
}

/// The root mean square frequency of the spectrum, without its constant part.
double mean_frequency(const Signal& signal, Interval on, double cell_time) {
  double length = 0;
  double sum = 0;
  double squares = 0;
  double slopes = 0;
  sweep_times(on, cell_time, [&](double time, double span) {
    const double here = signal(time);
    length += span;
    sum += span * here;
    squares += span * here * here;
    slopes += span * std::pow((signal(time + cell_time / 2) - here) * 2 / cell_time, 2);
  });
  return std::sqrt(slopes / (squares - sum * sum / length)) / (2 * std::numbers::pi);
}

/// The spectrum of the signal's changes at each multiple of 1/(samples·step): the largest value over a row of
/// Hann windows.
std::vector<double> spectrum_of_changes(const Signal& signal, Interval on, double step, int samples) {
  constexpr double most_windows = 16;
  const auto gaps =
      static_cast<int>(std::clamp(std::ceil(3 * (on.high - on.low) / (samples * step)), 1.0, most_windows));
  std::vector<double> spectrum(samples / 2);
  std::vector<double> changes(samples);
  for (int window = 0; window <= gaps; ++window) {
    const double first = std::lerp(on.low, on.high, 1.0 * window / gaps) - samples * step / 2;
    for (int i = 0; i < samples; ++i) {
      const auto at = [&](int sample) { return signal(std::max(0.0, first + sample * step)); };
      changes[i] = (at(i + 1) - at(i)) * std::pow(std::sin(std::numbers::pi * i / samples), 2);
    }
    for (int line = 1; line < samples / 2; ++line) {
      const std::complex<double> turn = std::polar(1.0, 2 * std::numbers::pi * line / samples);
      std::complex<double> sum;
      for (const double change : changes) sum = sum * turn + change;
      spectrum[line] = std::max(spectrum[line], std::abs(sum));
    }
  }
  return spectrum;
}

}  // namespace

std::optional<Band> measure_band(const Signal& signal, double cell_time) {
  // A formula need only be finite during the run, and the squares of its values must be too.
  const Signal finite = [&](double time) {
    const double value = signal(time);
    return std::abs(value) < 1e100 ? value : 0;
  };
  const std::optional<Interval> on = time_on(finite, cell_time);
  if (!on) return std::nullopt;
  const double central = mean_frequency(finite, *on, cell_time);
  if (!std::isnormal(central)) return std::nullopt;

  constexpr int periods = 48;
  constexpr int samples_per_period = 16;
  std::vector<double> spectrum =
      spectrum_of_changes(finite, *on, 1 / (samples_per_period * central), periods * samples_per_period);
  // Converts back to the signal's own spectrum, but for the lowest frequencies, which radiate little.
  for (int line = 0; line < std::ssize(spectrum); ++line) spectrum[line] /= std::max(line, periods);
  const double edge = band_edge * std::ranges::max(spectrum);
  Band band{{central, central}, central};
  for (int line = 1; line < std::ssize(spectrum); ++line) {
    if (spectrum[line] <= edge) continue;
    band.low = std::min(band.low, central * line / periods);
    band.high = std::max(band.high, central * line / periods);
  }
  return band;
}

}  // namespace stencilsim::fdtd
