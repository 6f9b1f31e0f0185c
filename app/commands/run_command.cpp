#include <fmt/format.h>

#include "app/commands/console.hpp"
#include "app/process/progress_words.hpp"
#include "app/process/signals.hpp"
#include "solver/case/text/words.hpp"
#include "solver/output/digest.hpp"
#include "solver/run/folder_sink.hpp"
#include "solver/run/run.hpp"
#include "solver/run/run_pictures.hpp"
#include "solver/sweep/plan.hpp"

namespace stencilsim::app {
namespace {

ProgressLine line_of(const Progress& progress) {
  return {progress.fraction, progress.first_fraction, progress.seconds,
          [&] { return describe_progress(progress.summary); }};
}

void tell_results(const OutputSpec& spec, const FolderSink& sink, Console& console) {
  for (std::size_t i = 0; i < spec.tables.size(); ++i) {
    const TableFormat& table = spec.tables[i];
    // The user may have moved the file since the run finished.
    if (table.columns.empty() || !exists(sink.path() / table.file())) continue;
    for (const std::string& line : digest_of(*sink.table(i), table.chart))
      console.tell(fmt::format("  {}: {}", table.file(), line));
  }
}

void tell_outcome(const Case& job, const Summary& summary, const FolderSink& sink, Console& console) {
  const std::filesystem::path folder = sink.path();
  const std::string took = describe_seconds(summary.wall_seconds);
  console.tell(
      job.problem->search() != nullptr
          ? fmt::format("{}: {} in {}", summary.status, counted(summary.iterations, "iteration"), took)
          : fmt::format("{}: {} to t = {:.6g} in {} ({})", summary.status,
                        counted(summary.counters.steps, summary.method ? *summary.method + " step" : "step"),
                        summary.counters.time, took, describe_rate(summary.cell_updates_per_second())));
  if (summary.status == "stopped") {
    console.tell(fmt::format("the checkpoint is in {}; add --resume to go on", folder.string()));
    return;
  }
  if (summary.objective) console.tell(fmt::format("  objective: {:.6g}", *summary.objective));
  tell_results(job.problem->output_spec(), sink, console);
  console.tell(fmt::format(
      "results: {}{}", folder.string(),
      job.snapshots ? fmt::format("; open {} in ParaView", (folder / file_names::index).string()) : ""));
  std::vector<std::string> pictures = picture_files(job.problem->output_spec());
  if (job.snapshots) pictures.emplace_back(file_names::strip);
  console.offer_pictures(folder, pictures);
}

ExitStatus run_design_task(const std::string& task, CaseOptions options) {
  options.overrides.push_back("design.task=" + task);
  return run_command(options);
}

}  // namespace

ExitStatus run_command(const CaseOptions& options) {
  const sweep::Plan plan = read_plan(options, false);
  if (!plan.axes().empty() || options.count || options.index) return sweep_command(plan, options);
  const Team& team = *options.team;
  Console console(options.quiet, !team.leads());
  RunRequest request = console.request_for(options);
  request.progress = [&](const Progress& progress) { console.show(line_of(progress)); };
  const FolderChoice choice = folder_choice(options);
  DeviceOpener opener(with_sharers(options.device, *options.team), request.note);
  const DeviceSource device = opener.with_head_start(options.threads, options.team);
  const Case job = plan.read_single_run(device);
  request.starting = [&](bool has_work) {
    if (!has_work) return console.note("this run has finished already");
    for (const std::string& warning : job.diagnostics.warnings()) console.warn(warning);
    for (const std::string& note : job.diagnostics.notes()) console.note(note);
    console.tell(fmt::format("{} on {}, in {}, on {}{}", job.values["model"].text(),
                             job.problem->output_spec().mesh.describe(), job.values["precision"].text(),
                             team.size() > 1 ? fmt::format("{} ranks, the first on ", team.size()) : "",
                             device().name()));
  };
  watch_signals();
  FolderSink sink(job, device().team(), choice, request);
  const Summary summary = run_case(job, device(), sink, request);
  if (!team.leads()) return ExitStatus::finished;
  const std::filesystem::path folder = sink.path();
  if (folder != choice.path) console.note(fmt::format("the folder has been moved to {}", folder.string()));
  if (!options.quiet) tell_outcome(job, summary, sink, console);
  if (options.json) print_answer(text_of_file(folder / file_names::summary));
  return summary.status == "stopped" ? ExitStatus::stopped : ExitStatus::finished;
}

ExitStatus gradient_command(const CaseOptions& options) { return run_design_task("gradient", options); }
ExitStatus optimize_command(const CaseOptions& options) { return run_design_task("optimize", options); }

}  // namespace stencilsim::app
