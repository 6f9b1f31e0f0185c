// A node of TE whose cell an interface cuts, where one of the materials is strong or a thin film runs at a
// slant.
//
// Across an interface D is continuous, and along it E. So the D of the node's four edges is split into its
// normal part g = Σ w·D and the rests r = D − n·g, and the node's energy is
//   ½ Σ r²/(the mean of ε(ω) along the side that the edge crosses) + g² Σ (a material's share)/(its ε(ω)).
// Each term is a square over a passive permittivity, so the node is passive whatever n and w are.
#pragma once

#include <array>
#include <vector>

#include "solver/fdtd/grid/yee_grid.hpp"
#include "solver/fdtd/materials/permittivity.hpp"
#include "solver/fdtd/media/node_edges.hpp"
#include "solver/geometry/raster/label_grid.hpp"

namespace stencilsim::fdtd {

class Media;

struct CutNode {
  struct Part {
    Label label;
    double fraction;
    /// The material's permittivity here, which may be graded. For a crystal, it is that along the edge or the
    /// normal.
    Permittivity permittivity;
  };
  using Mixture = std::vector<Part>;

  /// The materials along the cell's east, west, north and south sides.
  std::array<Mixture, 4> sides;
  Mixture area;
  /// The interface's unit normal, or 0 where the edges are better left uncoupled.
  Point normal{};
  /// Whether a thin slanted film passes through the cell or nearby.
  bool is_film = false;
};

/// One term of a node's energy: the square of a weighted sum of its edges' D, over a permittivity.
struct EnergyTerm {
  std::array<double, 4> weights;
  Permittivity permittivity;
  /// The materials whose mean that is.
  CutNode::Mixture mixture;
  /// The Kerr effect, for the weighted sum of E. It leaves out what the normal and the tangential field do to
  /// each other.
  double chi3 = 0;

  /// The edge with the largest weight.
  [[nodiscard]] const EdgeAtNode& main_edge() const;
};

/// The share of a mixture that is metallic.
double metal_share(const CutNode::Mixture& mixture, const Media& media);
/// Whether a side of the node lies wholly outside metal, and faces the interface.
bool has_dielectric_side(const CutNode& node, const Media& media);

Permittivity mean_of(const CutNode::Mixture& mixture);

/// A term that stands for this part of a cell's area.
EnergyTerm energy_term(const std::array<double, 4>& weights, const CutNode::Mixture& mixture, double area,
                       const Media& media);

/// The terms of a node's energy. `normal` may differ from the node's own where a wall asks for that.
std::vector<EnergyTerm> energy_terms(const CutNode& node, Point normal, const Media& media);

}  // namespace stencilsim::fdtd
