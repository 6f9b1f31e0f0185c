// Lines and boxes that lie along the grid, and warnings about where things are put.
#pragma once

#include "solver/fdtd/space/space.hpp"

namespace stencilsim::fdtd {

/// A line along one axis. Positions are in cells.
struct Section {
  /// The axis that the line crosses.
  int normal;
  double position;
  Interval span;
};

/// The keys `from` and `to`.
schema::Keys section_keys(schema::Key::Presence presence = schema::Key::Presence::required);
Section read_section(const Value& record, const Mesh& mesh);

/// A box's ranges along x and y, in cells.
using Box = std::array<Interval, 2>;

/// The keys `min` and `max`.
schema::Keys box_keys(schema::Key::Presence presence = schema::Key::Presence::required);
Box read_box(const Value& record, const Mesh& mesh);

/// The sides of a source's or a monitor's box, or its line.
std::vector<Section> outline_of(const Value& keys, const Mesh& mesh);

/// Warns if all these points lie in the absorber, or all in metal.
void check_placement(const Value& keys, const std::vector<YeePoint>& points, double frequency,
                     const Space& space, Diagnostics& diagnostics);

/// Returns the end of a warning if the absorber may falsify a dipole's result by more than 2 %. `result` is
/// in units of the power that the dipole radiates.
std::optional<std::string> near_field_doubt(Point position, double frequency, double result,
                                            const Space& space);

}  // namespace stencilsim::fdtd
