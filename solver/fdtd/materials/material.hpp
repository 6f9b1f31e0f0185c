#pragma once

#include <complex>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "solver/case/formula/units.hpp"
#include "solver/fdtd/materials/permittivity.hpp"
#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim::fdtd {

/// A band may be exceeded by this factor: a user who writes 750 THz means data that begin at 0.4 µm.
inline constexpr double band_rounding = 1.005;

/// The frequencies at which a material's data hold.
struct Validity {
  Interval band;
  /// Names the band in a warning, such as "the band of its fit".
  std::string description;
};

struct Material {
  std::string name;
  /// The relative permittivity at infinite frequency: without the poles.
  double epsilon = 1;
  double mu = 1;
  double conductivity = 0;
  std::vector<Pole> poles = {};
  bool is_perfect_conductor = false;
  /// If set, this gives epsilon at each position.
  std::function<double(Point)> graded = {};
  /// If set, a quicker way to the same numbers along the line at one y. It replaces each x by its epsilon.
  std::function<void(double y, std::span<double> values)> graded_row = {};
  /// Where the case defines the graded permittivity, or the data that have a validity.
  Location location = {};
  std::optional<Validity> validity = {};

  /// What the poles add to the permittivity.
  [[nodiscard]] std::complex<double> susceptibility(double frequency) const;
};

schema::Type material_type();
Material read_material(const Value& entry, const Vacuum& vacuum, Diagnostics& diagnostics);

/// Reads a number that would give the material gain if it were negative, and throws if it is.
double passive(const Value& value);

/// Warns if these frequencies reach beyond those at which the material's data hold.
void check_validity(const Material& material, Interval used, const Vacuum& vacuum, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
