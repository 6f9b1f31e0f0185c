#include "solver/fdtd/monitors.hpp"
#include "solver/run/snapshots.hpp"

namespace stencilsim::fdtd {
namespace {

/// One component at one point, as a weighted sum of taps.
struct Reading {
  bool is_electric;
  std::vector<Weighted> taps;

  [[nodiscard]] double at(const WaveModel& model, std::int64_t step) const {
    double sum = 0;
    for (const auto [column, weight] : taps) {
      // H is tapped half a step after E.
      sum += weight * (is_electric ? model.tap(step, column)
                                   : (model.tap(step - 1, column) + model.tap(step, column)) / 2);
    }
    return sum;
  }
};

MonitorPlan<WaveModel> read_probe(Value& monitor, Setup& setup, Diagnostics& diagnostics) {
  const Point position = setup.grid.mesh.point_within(monitor["position"]);
  std::vector<std::string> columns{"time"};
  std::vector<Reading> readings;
  for (const int field : read_fields(monitor, setup.fields)) {
    const Component& component = tm_components()[field];
    columns.emplace_back(component.name);
    Reading& reading = readings.emplace_back(Reading{component.is_electric, {}});
    for (const auto [x, y, weight] : setup.grid.around(component, position)) {
      reading.taps.push_back({setup.add_tap(component, x, y), weight * setup.scale_of(component)});
    }
  }
  const Clock clock = setup.clock;
  const Timeline timeline = clock.timeline();
  const Timetable timetable(read_schedule(monitor, timeline.end, diagnostics)
                                .value_or(Schedule::every(clock.step, timeline.end.actual)),
                            timeline);
  return {columns, [=](const TableFormat& table, WaveModel& model) {
            const auto sample = [=, &model](double time, std::vector<double>& rows) {
              for (const Reading& reading : readings)
                rows.push_back(reading.at(model, clock.nearest_step(time)));
            };
            return std::make_unique<ScheduledMonitor>(table, timetable, sample,
                                                      ScheduledMonitor::Needs::only_taps);
          }};
}

}  // namespace

schema::Type component_list() {
  return field_list({"ez", "hx", "hy"},
                    {"hz", "ex", "ey", "ez_im", "hx_im", "hy_im", "hz_im", "ex_im", "ey_im"});
}

WaveMonitorKind probe_kind() {
  using namespace schema;
  const Keys own{required("position", point(), "where it is"),
                 optional("fields", component_list(), "which fields; default: the main one")};
  return {variant("probe", own + schedule_keys(), "fields at a point; by default at every step"), read_probe};
}

}  // namespace stencilsim::fdtd
