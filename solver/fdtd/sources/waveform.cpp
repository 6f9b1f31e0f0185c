#include "solver/fdtd/sources/waveform.hpp"

#include <complex>
#include <numbers>

#include "solver/fdtd/grid/frequency.hpp"
#include "solver/fdtd/sources/own_waveforms.hpp"

namespace stencilsim::fdtd {
namespace {

using std::numbers::pi;

double squared(double value) { return value * value; }

double carrier_phase(const Value& keys) { return keys["phase"].number() * pi / 180; }

Waveform sine(const Value& keys, const Space& space) {
  const double frequency = read_frequency(keys, space.vacuum.speed);
  const double ramp = keys["ramp"].number();
  const double phase = carrier_phase(keys);
  const auto value = [=](double time) {
    const double periods = frequency * time;
    return std::sin(2 * pi * periods + phase) *
           (periods < ramp ? squared(std::sin(pi / 2 * periods / ramp)) : 1);
  };
  return {.value = value,
          .frequency = frequency,
          .top_frequency = frequency,
          .band_limit = ramp >= 1 ? 4 * frequency : HUGE_VAL,
          .is_steady = true,
          .fade_in = ramp / frequency};
}

Waveform gaussian(const Value& keys, const Space& space) {
  const double frequency = read_frequency(keys, space.vacuum.speed);
  const double bandwidth = keys["bandwidth"] ? keys["bandwidth"].number() : frequency;
  const double phase = carrier_phase(keys);
  const auto value = [=](double time) {
    const double from_peak = time - 5 / bandwidth;
    return time < 10 / bandwidth ? std::sin(2 * pi * frequency * from_peak + phase) *
                                       std::exp(-squared(bandwidth * from_peak) / 2)
                                 : 0;
  };
  return {.value = value,
          .frequency = frequency,
          .top_frequency = frequency + bandwidth / 3,
          .band_limit = frequency + 2 * bandwidth,
          .end = 10 / bandwidth};
}

Waveform ricker(const Value& keys, const Space& space) {
  const double frequency = read_frequency(keys, space.vacuum.speed);
  const auto value = [=](double time) {
    const double phase = squared(pi * (frequency * time - std::numbers::sqrt2));
    return (1 - 2 * phase) * std::exp(-phase);
  };
  return {.value = value,
          .frequency = frequency,
          .top_frequency = 2 * frequency,
          .band_limit = 5 * frequency,
          .end = 2 * std::numbers::sqrt2 / frequency};
}

std::optional<Band> sine_band(const Value& keys, const Vacuum& vacuum, double /*cell_time*/) {
  const double frequency = read_frequency(keys, vacuum.speed);
  if (keys["ramp"].number() < 1) return Band{{frequency / 20, 10 * frequency}, frequency};
  // A little width keeps the group index right while the sine fades in.
  return Band{{0.95 * frequency, 1.05 * frequency}, frequency};
}

std::optional<Band> gaussian_band(const Value& keys, const Vacuum& vacuum, double /*cell_time*/) {
  const double frequency = read_frequency(keys, vacuum.speed);
  const double bandwidth = keys["bandwidth"] ? keys["bandwidth"].number() : frequency;
  const double spread = bandwidth / (2 * pi);
  const double central =
      std::sqrt(squared(frequency) / -std::expm1(-squared(frequency / spread)) + squared(spread) / 2);
  const double top = std::max(frequency, spread) + bandwidth / 2;
  return Band{{std::max(frequency - bandwidth / 2, central / 20), top}, central};
}

std::optional<Band> ricker_band(const Value& keys, const Vacuum& vacuum, double /*cell_time*/) {
  const double frequency = read_frequency(keys, vacuum.speed);
  return Band{{0.05 * frequency, 2.8 * frequency}, std::sqrt(1.25) * frequency};
}

struct WaveformKind {
  schema::Key keys;
  Waveform (*read)(const Value& keys, const Space& space) = nullptr;
  std::optional<Band> (*read_band)(const Value& keys, const Vacuum& vacuum, double cell_time) = nullptr;
};

const std::vector<WaveformKind>& waveform_kinds() {
  using namespace schema;
  static const Keys common = frequency_keys("The waveform's central frequency.") +
                             Keys{with_default("delay", number(dimension::time, not_negative), "0",
                                               "The time by which the waveform's start is delayed.")};
  static const Key phase =
      with_default("phase", number(), "0", "What is added to the carrier's argument, in degrees.");
  static const std::vector<WaveformKind> kinds{
      {variant("sine",
               common + Keys{with_default("ramp", number({}, not_negative), "3",
                                          "The number of periods over which the sine fades in."),
                             phase},
               "A steady sine wave."),
       sine, sine_band},
      {variant("gaussian",
               common + Keys{optional("bandwidth", number(dimension::frequency, positive),
                                      "The pulse's spectral width; by default, its frequency."),
                             phase},
               "A pulse: a sine under a Gaussian envelope."),
       gaussian, gaussian_band},
      {variant("ricker", common, "A Ricker wavelet, the usual pulse of ground radar."), ricker, ricker_band},
      {variant(
           "formula",
           Keys{required("value", formula({{"t", dimension::time}}), "The waveform, as a formula of t.")} +
               common,
           "A waveform that a formula gives."),
       read_formula_waveform, read_own_band},
      {variant("samples",
               Keys{required("file", file(), "A CSV file with columns of time and value.")} + common,
               "A waveform from samples in a file, joined by straight lines."),
       read_sampled_waveform, read_own_band}};
  return kinds;
}

}  // namespace

double Waveform::excitation(double at, const Clock& clock) const {
  if (is_steady) return scaling_frequency(at) == at ? 1 : 0;
  constexpr double most_samples = 1e5;
  const double length = std::min(end, clock.time_at(clock.steps)) - start;
  const double step = std::max({clock.step, 0.5 / (at + band_limit), length / most_samples});
  std::complex<double> sum;
  double bound = 0;
  for (int i = 0; i * step <= length; ++i) {
    const double here = value(start + i * step);
    sum += here * std::polar(1.0, 2 * pi * at * i * step);
    bound += std::abs(here);
  }
  return bound > 0 ? std::abs(sum) / bound : 0;
}

double Waveform::scaling_frequency(double of_result) const {
  return is_steady && !(std::abs(of_result / frequency - 1) < 1e-6) ? frequency : of_result;
}

void Waveform::delay_by(double delay) {
  value = [shape = value, delay](double time) { return time < delay ? 0 : shape(time - delay); };
  start += delay;
  end += delay;
}

schema::Key waveform_key() {
  return schema::required("waveform", schema::tagged("type", schema::variants_of(waveform_kinds())),
                          "The source's course in time, such as {type: sine, frequency: 1}.");
}

Waveform read_waveform(const Value& waveform, const Space& space) {
  Waveform made = schema::row_for(waveform_kinds(), waveform["type"].text()).read(waveform, space);
  made.delay_by(waveform["delay"].number() - made.lead);
  return made;
}

std::optional<Band> read_waveform_band(const Value& waveform, const Vacuum& vacuum, double cell_time) {
  return schema::row_for(waveform_kinds(), waveform["type"].text()).read_band(waveform, vacuum, cell_time);
}

}  // namespace stencilsim::fdtd
