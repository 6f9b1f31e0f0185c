// The formula from which both projections build their divergence and their gradient.
#pragma once

#include <stencilsim/stencil.hpp>

/// Adds the difference between two cells to another field.
struct AddDifference {
  static constexpr int constants = 1;

  /// The difference is taken between the highest and the lowest corner of the reach.
  stencilsim::Margin reach;
  double factor;

  template <class Cell>
  STENCILSIM_INLINE double operator()(const Cell& cell) const {
    return cell.constant(0) + factor * (cell(reach.east, reach.north, reach.above) -
                                        cell(-reach.west, -reach.south, -reach.below));
  }
};
