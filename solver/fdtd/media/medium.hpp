#pragma once

#include <complex>
#include <span>

#include "solver/fdtd/materials/material.hpp"
#include "solver/fdtd/media/averaging.hpp"

namespace stencilsim::fdtd {

/// What one point of the grid sees.
struct Medium : Constants {
  /// The material at the point itself. At a point of E it is a perfect conductor only if that E is held at 0.
  Label label = 0;
  const Material* material = nullptr;
  /// The poles of all materials in the point's cell, each weighted by its share.
  std::span<const Pole> poles = {};
  /// The part of the point's edge or cell that a perfect conductor leaves open. It divides ε and multiplies
  /// μ, and is infinite for an H that a thin wall cuts off from both its nodes.
  double open = 1;

  /// The relative permittivity, including the losses.
  [[nodiscard]] std::complex<double> permittivity(double frequency, const Vacuum& vacuum) const;
  /// Whether two media are equal but for the rounding of averages.
  [[nodiscard]] bool resembles(const Medium& other) const;
};

}  // namespace stencilsim::fdtd
