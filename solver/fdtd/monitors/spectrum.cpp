#include "solver/fdtd/monitors/spectrum.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

namespace stencilsim::fdtd {
namespace {

/// With this much of the energy still in the grid, a spectrum may be off by a per cent.
constexpr double still_ringing = 1e-4;
constexpr int longest_stride = 1024;

/// Rare enough to be cheap, and often enough that nothing that the sources excite is mistaken for `top`.
int stride_for(double top, const Setup& setup) {
  double band_limit = 0;
  for (const Source& source : setup.sources) band_limit = std::max(band_limit, source.waveform.band_limit);
  return static_cast<int>(std::clamp<double>(1 / (setup.space.clock.step * (top + std::max(top, band_limit))),
                                             1, longest_stride));
}

}  // namespace

Spectrum::Spectrum(const Value& monitor, Study& study, Diagnostics& diagnostics, std::size_t source)
    : monitor_(monitor),
      source_(source),
      frequencies_(read_frequencies(monitor, study.space().vacuum.speed)) {
  const Clock& clock = study.space().clock;
  if (study.main.sources.empty()) monitor.fail("needs a source: its results are scaled by the first one");
  const double top = std::ranges::max(frequencies_.values);
  if (top * clock.step >= 0.5)
    monitor.fail(fmt::format("asks for the frequency {:.6g}, but the time step holds none above {:.6g}", top,
                             0.5 / clock.step));
  study.ask_for({std::ranges::min(frequencies_.values), top});

  const Waveform& waveform = study.main.sources.at(source).waveform;
  sampling_ = {frequencies_.values, stride_for(top, study.main), clock.step};
  if (waveform.is_steady) sampling_.window = {clock.time_at(clock.steps) / 2, clock.time_at(clock.steps)};

  // A very long list is judged by a part of it, and by both its ends.
  constexpr std::size_t most_judged = 200;
  std::vector<double> judged{frequencies_.values.back()};
  for (std::size_t i = 0; i < size(); i += 1 + size() / most_judged) judged.push_back(frequencies_.values[i]);
  const auto weak = std::ranges::find_if(
      judged, [&](double frequency) { return waveform.excitation(frequency, clock) < weak_excitation; });
  if (weak != judged.end()) {
    monitor.warn(diagnostics, fmt::format("asks for the frequency {:.6g}, which sources.{} hardly excites; "
                                          "the result there is mostly noise. "
                                          "Give the source a pulse whose bandwidth covers it",
                                          *weak, source));
  }
}

std::vector<std::complex<double>> Spectrum::source_sums(const WaveModel& model) const {
  const Source& source = model.setup().sources[source_];
  const double dt = sampling_.step;
  // The tail of a pulse is small, not 0.
  const double last = std::min(static_cast<double>(model.counters().steps), 2 * source.waveform.end / dt + 1);
  std::vector<std::complex<double>> sums(size());
  std::vector<Phasor> phases;
  for (std::int64_t step = 0; static_cast<double>(step) <= last; step += sampling_.stride) {
    const double value = source.waveform.value((static_cast<double>(step) + source.step_offset) * dt);
    phases.clear();
    sampling_.add_phases(step, phases);
    for (std::size_t f = 0; f < size(); ++f) sums[f] += value * std::complex(phases[f].re, phases[f].im);
  }
  for (std::size_t f = 0; f < size(); ++f)
    sums[f] *= std::polar(1.0, 2 * std::numbers::pi * frequencies_.values[f] * source.step_offset * dt);
  return sums;
}

std::complex<double> Spectrum::factor(const Component& component, std::size_t frequency,
                                      std::complex<double> source_sum, const Space& space) const {
  const double phase =
      2 * std::numbers::pi * frequencies_.values[frequency] * component.step_offset() * sampling_.step;
  return std::polar(space.scale_of(component), phase) / source_sum;
}

Findings Spectrum::begin_findings(const WaveModel& model, std::string_view run) const {
  const double left = model.settling().energy_left();
  if (sampling_.window || left <= still_ringing) return {};
  const std::string state =
      model.setup().sources_end() > model.counters().time
          ? "a source is still on"
          : fmt::format("the fields are still ringing, with {:.2g} of their peak energy", left);
  return {.warnings = {monitor_.warning(fmt::format(
              "takes a spectrum that is cut short: at the end of {} {}. Raise time.end, and let a "
              "small time.decay stop the run",
              run, state))}};
}

}  // namespace stencilsim::fdtd
