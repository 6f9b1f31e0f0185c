#include "solver/fdtd/sources/own_waveforms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "solver/fdtd/grid/frequency.hpp"
#include "solver/fdtd/sources/sample_file.hpp"
#include "solver/fdtd/sources/signal_band.hpp"

namespace stencilsim::fdtd {
namespace {

/// Below this fraction of its peak a waveform counts as off.
constexpr double silence = 1e-6;

/// Visits the half steps at which sources read a waveform: all at first, and in a very long run ever fewer.
template <class Visit>
void for_sample_times(const Clock& clock, const Visit& visit) {
  constexpr std::int64_t dense = 1 << 18;
  for (std::int64_t half = 0; half <= 2 * clock.steps + 1; half += 1 + half / dense)
    visit(clock.time_at(half) / 2);
}

Waveform measured(const std::function<double(double)>& value, const Value& keys, const Space& space) {
  const Clock& clock = space.clock;
  double peak = 0;
  for_sample_times(clock, [&](double time) {
    if (!std::isfinite(value(time))) keys.fail(fmt::format("is not finite at t = {:.6g}", time));
    peak = std::max(peak, std::abs(value(time)));
  });
  Waveform waveform{.value = value, .start = HUGE_VAL, .end = 0};
  double squares = 0;
  double slopes = 0;
  for_sample_times(clock, [&](double time) {
    const double here = value(time);
    if (std::abs(here) <= silence * peak) return;
    waveform.start = std::min(waveform.start, time);
    waveform.end = time + clock.step;
    squares += std::pow(here / peak, 2);
    slopes += std::pow((value(time + clock.step) - here) / peak, 2);
  });
  if (waveform.end > clock.time_at(clock.steps)) waveform.end = HUGE_VAL;
  waveform.start = std::min(waveform.start, waveform.end);
  // The root mean square frequency of the spectrum. The result is at least one period to the run.
  const double mean = squares > 0 ? std::sqrt(slopes / squares) / (2 * std::numbers::pi * clock.step) : 0;
  waveform.frequency =
      find_frequency(keys, space.vacuum.speed).value_or(std::max(1 / clock.time_at(clock.steps), mean));
  waveform.top_frequency = waveform.frequency;
  return waveform;
}

std::function<double(double)> read_formula(const Value& keys) {
  return [formula = keys["value"].formula()](double time) { return formula(time); };
}

std::function<double(double)> line_through(std::vector<Point> points) {
  return [samples = std::make_shared<const std::vector<Point>>(std::move(points))](double time) {
    if (time < samples->front()[0] || time > samples->back()[0]) return 0.0;
    const auto after = std::ranges::lower_bound(samples->begin() + 1, samples->end(), time, {},
                                                [](Point sample) { return sample[0]; });
    const Point before = *(after - 1);
    return std::lerp(before[1], (*after)[1], (time - before[0]) / ((*after)[0] - before[0]));
  };
}

/// A file's samples, and by how much they were moved to later times.
struct Samples {
  std::vector<Point> points;
  double lead;
};

/// Oscilloscopes count from their trigger, so a delay first goes to make room for negative times.
Samples read_samples(const Value& keys, const Vacuum& vacuum) {
  std::vector<Point> points = read_sample_file(keys["file"], vacuum);
  const double lead = std::clamp(-points.front()[0], 0.0, keys["delay"].number());
  for (Point& point : points) point[0] += lead;
  return {std::move(points), lead};
}

bool has_signal_before_0(const std::vector<Point>& samples) {
  // An oscilloscope's noise before its trigger is no loss.
  constexpr double noise = 0.05;
  double peak = 0;
  for (const auto [time, value] : samples) peak = std::max(peak, std::abs(value));
  return std::ranges::any_of(samples,
                             [&](Point one) { return one[0] < 0 && std::abs(one[1]) > noise * peak; });
}

}  // namespace

Waveform read_formula_waveform(const Value& keys, const Space& space) {
  return measured(read_formula(keys), keys, space);
}

Waveform read_sampled_waveform(const Value& keys, const Space& space) {
  const auto [points, lead] = read_samples(keys, space.vacuum);
  Waveform waveform = measured(line_through(points), keys, space);
  waveform.lead = lead;
  waveform.lacks_early_samples = has_signal_before_0(points);
  return waveform;
}

std::optional<Band> read_own_band(const Value& keys, const Vacuum& vacuum, double cell_time) {
  const std::optional<Band> band = measure_band(
      keys["type"].is("formula") ? read_formula(keys) : line_through(read_samples(keys, vacuum).points),
      cell_time);
  const std::optional<double> given = find_frequency(keys, vacuum.speed);
  if (!band || !given) return band;
  return Band{{std::min(band->low, *given), std::max(band->high, *given)}, *given};
}

}  // namespace stencilsim::fdtd
