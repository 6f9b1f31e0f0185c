// Perfect conductors in TM. An edge that meets metal ends there, so the H on it is that of a shorter edge.
#pragma once

#include "solver/fdtd/media/media.hpp"

namespace stencilsim::fdtd {

class ConformalTm {
 public:
  ConformalTm(const Scene& scene, Media& media)
      : scene_(scene), media_(media), nodes_(media.grid().points().height) {}

  /// Decides whether a node lies in metal, and how far its edges reach. Threads may survey different rows.
  void survey(int x, int y, const Patch& patch);
  /// Sets the edges, once all nodes near metal have been surveyed.
  void apply();

 private:
  struct Node {
    /// How far each edge leads before it meets metal: east, west, north and south.
    std::array<double, 4> reach{1, 1, 1, 1};
    /// The radius of a wire that the node stands for, or 0.
    double wire_radius = 0;
  };

  /// Whether a copy of a shape is a conductor so thin that edges could miss it.
  [[nodiscard]] bool is_wire(std::size_t rank) const;
  /// The radius of a wire, if this is its nearest node and no later shape hides it; else 0.
  [[nodiscard]] double wire_radius(std::size_t rank, int x, int y, const Patch& patch) const;
  void set_edge(int x, int y, const Node& node, int index);

  const Scene& scene_;
  Media& media_;
  SparseRows<Node> nodes_;
};

}  // namespace stencilsim::fdtd
