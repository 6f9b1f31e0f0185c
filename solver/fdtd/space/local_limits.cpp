// The scheme is stable if Σ (stiffness)·(difference)² ≤ 4 Σ (inertia)·(main field)² for every field. Each
// term on the left is bounded by squares of the main field around it, and these are summed for each point.
#include "solver/fdtd/space/local_limits.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/core/parallel.hpp"
#include "solver/fdtd/media/node_edges.hpp"
#include "solver/fdtd/space/pole_table.hpp"

namespace stencilsim::fdtd {
namespace {

/// A point that is cut off on all sides would be exactly at its limit, and rounding could take it over.
constexpr double rounding_allowance = 1.01;

/// Each of a node's edges parts two of its cells, and its D is the first one's Hz less the second's.
constexpr std::array<std::array<int, 2>, 4> cells_beside{{{0, 2}, {1, 3}, {1, 0}, {3, 2}}};

using Loads = std::array<double, 4>;
using Matrix = std::array<Loads, 4>;

/// Bounds the eigenvalues of a symmetric positive semidefinite matrix by the 2ⁿ-th root of the trace of its
/// 2ⁿ-th power.
double bound_on_eigenvalues(const Matrix& matrix, int n = 7) {
  const double trace = matrix[0][0] + matrix[1][1] + matrix[2][2] + matrix[3][3];
  if (n == 0 || trace == 0) return trace;
  Matrix square{};
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      for (int k = 0; k < 4; ++k) square[i][j] += matrix[i][k] / trace * (matrix[k][j] / trace);
    }
  }
  return trace * std::sqrt(bound_on_eigenvalues(square, n - 1));
}

/// The stiffness of a split node, as a form in the Hz of its four cells.
class NodeStiffness {
 public:
  NodeStiffness() = default;
  NodeStiffness(const std::vector<EnergyTerm>& terms, const Space& space, double scale) {
    for (const auto& [weights, permittivity, mixture, chi3] : terms) {
      Loads of_cells{};
      for (const EdgeAtNode& edge : node_edges) {
        const double weight = weights[edge.index] * (edge.axis == 0 ? std::sqrt(space.mesh().aspect()) : 1);
        of_cells[cells_beside[edge.index][0]] += weight;
        of_cells[cells_beside[edge.index][1]] -= weight;
      }
      const double e_coefficient =
          1 / (scale * at_nyquist(permittivity.epsilon, permittivity.poles, space.clock.step));
      const bool has_one_edge = std::ranges::count(weights, 0.0) == 3;
      for (int i = 0; i < 4; ++i) {
        if (has_one_edge) of_single_edges_[i] += e_coefficient * of_cells[i] * of_cells[i] / 2;
        for (int j = 0; j < 4 && !has_one_edge; ++j)
          coupled_[i][j] += e_coefficient * of_cells[i] * of_cells[j];
      }
    }
  }

  /// Loads on the four cells that bound the stiffness. They share the terms that couple edges in these
  /// proportions, any of which is safe.
  [[nodiscard]] Loads loads(const Loads& proportions) const {
    Matrix scaled{};
    for (int i = 0; i < 4; ++i) {
      for (int j = 0; j < 4; ++j) scaled[i][j] = coupled_[i][j] / std::sqrt(proportions[i] * proportions[j]);
    }
    const double factor = bound_on_eigenvalues(scaled);
    Loads sum = of_single_edges_;
    for (int i = 0; i < 4; ++i) sum[i] += factor * proportions[i] / 4;
    return sum;
  }

 private:
  Loads of_single_edges_{};
  Matrix coupled_{};
};

/// An edge's coupling to the four that cross it, relative to their E coefficients. It adds at most this share
/// to the edge's stiffness: a closer bound than the fastest material's, for a crystal that is far slower.
double mean_coupling(const YeePoint& edge, const Space& space) {
  const Medium own = space.medium(edge);
  double sum = 0;
  for (const YeePoint& point : space.crossing_edges(edge)) {
    const Medium other = space.medium(point);
    if (own.open != 1 || other.open != 1 || other.material->is_perfect_conductor) continue;
    sum += (std::abs(own.coupling) + std::abs(other.coupling)) / 2 * std::sqrt(own.epsilon * other.epsilon);
  }
  return sum / 4;
}

}  // namespace

LocalLimits::LocalLimits(const Space& space)
    : space_(space), scale_(space.permittivity_scale()), split_loads_(space.grid.points().height) {
  const std::vector<Material>& materials = space.materials.materials();
  for (Label label = 0; label < materials.size(); ++label) {
    if (!materials[label].is_perfect_conductor)
      top_coefficient_ = std::max(top_coefficient_, 1 / (scale_ * space.materials.epsilon_range(label).low));
  }
  for (int y = 0; y < space.grid.points().height; ++y)
    has_cut_cells_.push_back(space.materials.has_cut_cells(y));
  share_out_split_nodes();
}

/// A few rounds move each node's load from its cells that are short of inertia to those that have it to
/// spare.
void LocalLimits::share_out_split_nodes() {
  constexpr int rounds = 8;
  struct Node {
    NodeStiffness stiffness;
    Loads proportions{1, 1, 1, 1};
  };
  const MaterialMap& materials = space_.materials;
  SparseRows<Node> nodes(space_.grid.points().height);
  materials.for_split_nodes(
      [&](int x, int y) { nodes(x, y) = {{materials.energy_terms(x, y), space_, scale_}}; });
  if (nodes.is_empty()) return;
  const auto for_nodes = [&](const auto& visit) {
    parallel_for(materials.options().threads, space_.grid.points().height, [&](int y) {
      for (const int x : nodes.columns(y)) visit(x, y, nodes(x, y));
    });
  };
  for (int round = 0; round <= rounds; ++round) {
    for_nodes(
        [&](int x, int y, const Node& node) { split_loads_(x, y) = node.stiffness.loads(node.proportions); });
    if (round == rounds) break;
    for_nodes([&](int x, int y, Node& node) {
      const int west = node_edges[1].point(space_.grid, x, y)[0];
      const int south = node_edges[3].point(space_.grid, x, y)[1];
      for (int i = 0;
           const auto& [cell_x, cell_y] : {std::pair{x, y}, {west, y}, {x, south}, {west, south}}) {
        const Medium cell = materials.at(space_.main(), cell_x, cell_y);
        const double inertia = cell.mu * cell.open / materials.materials().front().mu;
        node.proportions[i++] *= std::clamp(inertia / least_permeability(cell_x, cell_y), 0.5, 2.0);
      }
    });
  }
}

double LocalLimits::load_of(const Component& edge, int x, int y) const {
  const Medium medium = space_.materials.at(edge, x, y);
  if (medium.material->is_perfect_conductor || space_.grid.live_share(edge, x, y) == 0) return 0;
  double e_coefficient = 1 / (scale_ * at_nyquist(medium.epsilon, medium.poles, space_.clock.step));
  // Edges that are coupled are together no stiffer than the fastest material.
  const auto couples = [&](const YeePoint& at) {
    return space_.materials.coupling(*at.component, at.x, at.y) != 0;
  };
  if (medium.coupling != 0 || std::ranges::any_of(space_.crossing_edges({&edge, x, y}), couples))
    e_coefficient =
        medium.has_crystal()
            ? std::max(e_coefficient,
                       std::min(top_coefficient_, e_coefficient * (1 + mean_coupling({&edge, x, y}, space_))))
            : std::max(e_coefficient, top_coefficient_);
  return e_coefficient * medium.open * (edge.direction == 0 ? space_.mesh().aspect() : 1) / 2;
}

double LocalLimits::least_permeability(int x, int y) const {
  const MaterialMap& materials = space_.materials;
  const int east = node_edges[0].far_node(space_.grid, x, y)[0];
  const int north = node_edges[2].far_node(space_.grid, x, y)[1];
  if (!split_loads_.has_row(y) && !split_loads_.has_row(north) && !has_cut_cells_[y]) return 0;
  // The cell lies to the north-east of the first of its corners, and so on.
  const std::array corners{split_loads_.find(x, y), split_loads_.find(east, y), split_loads_.find(x, north),
                           split_loads_.find(east, north)};
  if (std::ranges::count(corners, nullptr) == 4 && materials.at(space_.main(), x, y).open == 1) return 0;
  double load = 0;
  for (int corner = 0; corner < 4; ++corner)
    load += corners[corner] != nullptr ? (*corners[corner])[corner] : 0;
  const auto& [hz, ex, ey] = te_polarization.components;
  for (const YeePoint side : {YeePoint{&ex, x, y}, {&ex, x, north}, {&ey, x, y}, {&ey, east, y}}) {
    if (!materials.is_assigned(*side.component, side.x, side.y))
      load += load_of(*side.component, side.x, side.y);
  }
  return rounding_allowance * load;
}

double LocalLimits::least_permittivity(int x, int y) const {
  const MaterialMap& materials = space_.materials;
  const YeeGrid& grid = space_.grid;
  if (!has_cut_cells_[y]) return 0;
  double load = 0;
  bool is_cut = false;
  for (const EdgeAtNode& edge : node_edges) {
    // On a magnetic wall, the edge inside stands for its mirror image too.
    const EdgeAtNode& real = edge.is_on(grid, x, y) ? edge : node_edges[edge.index ^ 1];
    const auto [edge_x, edge_y] = real.point(grid, x, y);
    const auto [far_x, far_y] = real.far_node(grid, x, y);
    const Medium medium = materials.at(tm_polarization.partner(edge.axis), edge_x, edge_y);
    const bool ends_in_metal = materials.at(space_.main(), far_x, far_y).material->is_perfect_conductor;
    const double reluctance = materials.materials().front().mu / (medium.mu * medium.open);
    load += reluctance * (edge.axis == 0 ? 1 : space_.mesh().aspect()) / (ends_in_metal ? 4 : 2);
    is_cut |= medium.open != 1;
  }
  return is_cut ? rounding_allowance * load : 0;
}

double LocalLimits::least_inertia(int x, int y) const {
  return space_.polarization->is_tm() ? least_permittivity(x, y) / scale_
                                      : least_permeability(x, y) * space_.materials.materials().front().mu;
}

}  // namespace stencilsim::fdtd
