#include "solver/fdtd/monitors/spectrum.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <set>

#include "kernels/core/philox.hpp"
#include "solver/case/text/words.hpp"
#include "solver/fdtd/grid/wording.hpp"

namespace stencilsim::fdtd {
namespace {

bool leaves_charge(const Setup& setup) {
  // A Gaussian pulse leaves a tenth of this charge, because it is cut off.
  constexpr double least_charge = 1e-5;
  return std::isfinite(setup.sources_end()) && std::ranges::any_of(setup.sources, [&](const Source& source) {
           return source.waveform.excitation(0, setup.space.clock) > least_charge;
         });
}

/// Whether a steady state holds a frequency: that of any sine or, with a Kerr effect, a mixture of three.
/// A single sine has all its odd harmonics.
bool is_in_steady_state(double frequency, const Setup& setup) {
  const Clock& clock = setup.space.clock;
  // Further off, the DFT's window loses over 0.3 % of a power.
  const double tolerance = 0.1 / clock.time_at(clock.steps);
  const auto is_near = [&](double other) { return std::abs(std::abs(other) - frequency) < tolerance; };
  const bool is_nonlinear = setup.space.materials.is_nonlinear();
  std::set<double> tones;
  for (const Source& source : setup.sources) {
    if (source.waveform.is_steady) tones.insert({source.waveform.frequency, -source.waveform.frequency});
  }
  for (const double one : tones) {
    if (is_near(is_nonlinear ? one * (2 * std::floor(frequency / one / 2) + 1) : one)) return true;
    for (const double other : tones) {
      if (is_nonlinear &&
          std::ranges::any_of(tones, [&](double third) { return is_near(one + other + third); }))
        return true;
    }
  }
  return false;
}

/// A sine leaks into the frequencies beside it. From so many periods of their beat within the window on, the
/// leak is below 2·10⁻¹⁵ of its power with the window of a nonlinear case, and 4·10⁻⁸ with Hann's.
constexpr double beats_to_part = 12;

void warn_of_near_sines(const Value& monitor, const FourierSampling& sampling, const Setup& setup,
                        Diagnostics& diagnostics) {
  const Space& space = setup.space;
  const double window = space.clock.time_at(space.clock.steps) / 2;
  for (const double frequency : sampling.frequencies) {
    for (const Source& source : setup.sources) {
      const double beat = std::abs(frequency - source.waveform.scaling_frequency(frequency));
      if (beat * window >= beats_to_part || beat * window < 0.05 || !is_in_steady_state(frequency, setup))
        continue;
      return monitor.warn(
          diagnostics,
          fmt::format("asks for the frequency {}, into which the sine of {} leaks; raise time.end to {:.3g}",
                      frequency_in_words(frequency, space.vacuum),
                      frequency_in_words(source.waveform.frequency, space.vacuum),
                      2.01 * beats_to_part / beat));
    }
  }
}

/// What went wrong at the end of a run, and what to do.
std::string explain(const Doubt& doubt, std::string_view run, const Space& space) {
  const char* remedy =
      space.clock.decay > 0 ? "Raise time.end" : "Raise time.end, and let time.decay stop the run";
  if (doubt.cause == Doubt::Cause::source_on)
    return fmt::format("at the end of {} a source is still on. {}", run, remedy);
  const double percent = 200 * doubt.error;
  const std::string error = fmt::format("its powers may be off by {} % at the frequency {}",
                                        percent < 95 ? fmt::format("about {:.2g}", percent) : "100 or more",
                                        frequency_in_words(doubt.frequency, space.vacuum));
  if (doubt.cause == Doubt::Cause::ringing)
    return fmt::format("at the end of {} the fields are still ringing, and {}. {}", run, error, remedy);
  if (doubt.cause == Doubt::Cause::in_transit)
    return fmt::format("at the end of {} a wave may still be on its way to it, and {}. Raise time.end", run,
                       error);
  return fmt::format("in the second half of {} the fields are not yet steady, and {}. Raise time.end", run,
                     error);
}

}  // namespace

int dft_stride(double top, const Setup& setup) {
  constexpr int longest_stride = 1024;
  constexpr int highest_harmonic = 5;
  double band_limit = 0;
  for (const Source& source : setup.sources) band_limit = std::max(band_limit, source.waveform.band_limit);
  if (setup.space.materials.is_nonlinear()) band_limit *= highest_harmonic;
  return static_cast<int>(std::clamp<double>(1 / (setup.space.clock.step * (top + std::max(top, band_limit))),
                                             1, longest_stride));
}

SpectrumRequest map_request(const FourierSampling& sampling, std::size_t source,
                            const std::vector<const Component*>& components, const Window& window,
                            const Space& space) {
  constexpr std::int64_t most_judged = 1024;
  const std::int64_t values = std::ssize(components) * window.points.cells();
  const std::int64_t judged = std::min(values, most_judged);
  std::vector<Gauge> gauges;
  for (int i = 0; i < judged; ++i) {
    const auto scatter = static_cast<std::int64_t>(uniform_noise(1, i, 0) * static_cast<double>(values - 1));
    const std::int64_t index = (i * values + scatter) / judged;
    gauges.push_back({{index, gauge_weight(*components[index / window.points.cells()], space)}});
  }
  return {sampling, {folded(gauges, sampling.frequencies.size()), source}, {}, components, window};
}

Frequencies read_monitor_frequencies(const Value& monitor, Study& study) {
  const Vacuum& vacuum = study.space().vacuum;
  Frequencies frequencies = read_frequencies(monitor, vacuum.speed);
  const auto [low, top] = std::ranges::minmax(frequencies.values);
  if (const double step = study.space().clock.step; top * step >= 0.5)
    monitor.fail(fmt::format("asks for the frequency {}, but the time step holds none above {}",
                             frequency_in_words(top, vacuum), frequency_in_words(0.5 / step, vacuum)));
  study.ask_for({low, top});
  return frequencies;
}

Spectrum::Spectrum(const Value& monitor, Study& study, Diagnostics& diagnostics, std::size_t source)
    : monitor_(monitor), source_(source), frequencies_(read_monitor_frequencies(monitor, study)) {
  const Clock& clock = study.space().clock;
  const Vacuum& vacuum = study.space().vacuum;
  if (study.main.sources.empty()) monitor.fail("needs a source: its results are scaled by the first one");
  const double top = std::ranges::max(frequencies_.values);

  const Waveform& waveform = study.main.sources.at(source).waveform;
  sampling_ = {frequencies_.values, dft_stride(top, study.main), clock.step};
  sampling_.has_static_field = leaves_charge(study.main);
  const auto is_excited = [&](double frequency) {
    return waveform.excitation(frequency, clock) >= weak_excitation ||
           (waveform.is_steady && is_in_steady_state(frequency, study.main));
  };
  if (waveform.is_steady) {
    sampling_.window = {clock.time_at(clock.steps) / 2, clock.time_at(clock.steps)};
    if (std::ranges::any_of(study.space().materials.materials(), &Material::states_chi3))
      sampling_.window_power = 8;
    warn_of_near_sines(monitor, sampling_, study.main, diagnostics);
    for (std::size_t f = 0; f < size(); ++f) {
      const double frequency = frequencies_.values[f];
      if (waveform.excitation(frequency, clock) > 0 || (!sampling_.sine && is_excited(frequency)))
        sampling_.sine = f;
    }
  }

  // A very long list is judged by a part of it, and by both its ends.
  constexpr std::size_t most_judged = 200;
  std::vector<double> judged{frequencies_.values.back()};
  for (std::size_t i = 0; i < size(); i += 1 + size() / most_judged) judged.push_back(frequencies_.values[i]);
  if (const auto weak = std::ranges::find_if_not(judged, is_excited); weak != judged.end()) {
    const char* const remedy = !study.space().materials.is_nonlinear()
                                   ? "Give the source a pulse whose bandwidth covers it"
                               : waveform.is_steady ? "A harmonic's frequency has to be exact"
                                                    : "For the power of a harmonic, give the source a sine";
    monitor.warn(diagnostics, fmt::format("asks for the frequency {}, which sources.{} hardly excites; "
                                          "the result there is mostly noise. {}",
                                          frequency_in_words(*weak, vacuum), source, remedy));
  }
}

Spectrum Spectrum::for_scaling_by(const Waveform& waveform) const {
  Spectrum scaling = *this;
  scaling.sampling_ = sampling_.for_scaling_by(waveform);
  scaling.frequencies_.values = scaling.sampling_.frequencies;
  return scaling;
}

void Spectrum::require_incident_waves(const Value& key, const Setup& setup) const {
  const Waveform& waveform = setup.sources[source_].waveform;
  if (!setup.space.materials.is_nonlinear()) return;
  for (const double frequency : frequencies_.values) {
    // Rounded frequencies and wavelengths stay within this of the sine's.
    if (std::abs(waveform.scaling_frequency(frequency) / frequency - 1) < 1e-3) continue;
    key.fail(fmt::format("divides by a wave at the frequency {}, where the sine has none. For what chi3 "
                         "generates, use a flux or a port, alone or with 'relative_to: source'",
                         frequency_in_words(frequency, setup.space.vacuum)));
  }
}

SpectrumRequest Spectrum::request(const std::vector<Gauge>& gauges) const {
  return {sampling_, {folded(gauges, size()), source_}};
}

SpectrumRequest Spectrum::request(const std::vector<const Component*>& components, const Window& window,
                                  const Space& space) const {
  return map_request(sampling_, source_, components, window, space);
}

std::vector<std::complex<double>> Spectrum::source_sums(const WaveModel& model) const {
  return sampling_.sums_of(model.setup().sources[source_], model.counters().steps);
}

std::complex<double> Spectrum::factor(const Component& component, std::size_t frequency,
                                      std::complex<double> source_sum, const Space& space) const {
  const double phase =
      2 * std::numbers::pi * frequencies_.values[frequency] * component.step_offset() * sampling_.step;
  return std::polar(space.scale_of(component), phase) / source_sum;
}

std::vector<Amplitude> Spectrum::phasors(int request, const Component& component, WaveModel& model) const {
  const std::vector<std::complex<double>> source = source_sums(model);
  std::vector<Amplitude> all;
  for (std::size_t f = 0; f < size(); ++f) {
    all.push_back(Amplitude::of(request, model.fields().fourier_sums(request, f),
                                {factor(component, f, source[f], model.setup().space)}));
  }
  return all;
}

std::vector<std::vector<std::complex<double>>> Spectrum::currents(std::span<const Feed> feeds,
                                                                  const Source& source,
                                                                  const WaveModel& model) const {
  const std::vector<std::complex<double>> scale = source_sums(model);
  std::vector<std::vector<std::complex<double>>> all =
      sampling_.sums_of(feeds, source, model.counters().steps);
  for (std::size_t f = 0; f < size(); ++f) {
    const double per_step = 2 * std::numbers::pi * frequencies_.values[f] * sampling_.step;
    // A current acts half a step before the time that its field reaches.
    for (std::size_t i = 0; i < feeds.size(); ++i)
      all[f][i] *= std::polar(1.0, per_step * (feeds[i].point.component->step_offset() - 0.5)) / scale[f];
  }
  return all;
}

Findings Spectrum::begin_findings(const WaveModel& model, const std::vector<int>& requests,
                                  std::string_view run) const {
  std::optional<Doubt> worst;
  for (const int request : requests) {
    const std::optional<Doubt> doubt = model.settling().doubt_about(request);
    if (doubt && (!worst || doubt->error > worst->error)) worst = doubt;
  }
  if (!worst) return {};
  return {.warnings = {monitor_.warning(fmt::format("({}) takes a spectrum that is cut short: {}",
                                                    in_quotes(monitor_["name"].text()),
                                                    explain(*worst, run, model.setup().space)))}};
}

}  // namespace stencilsim::fdtd
