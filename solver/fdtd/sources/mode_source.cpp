// A guided mode, launched one way.
#include <fmt/format.h>

#include <cmath>

#include "solver/fdtd/sources/one_way.hpp"
#include "solver/fdtd/sources/tilt.hpp"
#include "solver/fdtd/sources/tilted_wave.hpp"

namespace stencilsim::fdtd {
namespace {

void place_mode(Value& keys, const Space& space, Source& source, Diagnostics& diagnostics) {
  const Section section = within_walls(read_section(keys, space.mesh()), space, source.waveform.frequency);
  const Guide square = guide_for(keys, section, read_heading(keys, section), space, source);
  const auto order = static_cast<int>(keys["order"].integer());
  KnownModes known;
  const Guide guide = square.tilted(find_slope(keys, square, std::array{order}, &known));
  const std::vector<Mode> modes = guide.modes(order + 1, &known);
  if (std::ssize(modes) <= order) {
    keys.fail(fmt::format("finds no guided mode of order {}: at this frequency the cross-section guides {}. "
                          "The line must cross the guide, and reach well into the cladding",
                          order, modes.size()));
  }
  if (guide.cuts_off_tails(modes[order]))
    keys.warn(diagnostics, "cuts off the tails of its mode; make the line longer");
  const double power = guide.power(modes[order]);
  if (power <= 0)
    keys.fail("has a mode whose power runs against its phase, which cannot be launched one way");
  source.order = order;
  source.launcher = {section, Launcher::Wave::mode, guide.slope()};
  if (guide.slope() == 0) {
    launch(guide, modes[order], 1 / std::sqrt(power), source);
  } else {
    TiltedWave(guide, modes[order]).launch(source);
  }
}

}  // namespace

SourceKind mode_kind() {
  using namespace schema;
  return {variant("mode",
                  section_keys() + Keys{direction_key(Key::Presence::required),
                                        with_default("order", integer(0, max_mode_order), "0",
                                                     "The order of the mode; 0 is the fundamental.")},
                  "A guided mode of the line's cross-section, launched one way."),
          place_mode};
}

}  // namespace stencilsim::fdtd
