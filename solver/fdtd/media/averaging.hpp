// Subpixel smoothing: one effective material for a cell that holds several.
#pragma once

#include <cmath>
#include <span>

#include "solver/fdtd/materials/substance.hpp"
#include "solver/geometry/mesh.hpp"
#include "solver/geometry/raster/mixed_cells.hpp"

namespace stencilsim::fdtd {

/// The constants that one component sees.
struct Constants {
  double epsilon = 1;
  double conductivity = 0;
  double mu = 1;
  /// The off-diagonal entry of the inverse permittivity.
  double coupling = 0;
  /// 0 unless the cell holds a crystal. Then it is the `epsilon` that the other E in the plane would see
  /// here; at a point of Hz, it is the mean εyy.
  double epsilon_across = 0;

  [[nodiscard]] bool has_crystal() const { return epsilon_across > 0; }
  /// A crystal's coupling over the geometric mean of the diagonal: from 0, for axes along the grid, to 1.
  [[nodiscard]] double relative_coupling() const {
    return std::abs(coupling) * std::sqrt(epsilon * epsilon_across);
  }

  friend bool operator==(const Constants&, const Constants&) = default;
};

/// What a field along x, y or z (0, 1 or 2) sees of a material whose mean `epsilon` is among these constants.
Constants seen_along(int direction, Constants constants, Deviator deviator);

struct Ingredient {
  Share share;
  Constants constants;
  std::span<const Pole> poles = {};
  Deviator deviator = {};
};

struct Mean {
  Constants constants;
  std::vector<Pole> poles;
  /// Whether the cell holds both faces of a slanted film, which one tensor cannot describe.
  bool has_slanted_film = false;
};

/// What one material adds to a mean.
struct Contribution {
  Label label;
  /// The part of the cell that the material fills.
  double fraction;
  Permittivity permittivity;
};

/// The Kerr effect at a point of E. In a cell with an interface, the field in each material is not the
/// point's.
struct Kerr {
  /// The `chi3` that goes with the square of the point's own E.
  double own = 0;
  /// The one that goes with the square of the other component, as that is within the nonlinear material.
  double cross = 0;

  friend bool operator==(const Kerr&, const Kerr&) = default;
};

/// The effective material for a field along x, y or z (0, 1 or 2). Along an interface E is continuous, and
/// sees the mean; across it D is, and E sees the harmonic mean. That is exact for a field along z; for the
/// others, poles and losses enter to first order.
Mean average(std::span<const Ingredient> ingredients, int direction, const Mesh& mesh);

/// What the conductivity and the poles of each ingredient that has any add to the average().
std::vector<Contribution> contributions_to_average(std::span<const Ingredient> ingredients, int direction,
                                                   const Mesh& mesh);

/// The Kerr effect that goes with the average(), to first order in `chi3`. That has a number for each
/// ingredient.
Kerr average_kerr(std::span<const Ingredient> ingredients, std::span<const double> chi3, int direction,
                  const Mesh& mesh);

}  // namespace stencilsim::fdtd
