#include "solver/run/run.hpp"

#include <fmt/format.h>

#include <sstream>

#include "kernels/core/hindrances.hpp"
#include "kernels/core/parallel.hpp"
#include "solver/case/text/words.hpp"
#include "solver/run/checkpoint_timer.hpp"
#include "solver/run/search.hpp"
#include "solver/run/stages.hpp"
#include "solver/run/summaries.hpp"
#include "solver/run/time_loop.hpp"

namespace stencilsim {
namespace {

void require_a_row_for_each_rank(const Case& job, const Team& team) {
  const Mesh& mesh = job.problem->output_spec().mesh;
  const int last = mesh.dimensions() - 1;
  const int rows = mesh.axis(last).cells;
  if (rows >= team.size()) return;
  job.values["grid"].fail(fmt::format("has {} along {}, too few to share among {} ranks; use fewer ranks",
                                      counted(rows, "cell"), axis_names[last], team.size()));
}

std::vector<float> setup_values(const Problem& problem, const Window& window, const Device& device) {
  device.require_memory("the set-up file of this grid", 0,
                        static_cast<double>(window.points.cells()) * sizeof(float));
  const auto value_at = problem.setup_values(device.options().threads);
  std::vector<float> values(window.points.cells());
  parallel_rows(device.options().threads, window.points.height, window.points.width, [&](int j) {
    for (int i = 0; i < window.points.width; ++i)
      values[std::int64_t{j} * window.points.width + i] = value_at(window.column(i), window.row(j));
  });
  return values;
}

std::optional<FrameOutput> prepare_frames(const Case& job, Stages& stages) {
  if (!job.snapshots) return std::nullopt;
  const SnapshotPlan& plan = *job.snapshots;
  const Window own = plan.window.within(stages.current().model->own_rows());
  std::vector<float> setup = setup_values(*job.problem, own, stages.device());
  const std::size_t bytes = plan.format.frame_bytes() / plan.window.points.height * own.points.height;
  return FrameOutput{plan.format, make_frame_ring(stages.device(), bytes, plan.schedule.size()),
                     job.problem->output_spec().setup, std::move(setup)};
}

/// About what a stop has to write: a few fields, and the frames that are on their way.
double bytes_of_a_stop(const Case& job) {
  const OutputSpec& spec = job.problem->output_spec();
  return 4.0 * static_cast<double>(spec.mesh.extent().cells()) * bytes_of(spec.precision) +
         (job.snapshots ? 3.0 * static_cast<double>(job.snapshots->format.frame_bytes()) : 0);
}

/// Takes the stages to their end or to a stop, and keeps the summary.
class Run {
 public:
  Run(const Case& job, const RunRequest& request, Stages& stages, Sink& sink)
      : job_(job),
        request_(request),
        stages_(stages),
        sink_(sink),
        checkpoints_(sink.checkpoints()),
        team_(stages.device().team()),
        summary_(blank_summary(job, stages.device())),
        earlier_wall_seconds_(stages.head().wall_seconds),
        earlier_stepping_seconds_(stages.head().stepping_seconds),
        first_fraction_(stages.fraction()),
        first_expected_fraction_(stages.expected_fraction()) {
    summary_.method = stages.current().model->method();
    summary_.stepping_seconds = earlier_stepping_seconds_;
    if (const Search* search = job.problem->search()) summary_.iterations = search->iterations();
    warn(stages.current().remarks.warnings());
    for (const std::string& note : stages.current().remarks.notes()) request.note(note);
    std::istringstream earlier(stages.head().reference_warnings);
    for (std::string warning; getline(earlier, warning);) warn({warning});
  }

  Summary go(std::optional<FrameOutput> frames) {
    try {
      sink_.begin(summary_with("running"), job_.problem->output_spec().tables, std::move(frames));
      const bool has_finished = run_stages();
      sink_.end(summary_with(has_finished ? "finished" : "stopped"));
    } catch (const std::exception& failure) {
      update_summary();
      end_in_failure(sink_, summary_, failure, request_.note);
      throw;
    }
    return summary_;
  }

 private:
  /// Returns true if all stages finished. All that they produced reaches the sink, also after a blow-up.
  bool run_stages() {
    try {
      while (step()) {
        if (!stages_.is_at_reference()) {
          if (finish()) return true;
          break;
        }
        const std::vector<std::string> warnings = finish_monitors(stages_.current(), sink_).warnings;
        warn(warnings);
        stages_.go_to_next(warnings);
      }
    } catch (const BlowUp&) {
      sink_.flush();
      throw;
    }
    write_checkpoint_now();
    sink_.flush();
    return false;
  }

  /// Returns whether the current stage reached its end.
  bool step() {
    const bool is_main = !stages_.is_at_reference();
    const std::optional<Written>& written = stages_.head().written;
    const TimeLoopPlan plan{stages_.device(), job_.problem->output_spec().timeline,
                            is_main ? job_.snapshots : std::nullopt,
                            is_main && written ? std::optional(written->time) : std::nullopt};
    if (!timer_) timer_.emplace(request_, job_.checkpoint_minutes, bytes_of_a_stop(job_));
    const WallClock::time_point start = WallClock::now();
    const double seconds_before = summary_.stepping_seconds;
    return run_time_loop(stages_.current(), plan, sink_, [&](bool has_ended) {
      summary_.stepping_seconds = seconds_before + seconds_since(start);
      update_summary();
      request_.progress({stages_.expected_fraction(), first_expected_fraction_,
                         summary_.stepping_seconds - earlier_stepping_seconds_, summary_});
      return has_ended || may_go_on(stages_.fraction() > first_fraction_);
    });
  }

  /// Writes a checkpoint if one is due. Returns false if the run has to stop.
  bool may_go_on(bool has_progressed) {
    // A signal may reach only some ranks, and their clocks differ.
    const CheckpointTimer::Due due = team_.combined(timer_.value().due(has_progressed), std::ranges::max);
    if (due == CheckpointTimer::Due::checkpoint) {
      write_checkpoint_now();
      timer_->written();
    }
    return due != CheckpointTimer::Due::stop;
  }

  /// Does the monitors' last work, and hands over their results. Returns false if the run has to stop first.
  bool finish() {
    // An earlier checkpoint must not stay behind the results.
    const bool wants_checkpoint =
        checkpoints_ != nullptr && (job_.checkpoint_minutes || checkpoints_->has_checkpoint());
    // The steps are made safe before long work. Otherwise the results come first, in case the disk is full.
    const bool has_long_work = monitors_have_work();
    bool has_progressed = stages_.fraction() > first_fraction_;
    if (has_long_work && wants_checkpoint) {
      if (has_progressed && !may_go_on(true)) return false;
      write_checkpoint_now();
      timer_.value().written();
    }
    for (; monitors_have_work(); has_progressed = true) {
      if (has_progressed && !may_go_on(true)) return false;
      const auto& monitors = stages_.current().monitors;
      if (const auto busy = std::ranges::find_if(monitors, &Monitor::has_work); busy != monitors.end())
        (*busy)->work(stages_.device().options().threads);
    }
    // An extended run goes on from before the rows that monitors add at the end.
    const bool ends_with_checkpoint = !has_long_work && wants_checkpoint;
    const OutputPosition position = ends_with_checkpoint ? checkpoints_->sync() : OutputPosition{};
    const Findings findings = finish_monitors(stages_.current(), sink_);
    warn(findings.warnings);
    summary_.objective = findings.objective;
    sink_.flush();
    if (ends_with_checkpoint) write_checkpoint(position);
    sink_.draw_pictures(*stages_.current().model, stages_.device());
    return true;
  }

  /// True if a monitor on any rank has work left.
  bool monitors_have_work() {
    return team_.combined(std::ranges::any_of(stages_.current().monitors, &Monitor::has_work),
                          std::logical_or());
  }

  void write_checkpoint(const OutputPosition& position) {
    update_summary();
    stages_.write_checkpoint(summary_, position);
  }

  void write_checkpoint_now() {
    if (checkpoints_ != nullptr) write_checkpoint(checkpoints_->sync());
  }

  void update_summary() {
    // There is no model if the set-up of a later stage failed.
    if (const Model* model = stages_.current().model.get()) {
      summary_.counters = model->counters();
      summary_.slabs = model->slabs();
    }
    summary_.reference_evaluations = stages_.head().reference_evaluations;
    summary_.wall_seconds = earlier_wall_seconds_ + seconds_since(request_.started);
  }

  const Summary& summary_with(const char* status) {
    summary_.status = status;
    update_summary();
    return summary_;
  }

  void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) request_.warn(warning);
    summary_.warnings.insert(summary_.warnings.end(), warnings.begin(), warnings.end());
  }

  const Case& job_;
  const RunRequest& request_;
  Stages& stages_;
  Sink& sink_;
  /// Null if the sink keeps none.
  CheckpointStore* checkpoints_;
  Team& team_;
  Summary summary_;
  double earlier_wall_seconds_;
  double earlier_stepping_seconds_;
  double first_fraction_;
  double first_expected_fraction_;
  std::optional<CheckpointTimer> timer_;
};

}  // namespace

Summary run_case(const Case& job, Device& device, Sink& sink, const RunRequest& request) {
  require_a_row_for_each_rank(job, device.team());
  CheckpointStore* const checkpoints = sink.checkpoints();
  const std::optional<Summary> finished =
      checkpoints != nullptr ? checkpoints->resumption().finished : std::nullopt;
  request.starting(!finished);
  if (finished) return *finished;
  if (job.problem->search() != nullptr) {
    if (const std::optional<Summary> stopped = run_search(job, device, sink, request)) return *stopped;
  }
  Stages stages(job, device, checkpoints);
  std::optional<FrameOutput> frames = prepare_frames(job, stages);

  if (const std::string slow = hindrances_on(device).in_float64;
      !slow.empty() && job.problem->output_spec().precision == Precision::float64)
    request.note(slow);
  if (const int slabs = stages.current().model->slabs(); slabs > 1)
    request.note(
        fmt::format("the grid does not fit into the GPU's memory, and is streamed in {} slabs", slabs));
  if (const std::optional<Written>& written = stages.head().written) {
    request.note(fmt::format("resuming after t = {:.6g}{}", written->time,
                             stages.is_replaying()
                                 ? "; a monitor depends on the end, so the fields are stepped again from 0"
                                 : ""));
  }
  if (const std::optional<std::string>& corrected = stages.corrected()) {
    request.note(
        fmt::format("this version has corrected {} of this case since the checkpoint was written, so the "
                    "fields are stepped again from 0. Earlier rows and frames stay; --force renews them too",
                    *corrected));
  }
  sink.acquire();
  return Run(job, request, stages, sink).go(std::move(frames));
}

}  // namespace stencilsim
