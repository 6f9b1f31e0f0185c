#include "solver/fdtd/sources/one_way.hpp"

#include <map>
#include <numbers>
#include <tuple>

namespace stencilsim::fdtd {

schema::Key direction_key(schema::Key::Presence presence) {
  return {"direction", schema::choice({"+x", "-x", "+y", "-y"}), presence, "",
          "The direction in which the wave leaves its line: +x, -x, +y or -y."};
}

Heading read_heading(const Value& keys, const Section& section) {
  const std::string& direction = keys["direction"].text();
  const Heading heading{direction[1] == 'x' ? 0 : 1, direction[0] == '+' ? 1 : -1};
  if (heading.axis != section.normal) keys["direction"].fail("must cross the line, not run along it");
  return heading;
}

Guide guide_for(const Value& keys, const Section& section, Heading heading, const Space& space,
                Source& source) {
  const Guide guide(section, -heading.sign, space, source.waveform.frequency);
  guide.check(keys);
  if (guide.frequency() * space.clock.step >= 0.5)
    keys["waveform"].fail("has a frequency that the time step cannot hold");
  source.heading = heading;
  source.launcher = Launcher{section};
  return guide;
}

void require_clear_line(const Value& keys, const Guide& guide, Diagnostics& diagnostics) {
  // A loss tangent of this size sends a hundredth of the field back.
  constexpr double small_loss = 0.04;
  const Space& space = guide.space();
  const Medium medium = space.medium(guide.main(0));
  if (!std::ranges::all_of(guide.points(),
                           [&](const YeePoint& point) { return space.medium(point).resembles(medium); }))
    keys.fail("needs one uniform material all along its line, and for a cell on either side; move it");
  if (guide.light_line(0) <= 0) keys.fail("lies in metal, in which no wave travels");
  const std::complex<double> epsilon = medium.permittivity(guide.frequency(), space.vacuum);
  if (epsilon.imag() > small_loss * epsilon.real())
    keys.warn(diagnostics,
              "lies in a lossy material, so its amplitude is not exact and some of its wave goes back");
}

std::array<double, 2> incident_step_offsets(const Polarization& polarization) {
  return polarization.is_tm() ? std::array{0.0, -0.5} : std::array{-0.5, 0.0};
}

void launch(const Guide& guide, const Mode& mode, double amplitude, Source& source) {
  const Space& space = guide.space();
  const int heading = -guide.side();
  for (int i = 0; i < guide.count(); ++i) {
    if (guide.weight(i) == 0) continue;
    admit_wave(space, guide.axis(), heading, guide.main(i), {{{0, 1}}}, guide.partner(i),
               {{{1, guide.admittance(i, heading * mode.wavenumber())}}}, source,
               amplitude * mode.profile[i]);
  }
  // The waveform is that of the main field on the user's line. The two rows of points lie before or after it.
  const double cell_time = guide.half_cell_phase(mode) / (std::numbers::pi * guide.frequency());
  const double lead = heading * guide.line_offset() * cell_time;
  source.signal_count = 2;
  source.signals = [=, value = source.waveform.value, dt = space.clock.step,
                    offsets = incident_step_offsets(*space.polarization)](
                       std::int64_t step, std::span<double> /*memory*/, std::span<double> values) {
    values[0] = value((static_cast<double>(step) + offsets[0]) * dt + lead);
    values[1] = value((static_cast<double>(step) + offsets[1]) * dt + lead + cell_time / 2);
  };
}

std::vector<std::complex<double>> incident_fields(const Guide& guide, std::span<const Feed> feeds,
                                                  std::span<const std::complex<double>> currents) {
  std::map<std::tuple<const Component*, int, int>, std::size_t> places;
  for (std::size_t i = 0; const YeePoint& point : guide.points())
    places[{point.component, point.x, point.y}] = i++;
  const double per_field = current_per_field(guide.space(), guide.axis(), -guide.side());
  std::vector<std::complex<double>> fields(2 * guide.count());
  for (std::size_t i = 0; i < feeds.size(); ++i) {
    const YeePoint& point = feeds[i].point;
    const std::size_t other_of_pair = places.at({point.component, point.x, point.y}) ^ 1U;
    fields[other_of_pair] += currents[i] / per_field;
  }
  return fields;
}

}  // namespace stencilsim::fdtd
