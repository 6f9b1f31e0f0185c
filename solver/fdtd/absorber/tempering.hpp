#pragma once

#include "solver/fdtd/grid/band.hpp"
#include "solver/fdtd/materials/permittivity.hpp"

namespace stencilsim::fdtd {

/// What the absorber does to the material at a point of E. Rates are per time, and take few distinct values.
struct Tempering {
  /// The friction added to every Drude or Lorentz pole.
  double friction = 0;
  /// Further friction against backward waves, weighted by how far a pole can turn the permittivity negative.
  double backward_friction = 0;
  /// The true loss. The rule applies it to the constant part of the permittivity, but not in a split node.
  double loss = 0;
  /// A loss that only the material applies, around metal that ends within the absorber.
  double added_loss = 0;
  /// Whether lossless poles far from the band may give way to a constant.
  bool may_fold = false;

  [[nodiscard]] Permittivity applied_to(Permittivity permittivity, const Band& band,
                                        const Vacuum& vacuum) const;

  explicit operator bool() const { return *this != Tempering{}; }
  friend auto operator<=>(const Tempering&, const Tempering&) = default;
};

/// Whether a pole is a lossless resonance far from the band, as those of transparent materials are.
bool is_far(const Pole& pole, const Band& band);

}  // namespace stencilsim::fdtd
