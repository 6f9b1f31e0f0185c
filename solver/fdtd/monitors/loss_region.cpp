#include "solver/fdtd/monitors/loss_region.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/core/parallel.hpp"
#include "solver/fdtd/media/node_edges.hpp"

namespace stencilsim::fdtd {
namespace {

/// Finds the losses in a box. Positions are in cells.
class LossSurvey {
 public:
  LossSurvey(const Box& box, const Space& space) : space_(space), box_(box) {
    for (const int axis : {0, 1}) {
      const YeeLine& line = space.grid.lines[axis];
      if (line.walls[0] == Wall::pml) box_[axis].low = std::max(box[axis].low, line.thickness);
      if (line.walls[1] == Wall::pml)
        box_[axis].high = std::min(box[axis].high, line.axis.cells - line.thickness);
    }
  }

  [[nodiscard]] bool touches(int axis, double position) const {
    return share_in_box(axis, cell_at(axis, position)) > 0;
  }

  /// Nothing if the point has no losses.
  [[nodiscard]] std::optional<Loss> at_point(const YeePoint& point) const {
    const auto& [component, x, y, periods] = point;
    const Medium medium = space_.medium(point);
    if (!has_losses(medium.conductivity, medium.poles) || medium.material->is_perfect_conductor ||
        space_.materials.is_assigned(*component, x, y))
      return std::nullopt;
    const Permittivity whole{medium.epsilon, medium.conductivity, {medium.poles.begin(), medium.poles.end()}};
    std::vector<Contribution> contributions = space_.materials.contributions(*component, x, y);
    if (contributions.empty()) contributions = {{medium.label, 1, whole}};
    // An edge that metal cuts stores E times its open length.
    const double area = space_.grid.live_share(*component, x, y) / medium.open;
    const Point offset = offset_of(component->lattice);
    return loss_of(whole, contributions, {x + offset[0], y + offset[1]}, area);
  }

  [[nodiscard]] LossyNode at_node(int x, int y) const {
    LossyNode node{x, y, {}};
    for (const EnergyTerm& term : space_.materials.energy_terms(x, y)) {
      if (!has_losses(term.permittivity.conductivity, term.permittivity.poles)) continue;
      // On a wall, a branch has either edges along it, which lie half outside, or the one across it.
      const EdgeAtNode& edge = term.main_edge();
      const auto [edge_x, edge_y] = edge.point(space_.grid, x, y);
      const double area = space_.grid.live_share(te_polarization.components[1 + edge.axis], edge_x, edge_y);
      node.branches.push_back(
          {term.weights,
           loss_of(term.permittivity, space_.materials.contributions(term, x, y), {1.0 * x, 1.0 * y}, area)});
    }
    return node;
  }

 private:
  [[nodiscard]] Loss loss_of(const Permittivity& whole, const std::vector<Contribution>& contributions,
                             Point position, double area) const {
    Loss loss{whole, {}};
    for (const Contribution& one : contributions) {
      if (has_losses(one.permittivity.conductivity, one.permittivity.poles))
        loss.parts.push_back({one.label, one.permittivity,
                              area * share_in_box(0, one, position) * share_in_box(1, one, position)});
    }
    return loss;
  }

  [[nodiscard]] Interval cell_at(int axis, double position) const {
    const Axis& along = space_.mesh().axes[axis];
    if (along.periodic) return {position - 0.5, position + 0.5};
    return {std::max(position - 0.5, 0.0), std::min<double>(position + 0.5, along.cells)};
  }

  [[nodiscard]] double share_in_box(int axis, Interval part) const {
    const auto overlap = [&](double shift) {
      return std::max(
          0.0, std::min(part.high + shift, box_[axis].high) - std::max(part.low + shift, box_[axis].low));
    };
    const double length = overlap(0) + (part.low < 0 ? overlap(space_.mesh().axes[axis].cells) : 0);
    return length > 0 ? length / (part.high - part.low) : 0;
  }

  /// A box often ends where a material does. So where its side cuts a cell, a material is taken to fill the
  /// cell from the side on which it goes on.
  [[nodiscard]] double share_in_box(int axis, const Contribution& material, Point position) const {
    constexpr double sliver = 1e-3;
    Interval part = cell_at(axis, position[axis]);
    const double of_cell = share_in_box(axis, part);
    if (of_cell == 0 || of_cell == 1) return of_cell;
    const auto goes_on = [&](int sign) {
      const auto nearest = [&](double at) {
        return static_cast<int>(std::floor(at + 0.5 - offset_of(space_.main().lattice[0])));
      };
      const YeePoint next = space_.point(space_.main(), axis, nearest(position[axis] + 1.25 * sign),
                                         nearest(position[1 - axis]));
      return space_.medium(next).label == material.label;
    };
    const double width = std::max(material.fraction, sliver) * (part.high - part.low);
    if (goes_on(1) && !goes_on(-1)) part.low = part.high - width;
    if (goes_on(-1) && !goes_on(1)) part.high = part.low + width;
    return share_in_box(axis, part);
  }

  const Space& space_;
  Box box_;
};

void add_lossy_runs(const LossSurvey& survey, const Component& component, int y, int width,
                    std::vector<LossyRun>& runs) {
  if (!survey.touches(1, y + offset_of(component.lattice[1]))) return;
  bool follows_a_run = false;
  for (int x = 0; x < width; ++x) {
    std::optional<Loss> loss = survey.touches(0, x + offset_of(component.lattice[0]))
                                   ? survey.at_point({&component, x, y})
                                   : std::nullopt;
    if (loss && follows_a_run && *loss == runs.back().loss) {
      ++runs.back().count;
    } else if (loss) {
      runs.push_back({{&component, x, y}, 1, *loss});
    }
    follows_a_run = loss.has_value();
  }
}

}  // namespace

LossRegion::LossRegion(const Box& box, const Space& space) {
  const LossSurvey survey(box, space);
  const Extent points = space.grid.points();
  std::vector<std::vector<LossyRun>> runs_of_rows(points.height);
  parallel_rows(space.materials.options().threads, points.height, points.width, [&](int y) {
    for (const Component& component : space.polarization->components) {
      if (component.is_electric) add_lossy_runs(survey, component, y, points.width, runs_of_rows[y]);
    }
  });
  std::vector<std::vector<LossyNode>> nodes_of_rows(points.height);
  space.materials.for_split_nodes([&](int x, int y) {
    if (!survey.touches(0, x) || !survey.touches(1, y)) return;
    if (LossyNode node = survey.at_node(x, y); !node.branches.empty())
      nodes_of_rows[y].push_back(std::move(node));
  });
  for (int y = 0; y < points.height; ++y) {
    std::ranges::move(runs_of_rows[y], std::back_inserter(runs));
    std::ranges::move(nodes_of_rows[y], std::back_inserter(nodes));
  }
}

}  // namespace stencilsim::fdtd
