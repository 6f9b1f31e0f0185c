#include "solver/run/time_loop.hpp"

#include <algorithm>
#include <chrono>

namespace stencilsim {
namespace {

/// Keeps each advance long enough to hide its overhead, and short enough for the progress display.
class Pace {
 public:
  explicit Pace(Team& team) : team_(team) {}

  template <class Advance>
  bool timed(const Advance& advance) {
    using namespace std::chrono_literals;
    constexpr int most = 1 << 14;
    const auto start = std::chrono::steady_clock::now();
    const bool arrived = advance(effort_);
    const auto taken = std::chrono::steady_clock::now() - start;
    if (taken < 50ms && !arrived) effort_ = std::min(most, 2 * effort_);
    if (taken > 400ms) effort_ = std::max(1, effort_ / 2);
    effort_ = team_.from_leader(effort_);
    return arrived;
  }

 private:
  Team& team_;
  int effort_ = 16;
};

void collect_rows(Simulation& simulation, Sink& sink) {
  const double now = simulation.model->counters().time;
  for (std::size_t i = 0; i < simulation.monitors.size(); ++i) {
    std::vector<double> rows;
    simulation.monitors[i]->collect(now, rows);
    if (!rows.empty()) sink.add_rows(i, std::move(rows));
  }
}

void add_frame(Model& model, const SnapshotPlan& plan, double time, Sink& sink) {
  const Window own = plan.window.within(model.own_rows());
  sink.add_frame(time, [&](std::byte* out) {
    for (const int field : plan.fields) {
      model.pack(field, own, out);
      out += own.points.cells() * bytes_of(plan.format.precision);
    }
  });
}

}  // namespace

bool run_time_loop(Simulation& simulation, const TimeLoopPlan& plan, Sink& sink,
                   const std::function<bool(bool)>& may_go_on) {
  Model& model = *simulation.model;
  const double end = plan.timeline.end.actual;
  Timetable frames(plan.snapshots ? plan.snapshots->schedule : Schedule::of({}), plan.timeline);
  // What was once the end may differ by rounding from that time in a longer schedule.
  const double written = plan.written_until ? *plan.written_until * (1 + 1e-12) : -1;
  frames.skip_until(written);
  for (const auto& monitor : simulation.monitors) monitor->skip_until(written);
  Pace pace(plan.device.team());
  for (bool ended = false; !ended;) {
    double stop = frames.next().value_or(end);
    for (const auto& monitor : simulation.monitors)
      stop = std::min(stop, monitor->next_stop().value_or(stop));
    const bool arrived = pace.timed([&](int effort) {
      const ProfiledRange range(plan.device, "advance");
      return model.advance_toward(stop, effort);
    });
    const ProfiledRange range(plan.device, "output");
    collect_rows(simulation, sink);
    // A run that ends early shows its last state in place of the next frame.
    const bool is_cut_short = model.has_ended_early();
    const double now = model.counters().time;
    if (plan.snapshots && (arrived || is_cut_short) && now > written &&
        frames.take_until(is_cut_short ? end : stop)) {
      add_frame(model, *plan.snapshots, now, sink);
    }
    sink.check();
    ended = is_cut_short || (arrived && stop >= end);
    if (!may_go_on(ended)) return false;
  }
  return true;
}

Findings finish_monitors(Simulation& simulation, Sink& sink) {
  Findings rest;
  for (std::size_t i = 0; i < simulation.monitors.size(); ++i) {
    Findings findings = simulation.monitors[i]->finish();
    if (!findings.rows.empty()) sink.add_rows(i, std::move(findings.rows));
    // The files come first, so that their pictures are drawn while the planes are written.
    for (WholeFile& file : findings.files) sink.add_file(std::move(file));
    if (findings.planes) sink.add_planes(*findings.planes);
    rest.warnings.insert(rest.warnings.end(), findings.warnings.begin(), findings.warnings.end());
    if (findings.objective) rest.objective = findings.objective;
  }
  return rest;
}

}  // namespace stencilsim
