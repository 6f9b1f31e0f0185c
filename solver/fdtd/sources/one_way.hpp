// What the sources that launch from a line share. The line is a TF/SF boundary: the grid ahead of it holds
// their wave as total field, and the grid behind does not, so returning waves pass through.
#pragma once

#include "solver/fdtd/sources/guide.hpp"
#include "solver/fdtd/sources/source.hpp"

namespace stencilsim::fdtd {

schema::Key direction_key(schema::Key::Presence presence);

/// The heading that a source's `direction` names.
Heading read_heading(const Value& keys, const Section& section);

/// The Guide of a source's line at its waveform's frequency, with the partners behind the line. Also sets
/// source.heading and source.launcher.
Guide guide_for(const Value& keys, const Section& section, Heading heading, const Space& space,
                Source& source);

/// Throws unless the line lies in one material, in which waves travel.
void require_clear_line(const Value& keys, const Guide& guide, Diagnostics& diagnostics);

/// The updates of step n read the incident main field and its partner at the time n plus these offsets.
std::array<double, 2> incident_step_offsets(const Polarization& polarization);

/// Launches a mode one way, so that the main field on the line is amplitude·profile·w(t).
void launch(const Guide& guide, const Mode& mode, double amplitude, Source& source);

/// The incident fields at the guide's points() for which a source's feeds carry these currents.
std::vector<std::complex<double>> incident_fields(const Guide& guide, std::span<const Feed> feeds,
                                                  std::span<const std::complex<double>> currents);

/// Places a `plane-wave` that has `from` and `to`.
void place_line_wave(Value& keys, const Space& space, Source& source, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
