#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/run/snapshots.hpp"

namespace stencilsim::fdtd {
namespace {

MonitorPlan<WaveModel> read_probe(Value& monitor, Study& study, Diagnostics& diagnostics) {
  const Point position = read_monitor_position(monitor, study, diagnostics);
  Recording& recording = study.main.recording;
  std::vector<std::string> columns{"time"};
  Chart chart{Chart::Kind::trace, study.spec.time_axis()};
  chart.has_echoes = true;
  std::vector<std::pair<const Component*, int>> traces;
  for (const int field : read_fields(monitor, study.spec)) {
    const auto [component, part] = output_field(study.space(), field);
    const Channel channel = recording.channel_at(*component, position, study.space().grid);
    columns.push_back(study.spec.fields[field].name);
    chart.panels.push_back({{columns.back()}, study.spec.fields[field].unit});
    traces.emplace_back(
        component, recording.trace(
                       part == Part::real ? channel : recording.imaginary_part(channel, study.space().grid)));
  }
  const Clock clock = study.space().clock;
  const Timeline& timeline = study.spec.timeline;
  const Timetable timetable(read_schedule(monitor, timeline.end, diagnostics)
                                .value_or(Schedule::every(clock.step, timeline.end.actual)),
                            timeline);
  return MonitorPlan<WaveModel>{
      columns,
      [=](const TableFormat& table, WaveModel& model) {
        const auto sample = [=, &model](double time, std::vector<double>& rows) {
          for (const auto& [component, index] : traces)
            rows.push_back(model.trace(*component, index, clock.nearest_step(time)));
        };
        return std::make_unique<ScheduledMonitor>(table, timetable, sample,
                                                  ScheduledMonitor::Needs::only_taps);
      }}
      .with_rows(timetable.size())
      .shown_as(chart);
}

}  // namespace

schema::Type component_list() {
  std::vector<std::string> names = component_names();
  for (const std::string& name : component_names("_im")) names.push_back(name);
  return field_list(names);
}

Point read_monitor_position(const Value& monitor, const Study& study, Diagnostics& diagnostics) {
  const Space& space = study.space();
  const Point position = space.mesh().point_within(monitor["position"]);
  const WeightedPoint nearest = space.grid.nearest(space.main(), position);
  check_placement(monitor, {{&space.main(), nearest.x, nearest.y}}, study.usual_frequency(), space,
                  diagnostics);
  return position;
}

WaveMonitorKind probe_kind() {
  using namespace schema;
  const Keys own{
      required("position", point(), "The point at which the fields are read."),
      optional("fields", component_list(), "The fields to record; by default, ez in TM and hz in TE.")};
  return {variant("probe", own + schedule_keys(), "Records fields at a point, by default at every step."),
          read_probe};
}

}  // namespace stencilsim::fdtd
