#include "solver/fdtd/waveform.hpp"

#include <cmath>
#include <numbers>

namespace stencilsim::fdtd {
namespace {

using std::numbers::pi;

double squared(double value) { return value * value; }

Waveform sine(const Value& keys, double frequency) {
  return [frequency, ramp = keys["ramp"].number()](double time) {
    const double periods = frequency * time;
    return std::sin(2 * pi * periods) * (periods < ramp ? squared(std::sin(pi / 2 * periods / ramp)) : 1);
  };
}

Waveform gaussian(const Value& keys, double frequency) {
  return [frequency, bandwidth = keys["bandwidth"] ? keys["bandwidth"].number() : frequency](double time) {
    const double from_peak = time - 5 / bandwidth;
    return time < 10 / bandwidth
               ? std::sin(2 * pi * frequency * from_peak) * std::exp(-squared(bandwidth * from_peak) / 2)
               : 0;
  };
}

Waveform ricker(const Value& /*keys*/, double frequency) {
  return [frequency](double time) {
    const double phase = squared(pi * (frequency * time - std::numbers::sqrt2));
    return (1 - 2 * phase) * std::exp(-phase);
  };
}

struct WaveformKind {
  schema::Key keys;
  Waveform (*read)(const Value& keys, double frequency) = nullptr;
};

const std::vector<WaveformKind>& waveform_kinds() {
  using namespace schema;
  static const Keys common{
      optional("frequency", number(dimension::frequency, positive), "its central frequency"),
      optional("wavelength", number(dimension::length, positive), "in vacuum, in place of frequency"),
      with_default("delay", number(dimension::time, not_negative), "0", "starts it later")};
  static const std::vector<WaveformKind> kinds{
      {variant("sine",
               common + Keys{with_default("ramp", number({}, not_negative), "3",
                                          "the periods over which it fades in")},
               "a steady wave"),
       sine},
      {variant("gaussian",
               common + Keys{optional("bandwidth", number(dimension::frequency, positive),
                                      "its spectral width; default: the frequency")},
               "a sine under a Gaussian"),
       gaussian},
      {variant("ricker", common, "the usual pulse of ground radar"), ricker},
      {planned("formula")},
      {planned("samples")}};
  return kinds;
}

}  // namespace

schema::Key waveform_key() {
  return schema::required("waveform", schema::tagged("type", schema::variants_of(waveform_kinds())),
                          "its course in time, such as {type: sine, frequency: 1}");
}

Waveform read_waveform(const Value& waveform, double light_speed) {
  const Value* given = waveform.one_of({"frequency", "wavelength"});
  if (given == nullptr) waveform.fail("needs a frequency or a wavelength");
  const double frequency = given->key() == "frequency" ? given->number() : light_speed / given->number();
  return [shape = schema::row_for(waveform_kinds(), waveform["type"].text()).read(waveform, frequency),
          delay = waveform["delay"].number()](double time) { return time < delay ? 0 : shape(time - delay); };
}

}  // namespace stencilsim::fdtd
