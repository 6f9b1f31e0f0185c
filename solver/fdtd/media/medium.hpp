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
  /// Those of all materials in its cell, each weighted by its share.
  std::span<const Pole> poles = {};
  /// The part of its edge or its cell that a perfect conductor leaves. It divides ε and multiplies μ. For an
  /// H that a thin wall cuts off from both its nodes it is infinite.
  double open = 1;

  /// Relative, and with the losses.
  [[nodiscard]] std::complex<double> permittivity(double frequency, const Vacuum& vacuum) const;
  /// Equal but for the rounding of averages.
  [[nodiscard]] bool resembles(const Medium& other) const;
};

}  // namespace stencilsim::fdtd
