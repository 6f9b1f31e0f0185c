#include <fmt/format.h>

#include <algorithm>

#include "app/commands/console.hpp"
#include "app/process/progress_words.hpp"
#include "solver/bench/speed_table.hpp"
#include "solver/bench/tuning.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim::app {
namespace {

std::vector<bench::Workload> chosen_workloads(const BenchOptions& options) {
  std::vector<bench::Workload> chosen = bench::workloads();
  std::vector<std::string> names;
  for (const bench::Workload& workload : chosen) {
    if (std::ranges::count(names, workload.name) == 0) names.push_back(workload.name);
  }
  for (const std::string& name : options.cases) {
    if (std::ranges::count(names, name) == 0)
      throw InputError({}, fmt::format("--cases cannot have {}{}", in_quotes(name), suggestion(name, names)));
  }
  std::erase_if(chosen, [&](const bench::Workload& workload) {
    const bool is_usual = (workload.only_side == 0 && workload.axes == 2) || options.sides.empty();
    return (options.cases.empty() ? !is_usual : std::ranges::count(options.cases, workload.name) == 0) ||
           (!options.precision.empty() && options.precision != workload.precision_name());
  });
  return chosen;
}

std::vector<int> chosen_sides(const BenchOptions& options, const bench::Workload& workload,
                              const Device& device) {
  if (workload.only_side > 0) return {workload.only_side};
  if (!options.sides.empty()) return options.sides;
  if (workload.axes == 3) return {device.kind() == DeviceKind::cuda ? 512 : 160};
  if (device.kind() == DeviceKind::cuda) return {256, 512, 1024, 2048, 4096, 8192};
  return {256, 1024, 2048};
}

void tune_all(const BenchOptions& options, const std::vector<bench::Workload>& workloads,
              DeviceOpener& opener, Console& console) {
  const std::filesystem::path file = bench::tuning_file();
  if (file.empty())
    throw InputError({}, "--tune needs a file for its results: set STENCILSIM_TUNING or HOME");
  const auto open_with = [&](Tiling tiling) {
    return opener.open_untuned({.threads = options.threads, .tiling = tiling});
  };
  for (const bench::Workload& workload : workloads) {
    for (const int side :
         workload.rule.empty() ? std::vector<int>{} : chosen_sides(options, workload, *open_with({}))) {
      const std::string title =
          fmt::format("{} in {} on {} x {}", workload.name, workload.precision_name(), side, side);
      const auto tell = [&](const bench::Trial& trial) {
        console.tell(
            fmt::format("{}: {}: {}", title, bench::describe(trial.tiling), describe_rate(trial.rate)));
      };
      try {
        const TunedTiling winner = bench::tune(workload, side, open_with, {3, 0.02}, tell);
        bench::store_tuning(file, {winner});
        print_answer(fmt::format("{}: {}\n", title, bench::describe(winner.tiling)));
      } catch (const OutOfMemory&) {
        console.note(title + " does not fit");
      }
    }
  }
  console.tell(fmt::format("runs on this hardware now use {}; delete it to go back", file.string()));
}

}  // namespace

ExitStatus bench_command(const BenchOptions& options) {
  const std::vector<bench::Workload> workloads = chosen_workloads(options);
  Console console(options.quiet);
  DeviceOpener opener(options.device, [&](const std::string& text) { console.note(text); });
  if (options.tune) {
    tune_all(options, workloads, opener, console);
    return ExitStatus::finished;
  }
  const std::unique_ptr<Device> device = opener.open({.threads = options.threads});
  bench::SpeedTable table(*device, {});
  if (!options.json) print_answer(table.heading());
  for (const bench::Workload& workload : workloads) {
    for (const int side : chosen_sides(options, workload, *device)) {
      const std::optional<bench::SpeedRow> row = table.add(workload, side);
      if (!row) console.note(fmt::format("{} with the side {} does not fit", workload.name, side));
      if (row && !options.json) print_answer(row->to_text());
    }
  }
  if (options.json) print_answer(table.to_json());
  return ExitStatus::finished;
}

}  // namespace stencilsim::app
