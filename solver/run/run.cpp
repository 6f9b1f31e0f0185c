#include "solver/run/run.hpp"

#include <fmt/format.h>

#include <sstream>

#include "solver/run/checkpoint_timer.hpp"
#include "solver/run/gallery.hpp"
#include "solver/run/stages.hpp"
#include "solver/run/time_loop.hpp"

namespace stencilsim {
namespace {

FolderRequest folder_request(const Case& job, const RunRequest& request) {
  FolderRequest folder{request.folder,
                       request.input,
                       request.earlier != Earlier::refuse,
                       {file_names::summary, file_names::checkpoint},
                       job.snapshots.has_value()};
  if (job.snapshots) folder.files.insert(folder.files.end(), {file_names::index, file_names::setup});
  for (const TableFormat& table : job.problem->outline().tables) {
    if (!table.columns.empty()) folder.files.push_back(table.file());
    for (const std::string& suffix : table.other_suffixes) folder.files.push_back(table.name + suffix);
  }
  std::ranges::copy(picture_files(job.problem->outline()), std::back_inserter(folder.files));
  return folder;
}

std::optional<FrameOutput> prepare_frames(const Case& job, Device& device) {
  if (!job.snapshots) return std::nullopt;
  const SnapshotPlan& plan = *job.snapshots;
  device.require_memory("the set-up file of this grid", 0,
                        static_cast<double>(plan.window.points.cells()) * sizeof(float));
  std::vector<float> setup = job.problem->setup_values(plan.window);
  return FrameOutput{plan.format, make_frame_ring(device, plan.format, plan.schedule.size()),
                     job.problem->outline().setup, std::move(setup)};
}

/// About what a stop has to write: a few fields, and the frames that are on their way.
double bytes_of_a_stop(const Case& job) {
  const Outline& outline = job.problem->outline();
  return 4.0 * static_cast<double>(outline.mesh.extent().cells()) * bytes_of(outline.precision) +
         (job.snapshots ? 3.0 * static_cast<double>(job.snapshots->format.frame_bytes()) : 0);
}

/// Takes the stages to their end or to a stop, and keeps the summary.
class Run {
 public:
  Run(const Case& job, const RunRequest& request, Stages& stages, Folder& folder)
      : job_(job),
        request_(request),
        stages_(stages),
        folder_(folder),
        summary_{.model = job.values["model"].text(),
                 .device = stages.device().name(),
                 .precision = job.values["precision"].text(),
                 .cells = job.problem->outline().mesh.extent(),
                 .method = stages.current().model->method(),
                 .stepping_seconds = stages.head().stepping_seconds,
                 .warnings = job.diagnostics.warnings()},
        summary_path_(folder.claim(file_names::summary)),
        earlier_wall_seconds_(stages.head().wall_seconds),
        earlier_stepping_seconds_(stages.head().stepping_seconds),
        first_fraction_(stages.fraction()),
        has_checkpoint_(folder.holds(file_names::checkpoint)) {
    warn(stages.current().remarks.warnings());
    for (const std::string& note : stages.current().remarks.notes()) request.note(note);
    std::istringstream earlier(stages.head().reference_warnings);
    for (std::string warning; getline(earlier, warning);) warn({warning});
  }

  Summary go(std::optional<FrameOutput> frames) {
    try {
      write_summary("running");
      write_case();
      remove_pictures(job_.problem->outline(), folder_);
      const std::optional<Written>& written = stages_.head().written;
      OutputStream output(folder_, job_.problem->outline().tables, std::move(frames),
                          written ? written->position : OutputPosition{});
      write_summary(run_stages(output) ? "finished" : "stopped");
    } catch (const std::exception& failure) {
      summary_.error = failure.what();
      try {
        write_summary(dynamic_cast<const BlowUp*>(&failure) != nullptr ? "diverged" : "failed");
      } catch (const std::exception& also) {
        request_.note(also.what());
      }
      throw;
    }
    return summary_;
  }

 private:
  /// Returns whether they finished. It leaves on disk all that they produced, also after a blow-up.
  bool run_stages(OutputStream& output) {
    try {
      while (step(output)) {
        if (!stages_.is_at_reference()) {
          finish(output);
          return true;
        }
        const std::vector<std::string> warnings = finish_monitors(stages_.current(), output);
        warn(warnings);
        stages_.go_to_next(warnings);
      }
    } catch (const BlowUp&) {
      output.flush();
      throw;
    }
    write_checkpoint(output.sync());
    output.flush();
    return false;
  }

  /// Returns whether the current stage reached its end.
  bool step(OutputStream& output) {
    const bool is_main = !stages_.is_at_reference();
    const std::optional<Written>& written = stages_.head().written;
    const TimeLoopPlan plan{stages_.device(), job_.problem->outline().timeline,
                            is_main ? job_.snapshots : std::nullopt,
                            is_main && written ? std::optional(written->time) : std::nullopt};
    CheckpointTimer& timer =
        timer_ ? *timer_ : timer_.emplace(request_, job_.checkpoint_minutes, bytes_of_a_stop(job_));
    const WallClock::time_point start = WallClock::now();
    const double seconds_before = summary_.stepping_seconds;
    return run_time_loop(stages_.current(), plan, output, [&](bool has_ended) {
      summary_.stepping_seconds = seconds_before + seconds_since(start);
      update_summary();
      request_.progress({stages_.fraction(), first_fraction_,
                         summary_.stepping_seconds - earlier_stepping_seconds_, summary_});
      if (has_ended) return true;
      const CheckpointTimer::Due due = timer.due(stages_.fraction() > first_fraction_);
      if (due == CheckpointTimer::Due::checkpoint) {
        write_checkpoint(output.sync());
        timer.written();
      }
      return due != CheckpointTimer::Due::stop;
    });
  }

  void finish(OutputStream& output) {
    // An earlier checkpoint must not stay behind the results. An extended run goes on from before the rows
    // that monitors add at the end.
    const bool wants_checkpoint = job_.checkpoint_minutes || has_checkpoint_;
    const OutputPosition position = wants_checkpoint ? output.sync() : OutputPosition{};
    warn(finish_monitors(stages_.current(), output));
    output.flush();
    if (wants_checkpoint) write_checkpoint(position);
    draw_preview(job_, *stages_.current().model, stages_.device(), folder_);
    for (const TableFormat& table : job_.problem->outline().tables) draw_plot(table, folder_);
  }

  void write_checkpoint(const OutputPosition& position) {
    if (!std::exchange(has_checkpoint_, true)) folder_.claim(file_names::checkpoint);
    update_summary();
    stages_.write_checkpoint(summary_, position);
  }

  void write_case() {
    const std::string name = folder_.case_name();
    if (name != "case.yaml")
      request_.note(fmt::format("the folder has a case.yaml of yours, so the case as run is {}", name));
    write_whole_text(folder_.claim(name), stages_.head().stored_case.yaml);
  }

  void update_summary() {
    // There is none if the set-up of a later stage failed.
    if (stages_.current().model) summary_.counters = stages_.current().model->counters();
    summary_.reference_evaluations = stages_.head().reference_evaluations;
    summary_.wall_seconds = earlier_wall_seconds_ + seconds_since(request_.started);
  }

  void write_summary(const char* status) {
    summary_.status = status;
    update_summary();
    write_whole_text(summary_path_, summary_.to_json());
  }

  void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) request_.warn(warning);
    summary_.warnings.insert(summary_.warnings.end(), warnings.begin(), warnings.end());
  }

  const Case& job_;
  const RunRequest& request_;
  Stages& stages_;
  Folder& folder_;
  Summary summary_;
  std::filesystem::path summary_path_;
  double earlier_wall_seconds_;
  double earlier_stepping_seconds_;
  double first_fraction_;
  bool has_checkpoint_;
  std::optional<CheckpointTimer> timer_;
};

}  // namespace

bool check_folder(const Case& job, const RunRequest& request) {
  const Folder folder(folder_request(job, request));
  return request.earlier != Earlier::resume ||
         !plan_resumption(job, StoredCase::of(job.values), folder).finished;
}

Summary run_case(const Case& job, Device& device, const RunRequest& request) {
  Folder folder(folder_request(job, request));
  const StoredCase stored = StoredCase::of(job.values);
  const Resumption resumption =
      request.earlier == Earlier::resume ? plan_resumption(job, stored, folder) : Resumption{};
  if (resumption.finished) return *resumption.finished;
  Stages stages(job, stored, resumption, request.folder / file_names::checkpoint, device);
  std::optional<FrameOutput> frames = prepare_frames(job, device);

  if (const std::optional<Written>& written = stages.head().written) {
    request.note(fmt::format("resuming after t = {:.6g}{}", written->time,
                             stages.is_replaying()
                                 ? "; a monitor depends on the end, so the fields are stepped again from 0"
                                 : ""));
  }
  folder.take();
  if (!resumption.checkpoint) folder.clear();
  return Run(job, request, stages, folder).go(std::move(frames));
}

}  // namespace stencilsim
