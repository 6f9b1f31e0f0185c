// The far field of a box in flat layers, by reciprocity: what the box radiates toward a direction is its
// overlap with the plane wave that comes from there. That needs no Green's function of the layers.
#pragma once

#include <vector>

#include "solver/fdtd/monitors/surface_reader.hpp"

namespace stencilsim::fdtd {

/// The main points that a box of a monitor encloses, with those on its edge.
Box main_points_in(const Box& box, const Space& space);

class LayeredPattern {
 public:
  /// Throws unless the edge of the box lies in flat layers.
  LayeredPattern(const Value& monitor, const Box& box, const Surface& surface, const Space& space);

  /// The power per radian toward each angle, in degrees.
  [[nodiscard]] std::vector<double> intensities(const Surface::Phasors& phasors, double frequency,
                                                const std::vector<double>& angles, const Space& space) const;

 private:
  [[nodiscard]] double intensity(const Surface::Phasors& phasors, const StackOptics& optics,
                                 Point toward) const;

  LayerStack stack_;
  Surface surface_;
  SurfaceReader reader_;
  /// Along the layers, a wave and its reflection cancel, but for TE over a perfect conductor.
  bool radiates_along_layers_;
};

}  // namespace stencilsim::fdtd
