#include "solver/run/run.hpp"

#include <fmt/format.h>

#include "solver/output/output_stream.hpp"
#include "solver/run/time_loop.hpp"

namespace stencilsim {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

FolderRequest folder_request(const Case& job, const RunRequest& request) {
  FolderRequest folder{
      request.folder, request.input, request.force, {file_names::summary}, job.snapshots.has_value()};
  if (job.snapshots) folder.files.insert(folder.files.end(), {file_names::index, file_names::setup});
  for (const TableFormat& table : job.problem->outline().tables) {
    if (!table.columns.empty()) folder.files.push_back(table.file());
    for (const std::string& suffix : table.other_suffixes) folder.files.push_back(table.name + suffix);
  }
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

/// The reference runs and then the case itself, one on the device at a time.
class Stages {
 public:
  Stages(const Case& job, Device& device)
      : job_(job), device_(device), set_ups_(job.problem->reference_runs()) {
    set_ups_.emplace_back([&job](Device& on) { return job.problem->set_up(on); });
    current_ = set_ups_.front()(device);
  }

  [[nodiscard]] const Model& model() const { return *current_.model; }
  [[nodiscard]] const Diagnostics& remarks() const { return current_.remarks; }

  /// Leaves on disk all that they produced, also after a blow-up.
  void run(OutputStream& output, const RunRequest& request, Summary& summary) {
    try {
      for (std::size_t stage = 0; stage < set_ups_.size(); ++stage)
        run_stage(stage, output, request, summary);
    } catch (const BlowUp&) {
      summary.counters = model().counters();
      output.flush();
      throw;
    }
    output.flush();
  }

 private:
  void run_stage(std::size_t stage, OutputStream& output, const RunRequest& request, Summary& summary) {
    const bool is_reference = stage + 1 < set_ups_.size();
    if (stage > 0) {
      summary.reference_evaluations += summary.counters.evaluations;
      current_ = {};
      current_ = set_ups_[stage](device_);
    }
    const Timeline& timeline = job_.problem->outline().timeline;
    const Clock::time_point start = Clock::now();
    const double earlier_seconds = summary.stepping_seconds;
    const auto report = [&] {
      summary.counters = model().counters();
      summary.stepping_seconds = earlier_seconds + seconds_since(start);
      const double done = static_cast<double>(stage) + summary.counters.time / timeline.end.actual;
      request.progress({done / static_cast<double>(set_ups_.size()), summary});
    };
    for (std::string& warning :
         run_time_loop(current_, timeline, is_reference ? std::nullopt : job_.snapshots, output, report)) {
      request.warn(warning);
      summary.warnings.push_back(std::move(warning));
    }
  }

  const Case& job_;
  Device& device_;
  std::vector<std::function<Simulation(Device&)>> set_ups_;
  Simulation current_;
};

}  // namespace

void check_folder(const Case& job, const RunRequest& request) { Folder::check(folder_request(job, request)); }

Summary run_case(const Case& job, Device& device, const RunRequest& request) {
  const Outline& outline = job.problem->outline();
  Stages stages(job, device);
  std::optional<FrameOutput> frames = prepare_frames(job, device);

  Folder folder(folder_request(job, request));
  Summary summary{.model = job.values["model"].text(),
                  .device = device.name(),
                  .precision = job.values["precision"].text(),
                  .cells = outline.mesh.extent(),
                  .method = stages.model().method(),
                  .warnings = job.diagnostics.warnings()};
  for (const std::string& warning : stages.remarks().warnings()) {
    request.warn(warning);
    summary.warnings.push_back(warning);
  }
  for (const std::string& note : stages.remarks().notes()) request.note(note);
  const std::filesystem::path summary_path = folder.claim(file_names::summary);
  const auto write_summary = [&](const char* status) {
    summary.status = status;
    summary.wall_seconds = seconds_since(request.started);
    write_whole_text(summary_path, summary.to_json());
  };
  try {
    write_summary("running");
    if (folder.case_name() != "case.yaml") {
      request.note(
          fmt::format("the folder has a case.yaml of yours, so the case as run is {}", folder.case_name()));
    }
    write_whole_text(folder.claim(folder.case_name()),
                     fmt::format("# The case as stencilsim {} ran it; format {}.\n{}", version(),
                                 format_version, to_yaml(job.values)));
    OutputStream output(folder, outline.tables, std::move(frames));
    stages.run(output, request, summary);
    write_summary("finished");
  } catch (const std::exception& failure) {
    summary.error = failure.what();
    try {
      write_summary(dynamic_cast<const BlowUp*>(&failure) != nullptr ? "diverged" : "failed");
    } catch (const std::exception& also) {
      request.note(also.what());
    }
    throw;
  }
  return summary;
}

}  // namespace stencilsim
