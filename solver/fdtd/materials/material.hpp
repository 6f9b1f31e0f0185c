#pragma once

#include <complex>
#include <optional>
#include <string>
#include <vector>

#include "solver/case/formula/units.hpp"
#include "solver/fdtd/materials/grading.hpp"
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
  /// The relative permittivity at infinite frequency: without the poles. For a crystal, see Substance.
  double epsilon = 1;
  double mu = 1;
  double conductivity = 0;
  std::vector<Pole> poles = {};
  bool is_perfect_conductor = false;
  /// Only TE sees a deviator. In TM, `epsilon` is the principal value along z.
  Deviator deviator = {};
  std::optional<double> stated_chi3 = {};
  /// The numbers that vary with position. In a MaterialMap, such a conductivity or strength has its largest
  /// value above; a Medium has the local one.
  Grading graded = {};
  /// Where the case defines the data that have a validity.
  Location location = {};
  std::optional<Validity> validity = {};

  [[nodiscard]] Substance substance() const { return {{epsilon, conductivity, poles}, deviator}; }
  /// Whether it is anisotropic in the plane, and whether its axes then lie askew to the grid.
  [[nodiscard]] bool is_crystal() const {
    return deviator || graded.has(Gradation::Of::deviator_xx) || is_turned();
  }
  [[nodiscard]] bool is_turned() const { return deviator.xy != 0 || graded.has(Gradation::Of::deviator_xy); }
  /// The Kerr effect: D has the term ε₀·chi3·|E|²·E.
  [[nodiscard]] double chi3() const { return stated_chi3.value_or(0); }
  /// Even with a 0, the case then has the numerics of a nonlinear one, and so is a baseline for it.
  [[nodiscard]] bool states_chi3() const { return stated_chi3.has_value(); }
  [[nodiscard]] bool is_nonlinear() const { return chi3() != 0; }
  /// What the poles add to the permittivity.
  [[nodiscard]] std::complex<double> susceptibility(double frequency) const;
};

bool differ_in_mu(const std::vector<Material>& materials);

schema::Type material_type();
Material read_material(const Value& entry, const Vacuum& vacuum, bool is_tm, Diagnostics& diagnostics);

/// Reads a number that would give the material gain if it were negative, and throws if it is.
double passive(const Value& value);

/// Warns if these frequencies reach beyond those at which the material's data hold.
void check_validity(const Material& material, Interval used, const Vacuum& vacuum, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
