#pragma once

#include <complex>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "solver/case/formula/units.hpp"
#include "solver/fdtd/materials/permittivity.hpp"
#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim::fdtd {

/// A band may be passed by this factor: 750 THz is meant for data that begin at 0.4 µm.
inline constexpr double band_rounding = 1.005;

/// The frequencies at which a material's data hold.
struct Validity {
  Interval band;
  /// Such as "the band of its fit".
  std::string description;
};

struct Material {
  std::string name;
  /// Relative to the vacuum's, without the poles.
  double epsilon = 1;
  double mu = 1;
  double conductivity = 0;
  std::vector<Pole> poles = {};
  bool is_perfect_conductor = false;
  /// If set, it gives epsilon.
  std::function<double(Point)> graded = {};
  /// Where that, or what has a validity, was written.
  Location location = {};
  std::optional<Validity> validity = {};

  /// What the poles add to the permittivity.
  [[nodiscard]] std::complex<double> susceptibility(double frequency) const;
};

schema::Type material_type();
Material read_material(const Value& entry, const Vacuum& vacuum, Diagnostics& diagnostics);

/// A number that would feed the field if it were negative.
double passive(const Value& value);

/// Warns if these frequencies reach beyond those at which the material's data hold.
void check_validity(const Material& material, Interval used, const Vacuum& vacuum, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
