#pragma once

#include <vector>

#include "solver/fdtd/space/placement.hpp"

namespace stencilsim::fdtd {

/// The losses of one point of E, or of one branch of a split node, and whose they are.
struct Loss {
  struct Part {
    Label label;
    Permittivity permittivity;
    /// The area in which it counts, in cells.
    double area;

    friend bool operator==(const Part&, const Part&) = default;
  };

  Permittivity permittivity;
  /// They share the loss in proportion to their Im ε.
  std::vector<Part> parts;

  friend bool operator==(const Loss&, const Loss&) = default;
};

/// Equal points of E that follow each other in a row.
struct LossyRun {
  YeePoint first;
  int count;
  Loss loss;
};

struct LossyNode {
  struct Branch {
    /// Those of the node's edges: see EnergyTerm.
    std::array<double, 4> weights;
    Loss loss;
  };

  int x;
  int y;
  std::vector<Branch> branches;
};

/// All that absorbs within a box and outside the absorber, row by row.
struct LossRegion {
  std::vector<LossyRun> runs;
  std::vector<LossyNode> nodes;

  LossRegion(const Box& box, const Space& space);
};

}  // namespace stencilsim::fdtd
