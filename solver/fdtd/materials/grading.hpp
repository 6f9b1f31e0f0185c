// The numbers of a material that vary with position.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "solver/fdtd/materials/substance.hpp"

namespace stencilsim::fdtd {

struct Gradation {
  enum class Of : std::uint8_t { epsilon, deviator_xx, deviator_xy, conductivity, strength };

  Of of;
  /// Where the case defines it.
  Location location;
  std::function<double(Point)> at;
  /// If set, a quicker way to the same numbers along the line at one y. It replaces each x by its value.
  std::function<void(double y, std::span<double> values)> along_row = {};
  /// Whether it holds a fractal, and so has detail within every cell.
  bool is_rough = false;
  /// The index of the pole whose strength it is.
  std::size_t pole = 0;

  /// The number of a substance that this gives.
  [[nodiscard]] double& in(Substance& substance) const;
  /// Whether it is a conductivity or a strength.
  [[nodiscard]] bool is_response() const { return of == Of::conductivity || of == Of::strength; }
  /// Whether a passive material may have this value.
  [[nodiscard]] bool allows(double value) const;
};

/// A gradation by a formula of x and y.
Gradation gradation_by(const Formula& formula, Gradation::Of of, const Location& location);

struct Grading {
  std::vector<Gradation> parts;

  explicit operator bool() const { return !parts.empty(); }
  [[nodiscard]] bool has(Gradation::Of of) const { return std::ranges::count(parts, of, &Gradation::of) > 0; }
  [[nodiscard]] bool has_response() const { return std::ranges::any_of(parts, &Gradation::is_response); }
};

}  // namespace stencilsim::fdtd
