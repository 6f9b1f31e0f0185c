// The frequencies that matter to a case. They are known before its materials and its time step.
#pragma once

#include "solver/case/formula/units.hpp"
#include "solver/geometry/mesh.hpp"
#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim::fdtd {

/// A source covers the frequencies at which it has this much of its peak: a Gaussian's f ± b/2.
inline constexpr double band_edge = 7e-3;

/// 0 < low ≤ central ≤ high.
struct Band : Interval {
  /// For one source, this is the root mean square frequency of its spectrum. For several, it is the geometric
  /// mean of the lowest and the highest of those.
  double central;
};

/// The band that the sources cover, widened where a monitor asks for more. The central frequency is the
/// sources' alone, and nothing depends on `time`, so that a run can be extended. Keys with errors are passed
/// over: their own readers report them.
Band read_case_band(const Value& root, const Vacuum& vacuum, const Mesh& mesh);

/// Three times the highest frequency that the sources cover.
double third_harmonic_of_sources(const Value& root, const Vacuum& vacuum, const Mesh& mesh);

}  // namespace stencilsim::fdtd
