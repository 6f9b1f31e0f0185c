// Carries the fields on a surface on through a uniform material, by Green's theorem.
#pragma once

#include <complex>
#include <functional>
#include <optional>
#include <vector>

#include "solver/fdtd/monitors/surface.hpp"

namespace stencilsim::fdtd {

/// A wall of the grid, behind which a surface has an image.
struct MirrorWall {
  int axis;
  double position;
  /// The factor, 1 or −1, by which the wall mirrors the main field.
  double parity;
};

/// How a line and its image repeat for ever.
struct LinePeriod {
  double length;
  /// The phase gained for each length along the line.
  double wavenumber;
};

/// A surface with what surrounds it.
struct Radiator {
  Surface surface;
  /// 1 if the waves go on toward the surface's outside, and −1 for the other side of a line.
  int facing;
  /// A point in the material that lies beyond the surface.
  YeePoint outside;
  std::vector<MirrorWall> mirrors = {};
  std::optional<LinePeriod> period = {};
};

/// The main field at a point. Threads may share it.
using RadiatedField = std::function<std::complex<double>(Point)>;

/// The field beyond a surface that has these phasors. It is made to be asked for at about `uses` points,
/// which lie within `region`.
RadiatedField radiated_field(const Radiator& radiator, const Surface::Phasors& phasors, double frequency,
                             const Space& space, const std::array<Interval, 2>& region, double uses);

}  // namespace stencilsim::fdtd
