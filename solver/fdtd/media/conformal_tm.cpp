#include "solver/fdtd/media/conformal_tm.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "solver/fdtd/media/node_edges.hpp"

namespace stencilsim::fdtd {
namespace {

/// A node this near to metal, in cells, lies on it; and an edge that lacks this little is whole.
constexpr double on_metal = 0.01;
constexpr double nearly_whole = 1 - 1e-3;
/// The thickest wire, in cells. A thicker one cuts enough edges to be shaped by them.
constexpr double thickest_wire = 1.1;

/// The length that the edges of a dead node need for it to have the inductance of a round wire. By itself the
/// node acts as a wire of radius 0.14·√(dx² + dy²) (Peaceman, 1983).
double wire_edge_length(double radius, const Mesh& mesh) {
  const double dx = mesh.x().spacing;
  const double dy = mesh.y().spacing;
  const double own_radius = 0.1404 * std::hypot(dx, dy);
  return std::max(0.1, 1 + (dx / dy + dy / dx) / std::numbers::pi * std::log(own_radius / radius));
}

}  // namespace

bool ConformalTm::is_wire(std::size_t rank) const {
  const Scene::Copy& copy = scene_.copies()[rank];
  const auto is_small = [&](int a) {
    const Interval bounds = copy.shape->bounds()[a];
    const Axis& axis = scene_.mesh().axes[a];
    // In a period of under three cells a wire is not alone, and may be a whole wall.
    return bounds.high - bounds.low < thickest_wire * axis.spacing && !(axis.periodic && axis.cells < 3);
  };
  return media_.is_perfect(copy.label) && is_small(0) && is_small(1);
}

double ConformalTm::wire_radius(std::size_t rank, int x, int y, const Patch& patch) const {
  const Scene::Copy& copy = scene_.copies()[rank];
  const std::array<Interval, 2> bounds = copy.shape->bounds();
  for (int a = 0; a < 2; ++a) {
    const Axis& axis = scene_.mesh().axes[a];
    const double middle = axis.in_cells(std::midpoint(bounds[a].low, bounds[a].high) + copy.shift[a]);
    const auto nearest = static_cast<int>(std::floor(middle + 0.5));
    if ((axis.periodic ? wrapped(nearest, axis.cells) : nearest) != (a == 0 ? x : y)) return 0;
  }
  if (std::ranges::count(patch.shares({-1, 1}, {-1, 1}), copy.label, &LabelShare::label) == 0) return 0;
  // This equivalent radius is exact for an ellipse and for a flat strip.
  return (bounds[0].high - bounds[0].low + bounds[1].high - bounds[1].low) / 4;
}

void ConformalTm::survey(int x, int y, const Patch& patch) {
  const Component& ez = tm_polarization.main();
  std::vector<std::size_t> wires = patch.ranks();
  std::erase_if(wires, [&](std::size_t rank) { return !is_wire(rank); });
  const Patch walls = patch.without(wires);

  Node node;
  std::optional<Label> metal;
  Label around = 0;
  for (const EdgeAtNode& edge : node_edges) {
    if (!edge.is_on(media_.grid(), x, y)) continue;
    const std::vector<LabelRun> runs = walls.along({0, 0}, edge.heading());
    const auto hit = std::ranges::find_if(runs, [&](LabelRun run) { return media_.is_perfect(run.label); });
    around = runs.front().label;
    if (hit == runs.end()) continue;
    const double reach = hit == runs.begin() ? 0 : std::prev(hit)->end;
    if (reach < on_metal) metal = hit->label;
    if (reach < nearly_whole) node.reach[edge.index] = reach;
  }
  for (const std::size_t rank : wires) {
    const double radius = metal && node.wire_radius == 0 ? 0 : wire_radius(rank, x, y, patch);
    if (radius > 0) metal = scene_.copies()[rank].label;
    node.wire_radius = std::max(node.wire_radius, radius);
  }
  if (metal) {
    media_.set_label(ez, x, y, *metal);
  } else if (media_.is_perfect(media_.label(ez, x, y))) {
    media_.set_label(ez, x, y, around);
    media_.set_mean(ez, x, y, {{{around, 1}}});
  }
  nodes_(x, y) = node;
}

void ConformalTm::set_edge(int x, int y, const Node& node, int index) {
  const Component& ez = tm_polarization.main();
  const EdgeAtNode& edge = node_edges[index];
  const YeeGrid& grid = media_.grid();
  const auto [far_x, far_y] = edge.far_node(grid, x, y);
  const auto [edge_x, edge_y] = edge.point(grid, x, y);
  const Component& h = tm_polarization.partner(edge.axis);
  const double reach = node.reach[index];
  if (media_.is_perfect(media_.label(ez, far_x, far_y))) {
    const Node* far = nodes_.find(far_x, far_y);
    const bool meets_wire = reach == 1 && far != nullptr && far->wire_radius > 0;
    const double length = meets_wire ? wire_edge_length(far->wire_radius, grid.mesh) : reach;
    if (length != 1) media_.openings(h)(edge_x, edge_y) = length;
    return;
  }
  if (reach == 1) return;
  // A thin wall lies between two live nodes, and one H cannot serve both. The stub of edge on this side is an
  // inductance from the node to the wall, which is what a lossless Drude pole is.
  media_.openings(h)(edge_x, edge_y) = HUGE_VAL;
  const Medium medium = media_.at(ez, x, y);
  const double rate = media_.options().vacuum.speed / grid.mesh.axes[edge.axis].spacing;
  const double share = grid.lines[edge.axis].live_share(edge.axis == 0 ? x : y, Stagger::node);
  Permittivity own{.poles = {medium.poles.begin(), medium.poles.end()}};
  own.add({rate * rate / (medium.mu * reach * (share > 0 ? share : 1)), 0, 0, 1}, 1);
  media_.set_poles(ez, x, y, std::move(own.poles));
}

void ConformalTm::apply() {
  // The survey has passed over the neighbours that are more than a cell from a wire.
  std::vector<std::array<int, 2>> beside_wires;
  nodes_.for_each([&](int x, int y, const Node& node) {
    for (const EdgeAtNode& edge : node_edges) {
      if (node.wire_radius > 0 && edge.is_on(media_.grid(), x, y))
        beside_wires.push_back(edge.far_node(media_.grid(), x, y));
    }
  });
  for (const auto [x, y] : beside_wires) nodes_(x, y);
  nodes_.for_each([&](int x, int y, const Node& node) {
    if (media_.is_perfect(media_.label(tm_polarization.main(), x, y))) return;
    for (const EdgeAtNode& edge : node_edges) {
      if (edge.is_on(media_.grid(), x, y)) set_edge(x, y, node, edge.index);
    }
  });
}

}  // namespace stencilsim::fdtd
