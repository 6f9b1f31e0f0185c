// One row of flat layers, as the grid steps it: with its means, its split nodes and its cut edges.
#pragma once

#include <complex>
#include <string>
#include <vector>

#include "solver/fdtd/space/local_limits.hpp"

namespace stencilsim::fdtd {

/// 1/ε or 1/μ, absolute, as a sum of weights over relative permittivities. A μ stands in as a permittivity
/// without poles. Where a perfect conductor holds the field at 0 there are no terms.
struct InverseInertia {
  struct Term {
    double weight;
    Permittivity relative;

    friend bool operator==(const Term&, const Term&) = default;
  };
  std::vector<Term> terms;

  /// The value that the updates of this time step give it at a frequency.
  [[nodiscard]] std::complex<double> at(double frequency, double time_step, const Vacuum& vacuum) const;
  [[nodiscard]] bool has_losses() const;

  friend bool operator==(const InverseInertia&, const InverseInertia&) = default;
};

struct StackRow {
  /// The name of the material at the main point.
  std::string material;
  InverseInertia main;
  /// The partner along x, which lies in the row, and that along y, between this row and the next above.
  std::array<InverseInertia, 2> partners;
  /// What a split node gives the partner along x of this row from that of the row above, and the reverse.
  InverseInertia shared;
  /// Whether Ex and Ey drive each other, as at a sloping interface or in a crystal with turned axes.
  bool is_slanted = false;

  /// The row at a main point. Beyond a wall, it is that at the last point.
  static StackRow read(const Space& space, int x, int y);
  /// Adds the inertia that keeps the main point stable beside metal.
  void stabilise(const LocalLimits& limits, const Space& space, int x, int y);

  /// Whether two rows are equal over the case's band, but for the rounding of averages.
  [[nodiscard]] bool resembles(const StackRow& other, const Space& space) const;
  [[nodiscard]] bool is_perfect_conductor() const { return main.terms.empty() || partners[0].terms.empty(); }
  [[nodiscard]] bool has_losses() const { return main.has_losses() || partners[0].has_losses(); }
  /// Whether waves are equally fast along x and along y.
  [[nodiscard]] bool is_isotropic(const Space& space) const;

  friend bool operator==(const StackRow&, const StackRow&) = default;
};

}  // namespace stencilsim::fdtd
