#include "solver/cahn_hilliard/monitors/monitors.hpp"
#include "solver/geometry/arrays/interpolation.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

struct WeightedCell {
  int x;
  int y;
  double weight;
};

/// The cells around a position with their bilinear weights, renormalised over the cells that lie in the
/// domain.
template <class Region>
std::vector<WeightedCell> cells_around(const Value& position, const Mesh& mesh, const Region& domain) {
  std::vector<WeightedCell> cells;
  double total = 0;
  for (const Weighted y : between_centers(mesh.y(), position.pair()[1])) {
    for (const Weighted x : between_centers(mesh.x(), position.pair()[0])) {
      if (!domain.contains(x.index, y.index)) continue;
      cells.push_back({x.index, y.index, x.weight * y.weight});
      total += cells.back().weight;
    }
  }
  if (cells.empty()) position.fail("lies outside the domain");
  for (WeightedCell& cell : cells) cell.weight /= total;
  return cells;
}

MonitorPlan<Mixture> read_probe(Value& monitor, Setup& setup, Diagnostics& diagnostics) {
  const Mesh& mesh = setup.physics.mesh;
  const Value& position = monitor["position"];
  static_cast<void>(mesh.point_within(position));
  const Timetable timetable = read_timetable(monitor, setup.timeline(), diagnostics);
  setup.probes.push_back(position);
  return MonitorPlan<Mixture>{{"time", "c", "mu"},
                              [=](const TableFormat& table, Mixture& mixture) {
                                const auto sample = [&mixture, cells = cells_around(position, mesh, mixture)](
                                                        double /*time*/, std::vector<double>& rows) {
                                  for (const Mixture::FieldName field : {Mixture::c, Mixture::mu}) {
                                    double sum = 0;
                                    for (const auto [x, y, weight] : cells)
                                      sum += weight * mixture.value_in_cell(field, x, y);
                                    rows.push_back(sum);
                                  }
                                };
                                return std::make_unique<ScheduledMonitor>(table, timetable, sample);
                              }}
      .with_rows(timetable.size())
      .shown_as({Chart::Kind::trace, {{"time"}}, {{{"c"}}, {{"mu"}}}});
}

}  // namespace

void check_probes(const Setup& setup, const Walls& walls) {
  for (const Value& position : setup.probes) cells_around(position, setup.physics.mesh, walls);
}

MixtureMonitorKind probe_kind() {
  using namespace schema;
  return {
      variant("probe", Keys{required("position", point(), "The position of the probe.")} + schedule_keys(),
              "Records c and the chemical potential mu at a point."),
      read_probe};
}

}  // namespace stencilsim::cahn_hilliard
