#include "solver/fdtd/sources/line_wave.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/fdtd/grid/wording.hpp"
#include "solver/fdtd/sources/one_way.hpp"

namespace stencilsim::fdtd {
namespace {

Heading line_wave_heading(const Value& keys, const Section& section) {
  const Value* given = keys.one_of({"direction", "angle"});
  if (given == nullptr) keys.fail("needs a direction or an angle beside from and to");
  if (given->key() == "direction") return read_heading(keys, section);
  const double forward = direction(given->number())[section.normal];
  if (forward == 0) given->fail("must cross the line, not run along it");
  return {section.normal, forward > 0 ? 1 : -1};
}

/// The part along its line of a wave's wave vector, in cycles per length.
Point wave_vector_along_line(const Value& keys, const Space& space) {
  const Section section = read_section(keys, space.mesh());
  const double frequency = read_waveform(keys["waveform"], space).frequency;
  const Guide guide(section, -line_wave_heading(keys, section).sign, space, frequency);
  guide.check(keys);
  const Medium medium = space.medium(guide.main(0));
  const double index =
      std::sqrt(std::max(0.0, medium.mu * medium.permittivity(frequency, space.vacuum).real()));
  const int along = 1 - section.normal;
  Point wave_vector{};
  wave_vector[along] = index * frequency / space.vacuum.speed * direction(keys["angle"].number())[along];
  if (wave_vector[along] != 0 && !space.mesh().axes[along].periodic) {
    keys["angle"].fail(fmt::format("is oblique, so the boundary along {} must be periodic; without periodic "
                                   "sides, use a box (min and max) or a beam",
                                   along == 0 ? 'x' : 'y'));
  }
  return wave_vector;
}

}  // namespace

bool sets_bloch(const Value& source) {
  bool sets = false;
  // A source's errors are reported when it is read.
  Diagnostics().attempt(
      [&] { sets = source["type"].is("plane-wave") && source["from"] && source["to"] && source["angle"]; });
  return sets;
}

std::optional<Bloch> bloch_of_line_waves(const Value& root, const Space& space) {
  std::optional<Bloch> bloch;
  for (const Value& source : root["sources"].items()) {
    if (!sets_bloch(source)) continue;
    const Value& angle = source["angle"];
    if (root["bloch"])
      angle.fail("sets the Bloch vector, so the case cannot have a 'bloch' too; leave that out, or give a "
                 "direction");
    const Point own = wave_vector_along_line(source, space);
    if (!bloch) bloch = make_bloch(own, space.mesh(), angle);
    const auto [x, y] = bloch->wave_vector;
    if (std::hypot(own[0] - x, own[1] - y) > 1e-9 * std::hypot(x, y)) {
      angle.fail(fmt::format(
          "needs the Bloch vector [{:.9g}, {:.9g}], but an earlier source has set [{:.9g}, {:.9g}]; "
          "a run has only one",
          own[0], own[1], x, y));
    }
  }
  return bloch;
}

void place_line_wave(Value& keys, const Space& space, Source& source, Diagnostics& diagnostics) {
  const Section section = read_section(keys, space.mesh());
  const Guide guide = guide_for(keys, section, line_wave_heading(keys, section), space, source);
  if (guide.is_open(0) || guide.is_open(1) || !space.fits_plane_wave(1 - guide.axis())) {
    keys.fail("must span a periodic cell from side to side; without periodic sides, use a box (min and max) "
              "or a beam");
  }
  require_clear_line(keys, guide, diagnostics);
  const double grazing = guide.grazing_frequency(0);
  const std::optional<Mode> wave = guide.plane_wave(0);
  if (!wave && grazing < guide.frequency()) keys.fail("has too few cells per wavelength to travel");
  if (!wave && keys["angle"])
    keys["angle"].fail("runs too nearly along the line for this grid to carry the wave");
  if (!wave) {
    keys.fail(
        fmt::format("does not propagate: with this 'bloch', its material carries plane waves only above the "
                    "frequency {}. Lower 'bloch', or raise the waveform's frequency",
                    frequency_in_words(grazing, space.vacuum)));
  }
  if (grazing > 0 && source.waveform.excitation(grazing, space.clock) > weak_excitation) {
    keys.warn(diagnostics,
              fmt::format("has a pulse that reaches the frequency {}, at which it is grazing: that "
                          "part runs along the line and never leaves. Narrow its bandwidth",
                          frequency_in_words(grazing, space.vacuum)));
  }
  if (const double echo = space.absorber.oblique_echo(); echo > 0.01) {
    keys.warn(
        diagnostics,
        fmt::format(
            "meets the absorber at so grazing an angle that {:.2g} % of its amplitude returns, and powers "
            "may be off by twice that. Give pml more cells",
            100 * echo));
  }
  launch(guide, *wave, guide.main_per_electric(), source);
}

}  // namespace stencilsim::fdtd
