#pragma once

#include <complex>
#include <functional>
#include <string>
#include <vector>

#include "solver/case/mesh.hpp"
#include "solver/case/units.hpp"

namespace stencilsim::fdtd {

/// Adds strength / (stiffness − iω·friction − ω²·inertia) to the relative permittivity. A Drude pole has no
/// stiffness, and a Debye pole no inertia; any other's is 1.
struct Pole {
  double strength;
  double stiffness;
  double friction;
  double inertia;

  friend bool operator==(const Pole&, const Pole&) = default;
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
  /// Where that was written.
  Location location = {};

  /// What the poles add to the permittivity.
  [[nodiscard]] std::complex<double> susceptibility(double frequency) const;
};

schema::Type material_type();
Material read_material(const Value& entry, const Vacuum& vacuum);

}  // namespace stencilsim::fdtd
