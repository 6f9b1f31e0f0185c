#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>

#include "solver/cahn_hilliard/monitors.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

using rules::Phase;

/// Erases the drop that a cell belongs to, and returns its number of cells. Cells join across faces.
double take_drop(std::vector<Phase>& map, const Mesh& mesh, int first_x, int first_y, Phase phase) {
  const Extent extent = mesh.extent();
  std::queue<std::array<int, 2>> front;
  const auto visit = [&](int x, int y) {
    if (mesh.x().periodic) x = wrapped(x, extent.width);
    if (mesh.y().periodic) y = wrapped(y, extent.height);
    if (!Region{0, 0, extent.width, extent.height}.contains(x, y)) return;
    Phase& cell = map[std::int64_t{y} * extent.width + x];
    if (cell != phase) return;
    cell = Phase::none;
    front.push({x, y});
  };
  double cells = 0;
  for (visit(first_x, first_y); !front.empty(); front.pop(), ++cells) {
    const auto [x, y] = front.front();
    visit(x - 1, y);
    visit(x + 1, y);
    visit(x, y - 1);
    visit(x, y + 1);
  }
  return cells;
}

void measure_drops(std::vector<Phase> map, const Mesh& mesh, std::vector<double>& rows) {
  const auto low = static_cast<double>(std::ranges::count(map, Phase::low));
  const auto high = static_cast<double>(std::ranges::count(map, Phase::high));
  const Phase minority = high <= low ? Phase::high : Phase::low;
  double count = 0;
  double radii = 0;
  for (int y = 0; y < mesh.y().cells; ++y) {
    for (int x = 0; x < mesh.x().cells; ++x) {
      if (map[std::int64_t{y} * mesh.x().cells + x] != minority) continue;
      ++count;
      radii += std::sqrt(take_drop(map, mesh, x, y, minority) * mesh.cell_area() / std::numbers::pi);
    }
  }
  rows.insert(rows.end(), {count, count > 0 ? radii / count : 0, std::min(low, high) / (low + high)});
}

MonitorPlan<Mixture> read_droplets(Value& monitor, Setup& setup, Diagnostics& diagnostics) {
  setup.needs_phase_map = true;
  return sampled<Mixture>({"time", "count", "mean_radius", "area_fraction"},
                          read_timetable(monitor, setup.timeline(), diagnostics),
                          [mesh = setup.physics.mesh](Mixture& mixture, std::vector<double>& rows) {
                            measure_drops(mixture.phase_map(), mesh, rows);
                          })
      .shown_as({Chart::Kind::history,
                 {{"time"}},
                 {{{"count"}, "1", true}, {{"mean_radius"}, "1", true}, {{"area_fraction"}}}});
}

}  // namespace

MixtureMonitorKind droplets_kind() {
  return {
      schema::variant("droplets", schedule_keys(), "the number and size of the drops of the minority phase"),
      read_droplets};
}

}  // namespace stencilsim::cahn_hilliard
