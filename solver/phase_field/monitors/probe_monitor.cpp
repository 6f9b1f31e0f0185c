#include <bit>

#include "solver/geometry/arrays/interpolation.hpp"
#include "solver/phase_field/monitors/monitors.hpp"
#include "solver/run/snapshots.hpp"

namespace stencilsim::phase_field {
namespace {

struct WeightedCell {
  int x;
  int y;
  double weight;
  /// As in rules::Chambers.
  int corner;
};

/// The corners on a position's side of any wall among them. Its nearest cell may lie on the other side.
unsigned chamber_of(const Value& position, std::vector<WeightedCell> cells, const rules::Chambers& chambers,
                    const Mesh& mesh, const Walls& domain) {
  std::ranges::stable_sort(cells, std::greater(), &WeightedCell::weight);
  const unsigned nearest = chambers.around(cells[0].corner);
  if (std::popcount(nearest) == std::ssize(cells)) return nearest;
  Point3 from{};
  for (int a = 0; a < mesh.dimensions(); ++a) from[a] = mesh.axis(a).in_cells(position.part(a).number());
  const auto reached = std::ranges::find_if(
      cells, [&](const WeightedCell& cell) { return domain.leads_to(from, {cell.x, cell.y}); });
  return reached == cells.end() ? nearest : chambers.around(reached->corner);
}

/// The cells around a position with their linear weights, renormalised over those of the domain that no wall
/// parts from it.
std::vector<WeightedCell> cells_around(const Value& position, const Mesh& mesh, const Walls& domain) {
  const std::array along{
      between_centers(mesh.x(), position.pair()[0]), between_centers(mesh.y(), position.pair()[1]),
      mesh.z ? between_centers(*mesh.z, position.part(2).number()) : std::vector<Weighted>{{0, 1}}};
  std::vector<WeightedCell> cells;
  rules::Chambers chambers;
  for (int k = 0; k < std::ssize(along[2]); ++k) {
    for (int j = 0; j < std::ssize(along[1]); ++j) {
      for (int i = 0; i < std::ssize(along[0]); ++i) {
        const auto [x, y, z] = std::array{along[0][i], along[1][j], along[2][k]};
        const int row = z.index * mesh.y().cells + y.index;
        if (!domain.contains(x.index, row)) continue;
        cells.push_back({x.index, row, x.weight * y.weight * z.weight, i + 2 * j + 4 * k});
        chambers.add(cells.back().corner, domain.wall_flags(x.index, row));
      }
    }
  }
  if (cells.empty()) position.fail("lies outside the domain");
  const unsigned chamber = chamber_of(position, cells, chambers, mesh, domain);
  std::erase_if(cells, [&](const WeightedCell& cell) { return (chamber >> cell.corner & 1) == 0; });
  double total = 0;
  for (const WeightedCell& cell : cells) total += cell.weight;
  for (WeightedCell& cell : cells) cell.weight /= total;
  return cells;
}

MonitorPlan<PhaseField> plan_probe(Value& monitor, const std::vector<int>& quantities, Chart::Kind kind,
                                   MonitorSetup& setup, Diagnostics& diagnostics) {
  const Mesh& mesh = setup.spec.mesh;
  const Value& position = monitor["position"];
  static_cast<void>(mesh.point_within(position));
  const Timetable timetable = read_timetable(monitor, setup.spec.timeline, diagnostics);
  setup.needs.probes.push_back(position);
  std::vector<std::string> columns{"time"};
  Chart chart{kind, {{"time"}}};
  for (const int quantity : quantities) {
    setup.needs.quantities.insert(quantity);
    chart.panels.push_back({{columns.emplace_back(setup.spec.fields[quantity].name)}});
  }
  const auto attach = [=](const TableFormat& table, PhaseField& model) {
    const auto sample = [&model, quantities, cells = cells_around(position, mesh, model.walls())](
                            double /*time*/, std::vector<double>& rows) {
      for (const int quantity : quantities) {
        double sum = 0;
        for (const WeightedCell& cell : cells)
          sum += cell.weight * model.value_in_cell(quantity, cell.x, cell.y);
        rows.push_back(sum);
      }
    };
    return std::make_unique<ScheduledMonitor>(table, timetable, sample);
  };
  return MonitorPlan<PhaseField>{columns, attach}.with_rows(timetable.size()).shown_as(chart);
}

}  // namespace

void check_probes(const Needs& needs, const Mesh& mesh, const Walls& walls) {
  for (const Value& position : needs.probes) cells_around(position, mesh, walls);
}

FieldMonitorKind probe_kind(FieldChoice choice) {
  using namespace schema;
  const Keys place{required("position", point_in_space(), "The position of the probe.")};
  if (choice == FieldChoice::main_field) {
    return {variant("probe", place + schedule_keys(), "Records c and the chemical potential mu at a point."),
            [](Value& monitor, MonitorSetup& setup, Diagnostics& diagnostics) {
              return plan_probe(monitor, {0, 1}, Chart::Kind::trace, setup, diagnostics);
            }};
  }
  const Keys fields{optional("fields", field_names(),
                             "The fields, families and lets to record. The default is all fields.")};
  return {variant("probe", place + fields + schedule_keys(), "Records fields at a point."),
          [](Value& monitor, MonitorSetup& setup, Diagnostics& diagnostics) {
            return plan_probe(monitor, read_fields(monitor, setup.spec), Chart::Kind::history, setup,
                              diagnostics);
          }};
}

}  // namespace stencilsim::phase_field
