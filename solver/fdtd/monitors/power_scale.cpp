#include "solver/fdtd/monitors/power_scale.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/core/parallel.hpp"
#include "solver/fdtd/monitors/port_line.hpp"
#include "solver/fdtd/sources/one_way.hpp"
#include "solver/fdtd/sources/tilted_wave.hpp"

namespace stencilsim::fdtd {
namespace {

/// Away from its waveform's frequency, a source's fields are not quite those of its wave. It launches the
/// part of them that a port would find to go its way. Returns NaN if there is no such wave.
double launched_power(const Source& source, std::span<const std::complex<double>> currents, double frequency,
                      const Space& space, KnownModes& known) {
  const auto& [section, wave, slope] = *source.launcher;
  const int heading = source.heading->sign;
  const Guide guide = Guide(section, -heading, space, frequency).tilted(slope);
  const std::vector<std::complex<double>> fields = incident_fields(guide, source.feeds, currents);
  // A beam's rays keep their directions, so its fields go forward at all frequencies.
  if (wave == Launcher::Wave::beam)
    return guide.light_line(0) > 0 ? heading * mutual_power(guide, fields, fields).real() : NAN;
  std::optional<Mode> mode;
  if (wave == Launcher::Wave::plane) {
    mode = guide.plane_wave(0);
  } else if (const std::vector<Mode> modes = guide.modes(source.order + 1, &known);
             std::ssize(modes) > source.order) {
    mode = modes.back();
  }
  if (!mode) return NAN;
  const auto [forward, backward] = split_into_waves(guide, *mode, fields);
  return std::norm(heading > 0 ? forward : backward);
}

}  // namespace

schema::Key relative_to_key() {
  return schema::optional("relative_to", schema::choice({"source"}),
                          "With source, powers are divided by that which the first source launches.");
}

PowerScale::PowerScale(const Value& relative_to, const Study& study)
    : key_(relative_to), known_modes_(study.port_modes) {
  if (!key_) return;
  const Source& source = study.main.sources.front();
  if (!source.launcher)
    key_.fail(
        "needs a first source that launches a known power: a mode, a beam, or a plane-wave from a line");
  if (std::ranges::all_of(source.feeds, [](const Feed& feed) { return feed.weight == 0.0; }))
    key_.fail("needs a first source whose amplitude is not 0");
}

std::vector<double> PowerScale::divisors(const Spectrum& spectrum, const WaveModel& model,
                                         Findings& findings) const {
  std::vector<double> powers(spectrum.size(), 1);
  if (!key_) return powers;
  const Source& source = model.setup().sources.front();
  const Spectrum scaling = spectrum.for_scaling_by(source.waveform);
  const std::vector<std::vector<std::complex<double>>> currents =
      scaling.currents(source.feeds, source, model);
  parallel_for(model.threads(), static_cast<int>(powers.size()), [&](int f) {
    powers[f] = launched_power(source, currents[f], scaling.frequencies().values[f], model.setup().space,
                               *known_modes_);
  });
  if (std::ranges::any_of(powers, [](double power) { return std::isnan(power); })) {
    findings.warnings.push_back(
        key_.warning("names a source that launches no wave at some frequencies; a ratio to it is NaN"));
  }
  return powers;
}

}  // namespace stencilsim::fdtd
