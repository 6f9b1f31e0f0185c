#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/commands/console.hpp"
#include "solver/case/text/words.hpp"
#include "solver/output/prefixes.hpp"
#include "solver/run/inspection.hpp"
#include "solver/sweep/sweep.hpp"

namespace stencilsim::app {
namespace {

void print_fact(std::string_view name, std::string_view text) {
  print_answer(fmt::format("{:<12}{}\n", name, text));
}

std::string describe_cells(const OutputSpec& spec) {
  std::vector<int> cells;
  std::vector<std::string> spacings;
  for (int a = 0; a < spec.mesh.dimensions(); ++a) {
    cells.push_back(spec.mesh.axis(a).cells);
    spacings.push_back(with_unit(spec.mesh.axis(a).spacing, spec.length_unit));
  }
  return fmt::format("{}, each {}", fmt::join(cells, " x "), fmt::join(spacings, " x "));
}

std::string describe_disk(const Case& job, const DiskUse& use) {
  const std::string frames = job.snapshots ? counted(job.snapshots->schedule.size(), "frame") : "";
  std::string parts;
  for (const auto& [bytes, what] : {std::pair{use.frames, frames.c_str()},
                                    {use.monitors, "monitors"},
                                    {use.checkpoint, "the checkpoint"}}) {
    if (bytes > 0)
      parts += fmt::format("{} {} for {}", parts.empty() ? ":" : ",", describe_bytes(bytes), what);
  }
  return parts.empty() ? "next to none" : fmt::format("about {}{}", describe_bytes(use.total()), parts);
}

void print_facts(const Case& job, const Estimate& estimate, const Device& device) {
  print_fact("model", fmt::format("{}, in {}", job.values["model"].text(), job.values["precision"].text()));
  print_fact("cells", describe_cells(job.problem->output_spec()));
  print_fact("step", estimate.step);
  print_fact("resolution", estimate.resolution);
  for (const auto& [name, words] : estimate.facts) print_fact(name, words);
  print_fact("memory", fmt::format("{} on {}", describe_bytes(estimate.device_bytes), device.name()) +
                           (device.must_stream(estimate.device_bytes) ? ", streamed from main memory" : ""));
  print_fact("disk", describe_disk(job, disk_use(job, estimate)));
}

/// Returns the warnings of all runs.
std::vector<std::string> check_sweep(const sweep::Plan& plan, const CaseOptions& options,
                                     DeviceOpener& opener) {
  const sweep::Request request{
      .threads = options.threads, .may_allocate = false, .open_device = [&](const DeviceOptions& wanted) {
        return opener.open(wanted);
      }};
  std::vector<std::string> warnings = sweep::validate(plan, request).warnings;
  print_fact("sweep", fmt::format("{} runs; what follows is of run {}", plan.size(), plan.describe(0)));
  return warnings;
}

}  // namespace

ExitStatus check_command(const CaseOptions& options) {
  Console console(options.quiet);
  DeviceChoice choice = options.device;
  // The line on memory names the device, and nothing is slow here.
  choice.explains_cpu = false;
  DeviceOpener opener(choice, [&](const std::string& note) { console.note(note); });
  const DeviceSource device = opener.on_first_use(options.threads);
  const sweep::Plan plan = read_plan(options, false);
  const bool is_sweep = !plan.axes().empty();
  std::vector<std::string> warnings =
      is_sweep ? check_sweep(plan, options, opener) : std::vector<std::string>{};
  const Case job = is_sweep ? plan.read(0, device) : plan.read_single_run(device);
  const Estimate estimate = inspect(job, device());

  for (const Diagnostics* said : {&job.diagnostics, &estimate.remarks}) {
    for (const std::string& note : said->notes()) console.note(note);
    for (const std::string& warning : said->warnings()) {
      if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    }
  }
  for (const std::string& warning : warnings) console.warn(warning);
  print_facts(job, estimate, device());
  print_fact("warnings", warnings.empty() ? "none" : std::to_string(warnings.size()));
  device().place_fields(job.problem->output_spec().mesh.describe(), estimate.device_bytes);
  if (!options.folder.empty()) {
    draw_setup(job, estimate, options.case_file.filename(), options.folder);
    console.offer_pictures(options.folder, {setup_picture});
  }
  return ExitStatus::finished;
}

}  // namespace stencilsim::app
