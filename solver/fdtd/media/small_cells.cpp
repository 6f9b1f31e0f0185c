#include "solver/fdtd/media/small_cells.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "solver/fdtd/media/node_edges.hpp"

namespace stencilsim::fdtd {
namespace {

using Index = std::array<int, 2>;

/// Up to this sin² between a wall and an edge, E along the edge is so weak that its length hardly matters.
constexpr double nearly_parallel = 0.05;
/// How many cells away a small cell may borrow area.
constexpr int lending_distance = 2;

/// A cell's side is named by the direction in which it lies, as a node's edge is.
class CutCells {
 public:
  explicit CutCells(Media& media) : media_(media), fastest_(1 / (media.least_epsilon() * media.least_mu())) {}

  /// Shortens the edge beside each thin strip along a wall. Such a strip follows its neighbour, however short
  /// the edge between them is.
  void shorten_edges() {
    std::map<std::pair<int, Index>, double> lengths;
    for (const Index cell : small_cells()) {
      const Mesh& mesh = media_.grid().mesh;
      const Point inward{(length(cell, node_edges[0]) - length(cell, node_edges[1])) * mesh.y().spacing,
                         (length(cell, node_edges[2]) - length(cell, node_edges[3])) * mesh.x().spacing};
      const int axis = std::abs(inward[0]) > std::abs(inward[1]) ? 0 : 1;
      if (std::pow(inward[1 - axis], 2) >= nearly_parallel * (inward[0] * inward[0] + inward[1] * inward[1]))
        continue;
      const EdgeAtNode& side = node_edges[2 * axis + (inward[axis] > 0 ? 0 : 1)];
      const double kept = std::max(1 + slack(cell) / load(cell, side), 0.0);
      const double shorter = std::max(kept * length(cell, side), std::min(area(cell), length(cell, side)));
      double& entry = lengths.try_emplace({axis, edge_point(cell, side)}, shorter).first->second;
      entry = std::min(entry, shorter);
    }
    for (const auto& [edge, shorter] : lengths)
      media_.openings(te_polarization.partner(edge.first))(edge.second[0], edge.second[1]) = shorter;
  }

  /// Gives the remaining small cells the area that they need. It is taken from cells nearby that can spare
  /// it, or the wall would slow all waves.
  void move_areas() {
    std::map<Index, double> changes;
    for (const Index cell : small_cells()) {
      const double needed = changes[cell] = -slack(cell);
      const std::set<Index> lenders = lenders_near(cell);
      double spare = 0;
      for (const Index lender : lenders) spare += slack(lender);
      for (const Index lender : lenders)
        changes[lender] = std::max(-slack(lender), changes[lender] - needed * slack(lender) / spare);
    }
    for (const auto& [cell, change] : changes) {
      const double changed = area(cell) + change;
      media_.openings(te_polarization.main())(cell[0], cell[1]) = changed;
    }
  }

 private:
  [[nodiscard]] Medium medium(Index cell) const {
    return media_.at(te_polarization.main(), cell[0], cell[1]);
  }
  [[nodiscard]] double area(Index cell) const { return medium(cell).open; }

  [[nodiscard]] Index edge_point(Index cell, const EdgeAtNode& side) const {
    return side.sign > 0 ? side.far_node(media_.grid(), cell[0], cell[1]) : cell;
  }
  [[nodiscard]] Medium edge(Index cell, const EdgeAtNode& side) const {
    const auto [x, y] = edge_point(cell, side);
    return media_.at(te_polarization.partner(side.axis), x, y);
  }
  [[nodiscard]] double length(Index cell, const EdgeAtNode& side) const {
    const auto [x, y] = edge_point(cell, side);
    const Medium own = edge(cell, side);
    const bool is_held = media_.grid().live_share(te_polarization.partner(side.axis), x, y) == 0;
    return own.material->is_perfect_conductor || is_held ? 0 : own.open;
  }

  /// The area that a side asks of its cell. The four sides of a whole cell in the fastest material ask for 1.
  [[nodiscard]] double load(Index cell, const EdgeAtNode& side) const {
    const double aspect = media_.grid().mesh.aspect();
    const double stiffness = (side.axis == 0 ? 1 : aspect) / (2 * (1 + aspect));
    return stiffness * length(cell, side) / (edge(cell, side).epsilon * medium(cell).mu * fastest_);
  }
  [[nodiscard]] double slack(Index cell) const {
    double left = area(cell);
    for (const EdgeAtNode& side : node_edges) left -= load(cell, side);
    return left;
  }

  [[nodiscard]] std::vector<Index> small_cells() const {
    std::vector<Index> found;
    media_.openings(te_polarization.main()).for_each([&](int x, int y, double /*area*/) {
      if (slack({x, y}) < -cell_tolerance) found.push_back({x, y});
    });
    return found;
  }

  [[nodiscard]] std::set<Index> lenders_near(Index cell) const {
    std::set<Index> reached{cell};
    for (int i = 0; i < lending_distance; ++i) {
      for (const Index from : std::set(reached)) {
        for (const EdgeAtNode& side : node_edges) {
          const Index to = side.far_node(media_.grid(), from[0], from[1]);
          if (length(from, side) > 0 && media_.grid().live_share(te_polarization.main(), to[0], to[1]) > 0)
            reached.insert(to);
        }
      }
    }
    std::erase_if(reached, [&](Index other) { return slack(other) <= cell_tolerance; });
    return reached;
  }

  Media& media_;
  /// The square of the highest speed, over the vacuum's.
  double fastest_;
};

}  // namespace

void stabilise_small_cells(Media& media) {
  CutCells cells(media);
  cells.shorten_edges();
  cells.move_areas();
}

}  // namespace stencilsim::fdtd
