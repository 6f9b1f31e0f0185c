// The nodes of a TE grid whose cells an interface cuts, where no coefficients at the points of E would do.
//
// The current at the node's four edges is shared out among branches. Each is the scalar update of one point
// of E, with its own E and poles, and each edge is given a weighted sum of the branches' E.
#pragma once

#include <array>
#include <vector>

namespace stencilsim::fdtd {

struct Branch {
  /// The weights of the east, west, north and south edge: Ex(x, y), Ex(x − 1, y), Ey(x, y) and Ey(x, y − 1).
  /// The branch is fed with Σ weight·(curl H − J), and gives each edge weight·E. These are the physical
  /// components: the rule sees to its own scaling of Ex. An edge that a branch has to itself takes √½ from
  /// each of its nodes.
  std::array<double, 4> weights;
  /// The coefficients of Coefficients::Electric, for this branch. The absorber adds no loss of its own to a
  /// branch.
  double e_coefficient;
  double conductance = 0;
  /// The branch's range in Coefficients::poles(). It needs no padding, and may be longer than the layers.
  unsigned first_pole = 0;
  int pole_count = 0;
  /// The k of kernels/rules/kerr.hpp.
  double kerr = 0;
};

/// All four edges are *assigned*: at every step each becomes the sum of what its one or two split nodes give
/// it. So a node needs a branch for the far half of an edge whose other node is not split. An assigned edge
/// must have no E coefficient, conductance, poles (nor the shared one) or coupling of its own, and the four
/// edges that it would be coupled to no coupling either.
struct SplitNode {
  /// Indices of the Yee grid, not of the stored grid.
  int x;
  int y;
  std::vector<Branch> branches;
};

}  // namespace stencilsim::fdtd
