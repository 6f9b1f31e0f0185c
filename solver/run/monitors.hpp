// What the monitors of all models share.
#pragma once

#include <functional>
#include <memory>
#include <set>

#include "solver/run/model.hpp"

namespace stencilsim {

/// A row at each time of a schedule: the time, then what `sample` appends.
class ScheduledMonitor final : public Monitor {
 public:
  using Sample = std::function<void(double time, std::vector<double>& rows)>;
  enum class Needs : std::uint8_t { a_stop, only_taps };

  ScheduledMonitor(TableFormat table, Timetable timetable, Sample sample, Needs needs = Needs::a_stop)
      : Monitor(std::move(table)),
        timetable_(std::move(timetable)),
        sample_(std::move(sample)),
        needs_(needs) {}

  [[nodiscard]] std::optional<double> next_stop() const override;
  void collect(double now, std::vector<double>& rows) override;
  void skip_until(double time) override { timetable_.skip_until(time); }

 private:
  Timetable timetable_;
  Sample sample_;
  Needs needs_;
};

/// A monitor that has been read, and waits for the model that it will watch.
template <class Subject>
struct MonitorPlan {
  std::vector<std::string> columns;
  std::function<std::unique_ptr<Monitor>(const TableFormat&, Subject&)> attach;
  std::vector<std::string> other_suffixes = {};
  Chart chart = plain_chart(columns);
  /// Roughly how many bytes the monitor's files will take.
  double bytes = 0;

  MonitorPlan shown_as(Chart own) && {
    chart = std::move(own);
    return std::move(*this);
  }
  MonitorPlan with_rows(double rows) && {
    constexpr double bytes_per_number = 20;
    bytes = rows * static_cast<double>(columns.size()) * bytes_per_number;
    return std::move(*this);
  }
};

/// A monitor that has results only at the end of the run.
class FinalMonitor final : public Monitor {
 public:
  FinalMonitor(TableFormat table, std::function<Findings()> conclude)
      : Monitor(std::move(table)), conclude_(std::move(conclude)) {}

  Findings finish() override { return conclude_(); }

 private:
  std::function<Findings()> conclude_;
};

/// The plan of a FinalMonitor: conclude(model) gives its findings.
template <class Subject, class Conclude>
MonitorPlan<Subject> concluded(std::vector<std::string> columns, const Conclude& conclude) {
  return {std::move(columns), [=](const TableFormat& table, Subject& model) {
            return std::make_unique<FinalMonitor>(table, [=, &model] { return conclude(model); });
          }};
}

/// The plan of a monitor that looks at the stopped model: sample(model, rows).
template <class Subject, class Sample>
MonitorPlan<Subject> sampled(std::vector<std::string> columns, const Timetable& timetable,
                             const Sample& sample) {
  return MonitorPlan<Subject>{
      std::move(columns),
      [=](const TableFormat& table, Subject& model) {
        return std::make_unique<ScheduledMonitor>(
            table, timetable,
            [=, &model](double /*time*/, std::vector<double>& rows) { sample(model, rows); });
      }}
      .with_rows(timetable.size());
}

/// For a sample of several rows: takes back the time with which the caller has begun one.
inline double take_back_time(std::vector<double>& rows) {
  const double time = rows.back();
  rows.pop_back();
  return time;
}

/// A row of a model's table of monitors.
template <class Setup, class Subject>
struct MonitorKind {
  schema::Key keys;
  MonitorPlan<Subject> (*read)(Value& monitor, Setup& setup, Diagnostics& diagnostics) = nullptr;
};

/// The `monitors` key, from the variants of a table.
schema::Key monitors_key(schema::Keys variants);

/// Reads a monitor's schedule. Without one, it gets evenly spaced times.
Timetable read_timetable(Value& monitor, const Timeline& timeline, Diagnostics& diagnostics);

/// Reads a monitor's name and adds it to `taken`. Fails if it is unsafe as a file name, or already taken.
std::string read_monitor_name(Value& monitor, std::set<std::string>& taken);

/// Reads each monitor, and adds its table to `spec`.
template <class Setup, class Subject>
std::vector<MonitorPlan<Subject>> read_monitors(Value& list,
                                                const std::vector<MonitorKind<Setup, Subject>>& kinds,
                                                Setup& setup, OutputSpec& spec, Diagnostics& diagnostics) {
  std::vector<MonitorPlan<Subject>> plans;
  std::set<std::string> names;
  for (Value& monitor : list.items()) {
    std::string name;
    diagnostics.attempt([&] { name = read_monitor_name(monitor, names); });
    diagnostics.attempt([&] {
      plans.push_back(schema::row_for(kinds, monitor["type"].text()).read(monitor, setup, diagnostics));
      const MonitorPlan<Subject>& plan = plans.back();
      spec.tables.push_back({name, plan.columns, plan.other_suffixes, plan.chart, plan.bytes});
    });
  }
  return plans;
}

template <class Subject>
Simulation with_monitors(std::unique_ptr<Subject> model, const std::vector<MonitorPlan<Subject>>& plans,
                         const OutputSpec& spec) {
  Simulation simulation;
  for (std::size_t i = 0; i < plans.size(); ++i)
    simulation.monitors.push_back(plans[i].attach(spec.tables[i], *model));
  simulation.model = std::move(model);
  return simulation;
}

}  // namespace stencilsim
