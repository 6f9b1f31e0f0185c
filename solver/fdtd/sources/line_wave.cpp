// A plane wave from a line across the whole grid.
#include <fmt/format.h>

#include <algorithm>

#include "solver/fdtd/grid/wording.hpp"
#include "solver/fdtd/sources/one_way.hpp"

namespace stencilsim::fdtd {

void place_line_wave(Value& keys, const Space& space, Source& source, Diagnostics& diagnostics) {
  if (keys["angle"])
    keys["angle"].fail("belongs to a plane wave in a box; from a line, 'bloch' sets the angle");
  const Section section = read_section(keys, space.mesh());
  const Guide guide = guide_for(keys, section, read_heading(keys, section), space, source);
  if (guide.is_open(0) || guide.is_open(1) || !space.fits_plane_wave(1 - guide.axis())) {
    keys.fail("must span a periodic cell from side to side; without periodic sides, use a box (min and max) "
              "or a beam");
  }
  require_clear_line(keys, guide, diagnostics);
  const double grazing = guide.grazing_frequency(0);
  const std::optional<Mode> wave = guide.plane_wave(0);
  if (!wave && grazing < guide.frequency()) keys.fail("has too few cells per wavelength to travel");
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
  launch(guide, *wave, guide.main_per_electric(), source);
}

}  // namespace stencilsim::fdtd
