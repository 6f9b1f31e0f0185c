#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/cahn_hilliard/drops.hpp"
#include "solver/cahn_hilliard/monitors.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

using rules::Phase;

void measure_drops(Mixture& mixture, const Mesh& mesh, std::vector<double>& rows) {
  Drops finder(mesh);
  mixture.for_phase_rows([&](std::span<const Phase> row) { finder.add_row(row); });
  const std::vector<Drops::Drop> drops = finder.finish();
  double low = 0;
  double high = 0;
  for (const auto [phase, cells] : drops) (phase == Phase::low ? low : high) += cells;
  const Phase minority = high <= low ? Phase::high : Phase::low;
  double count = 0;
  double radii = 0;
  for (const auto [phase, cells] : drops) {
    if (phase != minority) continue;
    ++count;
    radii += std::sqrt(cells * mesh.cell_area() / std::numbers::pi);
  }
  rows.insert(rows.end(), {count, count > 0 ? radii / count : 0, std::min(low, high) / (low + high)});
}

MonitorPlan<Mixture> read_droplets(Value& monitor, Setup& setup, Diagnostics& diagnostics) {
  setup.needs_phase_map = true;
  return sampled<Mixture>({"time", "count", "mean_radius", "area_fraction"},
                          read_timetable(monitor, setup.timeline(), diagnostics),
                          [mesh = setup.physics.mesh](Mixture& mixture, std::vector<double>& rows) {
                            measure_drops(mixture, mesh, rows);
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
