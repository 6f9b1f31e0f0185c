#include "app/command_line.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "kernels/core/host_limits.hpp"
#include "solver/case/diagnostics.hpp"
#include "solver/output/summary.hpp"

namespace stencilsim::app {
namespace {

constexpr int max_threads = 4096;
constexpr std::array planned_commands{"check", "sweep", "new", "keys", "devices", "bench"};
constexpr std::array planned_options{"--resume", "--max-minutes", "--gpu-memory"};

constexpr const char* examples = R"(Examples:
  stencilsim configs/spinodal.yaml
  stencilsim case.yaml radius=2 grid.spacing=0.025 'sources.0.position=[1,2]' -o out/wide

Exit status: 0 finished, 1 the machine failed it, 2 bad input, 3 the solution blew up.)";

void refuse_planned(std::string_view word, std::span<const char* const> planned, std::string_view kind) {
  if (std::ranges::count(planned, word) > 0) {
    throw InputError({}, fmt::format("the {} '{}' is not built yet in this version", kind, word));
  }
}

}  // namespace

std::optional<RunOptions> parse_command_line(int count, const char* const* arguments) {
  if (count > 1) refuse_planned(arguments[1], planned_commands, "command");
  for (const std::string_view word : std::span(arguments, count)) {
    refuse_planned(word.substr(0, word.find('=')), planned_options, "option");
  }

  RunOptions options{.threads = usable_cores()};
  std::string case_file;
  std::string folder;
  std::string device = "auto";
  CLI::App parser("Simulates 2D electromagnetic waves (FDTD) and phase separation (Cahn-Hilliard).",
                  "stencilsim");
  parser.footer(examples);
  parser.set_version_flag("--version", fmt::format("stencilsim {}", version()));
  parser.add_option("CASE", case_file, "The case, in YAML")->required();
  parser.add_option("OVERRIDES", options.overrides, "KEY=VALUE, where KEY is a param or a dotted path");
  const CLI::Option* output =
      parser.add_option("-o,--output", folder, "The output folder; default: out/ and the case file's stem");
  parser.add_option("--device", device, "auto (the GPU if there is one), cpu, cuda, cuda:N or reference");
  parser.add_option("--threads", options.threads, "Default: the cores that this process may use")
      ->check(CLI::Range(1, max_threads));
  parser.add_flag("--force", options.force, "Replace earlier results in the folder");
  parser.add_flag("--quiet", options.quiet, "Show only warnings and errors");
  parser.add_flag("--json", options.json, "Print the summary as JSON on standard output");
  try {
    parser.parse(count, arguments);
  } catch (const CLI::Success& request) {
    parser.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError({}, fmt::format("{}; see 'stencilsim --help'", error.what()));
  }
  refuse_planned(case_file, planned_commands, "command");
  // An unset shell variable must not send results to the default folder.
  if (*output && folder.empty()) throw InputError({}, "-o needs the name of a folder");
  options.case_file = case_file;
  options.folder = *output ? std::filesystem::path(folder) : "out" / options.case_file.stem();
  options.device = parse_device(device);
  return options;
}

}  // namespace stencilsim::app
