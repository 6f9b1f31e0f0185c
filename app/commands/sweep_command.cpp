#include <fmt/format.h>

#include <cstdlib>

#include "app/commands/console.hpp"
#include "app/process/progress_words.hpp"
#include "app/process/signals.hpp"
#include "solver/output/file_names.hpp"
#include "solver/sweep/sweep.hpp"
#include "solver/sweep/tables.hpp"

namespace stencilsim::app {
namespace {

ExitStatus status_of(const sweep::Tally& tally) {
  if (tally.left() > 0) return ExitStatus::stopped;
  return tally.failed > 0 ? ExitStatus::machine_failed : ExitStatus::finished;
}

const char* word_for(const sweep::Tally& tally) {
  if (tally.left() > 0) return "stopped";
  return tally.failed > 0 ? "failed" : "finished";
}

void print_json(const sweep::Tally& tally, const CaseOptions& options, const std::filesystem::path& folder) {
  const std::string of_run =
      options.index ? text_of_file(folder / file_names::run(*options.index) / file_names::summary) : "";
  if (!of_run.empty()) return print_answer(of_run);
  print_answer(fmt::format(
      R"({{"status": "{}", "format": {}, "version": "{}", "runs": {}, "finished": {}, "failed": {}, "wall_seconds": {}}})"
      "\n",
      word_for(tally), format_version, version(), tally.runs, tally.finished, tally.failed,
      seconds_since(options.started)));
}

}  // namespace

ExitStatus sweep_command(const CaseOptions& options) {
  return sweep_command(read_plan(options, true), options);
}

ExitStatus sweep_command(const sweep::Plan& plan, const CaseOptions& options) {
  if (options.count) {
    plan.check_values();
    print_answer(fmt::format("{}\n", plan.size()));
    return ExitStatus::finished;
  }
  // By default only 8 runs could be on a GPU at once. A single run does without the driver's extra queues.
  if (!options.index) setenv("CUDA_DEVICE_MAX_CONNECTIONS", "16", 0);
  // Every rank reports the failures of its own runs.
  Console console(options.quiet || !options.team->leads());
  if (options.index && options.team->size() > 1)
    console.note("--index leaves one run, so the other ranks are idle");
  sweep::Request request{.folder = folder_choice(options),
                         .run = console.request_for(options),
                         .index = options.index,
                         .threads = options.threads,
                         .team = options.team};
  DeviceOpener opener(with_sharers(options.device, *options.team), request.run.note);
  request.open_device = [&](const DeviceOptions& wanted) { return opener.open(wanted); };
  WallClock::time_point start;
  request.starting = [&](const Device& device, int side_by_side) {
    start = WallClock::now();
    console.tell(options.index ? fmt::format("run {} of {}, on {}", plan.describe(*options.index),
                                             plan.size(), device.name())
                               : fmt::format("a sweep of {} runs, {} at a time, on {}", plan.size(),
                                             side_by_side, device.name()));
  };
  request.progress = [&](double fraction, const sweep::Tally& tally) {
    console.show({fraction, 0, seconds_since(start), [&] {
                    return fmt::format("{} of {} runs{}", tally.runs - tally.left(), tally.runs,
                                       options.team->size() > 1 ? " on the first rank" : "");
                  }});
  };
  watch_signals();
  const sweep::Tally tally = sweep::run_sweep(plan, request);

  if (!options.team->leads()) return ExitStatus::finished;

  const std::filesystem::path& folder = tally.folder.empty() ? request.folder.path : tally.folder;
  console.tell(fmt::format("{} of {} runs finished{} in {}", tally.finished, tally.runs,
                           tally.failed > 0 ? fmt::format(", and {} failed,", tally.failed) : "",
                           describe_seconds(seconds_since(options.started))));
  if (tally.left() > 0) {
    console.tell("stopped; add --resume to go on");
  } else {
    console.tell(fmt::format("results: {}; {} lists the runs{}", folder.string(),
                             (folder / sweep::index_table).string(),
                             tally.is_gathered ? ", and each monitor's table stacks them" : ""));
    console.offer_pictures(folder, tally.pictures);
  }
  if (options.json) print_json(tally, options, folder);
  return status_of(tally);
}

}  // namespace stencilsim::app
