#include "app/run_command.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "app/progress_display.hpp"
#include "solver/case/text_file.hpp"
#include "solver/models.hpp"
#include "solver/output/folder.hpp"
#include "solver/run/run.hpp"

namespace stencilsim::app {
namespace {

/// A closed standard error must not end a run, so failures are ignored.
void say(const std::string& line) { std::fputs((line + '\n').c_str(), stderr); }

Summary run_with_display(const Case& job, Device& device, RunRequest request, bool quiet) {
  ProgressDisplay display;
  request.warn = [&](const std::string& line) {
    display.wipe();
    say(line);
  };
  if (!quiet) request.progress = [&](const Progress& progress) { display.show(progress); };
  return run_case(job, device, request);
}

}  // namespace

void run_command(const RunOptions& options) {
  const auto tell = [&](const std::string& line) {
    if (!options.quiet) say(line);
  };
  const RunRequest request{.folder = options.folder,
                           .input = options.case_file,
                           .force = options.force,
                           .note = [&](const std::string& text) { tell("note: " + text); }};
  std::unique_ptr<Device> opened;
  const DeviceSource device = [&]() -> Device& {
    if (!opened) opened = open_chosen(options.device, options.threads, request.note);
    return *opened;
  };
  const Case job = read_case(read_text_file(options.case_file), options.case_file.string(), options.overrides,
                             models(), device);
  check_folder(job, request);
  for (const std::string& warning : job.diagnostics.warnings()) say(warning);
  for (const std::string& note : job.diagnostics.notes()) request.note(note);

  tell(fmt::format("{} on {}, in {}, on {}", job.values["model"].text(),
                   job.problem->outline().mesh.describe(), job.values["precision"].text(), device().name()));
  const Summary summary = run_with_display(job, device(), request, options.quiet);

  tell(fmt::format("finished: {} {}steps to t = {:.6g} in {} ({})", summary.counters.steps,
                   summary.method ? *summary.method + " " : "", summary.counters.time,
                   describe_seconds(summary.wall_seconds), describe_rate(summary.cell_updates_per_second())));
  tell(fmt::format("results: {}{}", options.folder.string(),
                   job.snapshots
                       ? fmt::format("; open {} in ParaView", (options.folder / file_names::index).string())
                       : ""));
  if (options.json) fmt::print("{}", summary.to_json());
}

}  // namespace stencilsim::app
