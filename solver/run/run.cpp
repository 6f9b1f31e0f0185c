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
  for (const TableFormat& table : job.problem->outline().tables) folder.files.push_back(table.file());
  return folder;
}

std::optional<FrameOutput> prepare_frames(const Case& job, Device& device) {
  if (!job.snapshots) return std::nullopt;
  const SnapshotPlan& plan = *job.snapshots;
  device.require_memory("the set-up file of this grid", 0,
                        static_cast<double>(plan.window.points.cells()) * 2 * sizeof(float));
  std::vector<float> setup = job.problem->setup_values(plan.window, device.options().threads);
  return FrameOutput{plan.format, make_frame_ring(device, plan.format, plan.schedule.size()),
                     job.problem->outline().setup, std::move(setup)};
}

/// Runs the loop, and leaves on disk all that it produced, also after a blow-up.
void step_and_write(const Case& job, Simulation& simulation, OutputStream& output, const RunRequest& request,
                    Summary& summary) {
  const Timeline& timeline = job.problem->outline().timeline;
  const Clock::time_point start = Clock::now();
  const auto update_summary = [&] {
    summary.counters = simulation.model->counters();
    summary.stepping_seconds = seconds_since(start);
  };
  try {
    run_time_loop(simulation, timeline, job.snapshots, output, [&] {
      update_summary();
      request.progress({summary.counters.time / timeline.end.actual, summary});
    });
  } catch (const BlowUp&) {
    update_summary();
    output.flush();
    throw;
  }
  output.flush();
}

}  // namespace

void check_folder(const Case& job, const RunRequest& request) { Folder::check(folder_request(job, request)); }

Summary run_case(const Case& job, Device& device, const RunRequest& request) {
  const Outline& outline = job.problem->outline();
  Simulation simulation = job.problem->set_up(device);
  std::optional<FrameOutput> frames = prepare_frames(job, device);

  Folder folder(folder_request(job, request));
  Summary summary{.model = job.values["model"].text(),
                  .device = device.name(),
                  .precision = job.values["precision"].text(),
                  .cells = outline.mesh.extent(),
                  .method = simulation.model->method(),
                  .warnings = job.diagnostics.warnings()};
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
    step_and_write(job, simulation, output, request, summary);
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
