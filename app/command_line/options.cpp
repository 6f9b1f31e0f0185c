#include "app/command_line/options.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

#include "kernels/core/host_limits.hpp"
#include "solver/case/text/diagnostics.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim::app {
namespace {

constexpr int max_threads = 4096;

/// CLI11 would read 010 as eight, and -1 as a huge number.
template <class Number>
Number number_of(const char* option, const std::string& text, const char* expected) {
  Number number{};
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (status != std::errc{} || end != text.data() + text.size() ||
      !(number > 0 || std::is_integral_v<Number>))
    throw InputError({}, fmt::format("{} must be {}, not {}", option, expected, in_quotes(text)));
  return number;
}

template <class Options>
void add_device_options(CLI::App& parser, Options& options) {
  parser
      .add_option_function<std::string>(
          "--device", [&](const std::string& text) { parse_device(text, options.device); },
          "auto takes the GPU if there is one; cuda:N is the N-th GPU")
      ->type_name("auto|cpu|cuda|reference");
  parser.add_option("--threads", options.threads, "Default: the cores that this process may use")
      ->check(CLI::Range(1, max_threads).description(""))
      ->type_name("N");
}

std::shared_ptr<CaseOptions> add_case_options(CLI::App& parser, const char* overrides_help,
                                              const char* folder_help) {
  auto shared = std::make_shared<CaseOptions>();
  CaseOptions& options = *shared;
  options.threads = usable_cores();
  parser
      .add_option_function<std::string>(
          "CASE", [&](const std::string& name) { options.case_file = name; }, "The case, in YAML")
      ->required()
      ->type_name("");
  parser.add_option("OVERRIDES", options.overrides, overrides_help)->type_name("KEY=VALUE");
  const auto set_folder = [&](const std::string& name) {
    // An unset shell variable must not send results to the default folder.
    if (name.empty()) throw InputError({}, "-o needs the name of a folder");
    options.folder = name;
  };
  parser.add_option_function<std::string>("-o,--output", set_folder, folder_help)->type_name("DIR");
  add_device_options(parser, options);
  parser
      .add_option_function<std::string>(
          "--gpu-memory",
          [&](const std::string& text) { options.device.memory_cap = parse_gpu_memory(text); },
          "A cap, such as 4GiB; a grid that needs more is streamed through the GPU")
      ->type_name("SIZE");
  parser.add_flag("--quiet", options.quiet, "Show only warnings and errors");
  return shared;
}

std::shared_ptr<CaseOptions> add_run_options(CLI::App& parser, const char* overrides_help) {
  auto shared =
      add_case_options(parser, overrides_help, "The output folder; default: out/ and the case file's stem");
  CaseOptions& options = *shared;
  CLI::Option* force = parser.add_flag("--force", options.force, "Replace earlier results in the folder");
  parser.add_flag("--resume", options.resume, "Go on from the folder's checkpoint, or extend a finished run")
      ->excludes(force);
  parser
      .add_option_function<std::string>(
          "--max-minutes",
          [&](const std::string& text) {
            options.max_minutes = number_of<double>("--max-minutes", text, "a positive number");
          },
          "Stop with a checkpoint before this much wall time")
      ->type_name("N");
  parser.add_flag("--json", options.json, "Print the summary as JSON on standard output");
  CLI::Option* count = parser.add_flag("--count", options.count, "Print only the number of a sweep's runs");
  parser
      .add_option_function<std::string>(
          "--index",
          [&](const std::string& text) {
            options.index = number_of<std::size_t>("--index", text, "a whole number from 0 on");
          },
          "Do only this run of a sweep, counted from 0")
      ->type_name("K")
      ->excludes(count);
  return shared;
}

constexpr const char* plain_overrides = "KEY is a param or a dotted path, and VALUE is YAML";

Action shared_among_ranks(ExitStatus (*command)(const CaseOptions&), const CLI::App& parser,
                          std::shared_ptr<CaseOptions> options) {
  return [command, &parser, options = std::move(options)](const Join& join) {
    if (options->count) return is_first_rank() ? command(*options) : ExitStatus::finished;
    Launch& launch = join();
    options->team = &launch.team();
    options->device.local_rank = launch.local_rank();
    if (parser.count("--threads") == 0) options->threads = usable_cores(launch.core_sharers());
    return command(*options);
  };
}

template <ExitStatus (*Run)(const CaseOptions&)>
Action define_run(CLI::App& parser) {
  return shared_among_ranks(Run, parser, add_run_options(parser, plain_overrides));
}

Action define_sweep(CLI::App& parser) {
  return shared_among_ranks(
      sweep_command, parser,
      add_run_options(parser, "Also KEY=A,B,C and KEY=FROM:TO:STEP; the last key varies fastest"));
}

Action define_check(CLI::App& parser) {
  return [options = add_case_options(parser, plain_overrides, "Draw the set-up in this folder")](
             const Join&) { return check_command(*options); };
}

Action define_bench(CLI::App& parser) {
  const auto options = std::make_shared<BenchOptions>();
  options->threads = usable_cores();
  add_device_options(parser, *options);
  parser
      .add_option(
          "--cases", options->cases,
          "Some of tm, te-smoothed, te-scattering, euler and rkc; of ring, crystal, dimer, radar and lens, "
          "which have one size each; of euler-3d, typed-3d, walled-3d and rkc-3d; and of the library's "
          "stencils 5-point, 9-wide-x, 9-wide-y, 5-point-x24, 7-point and 25-point")
      ->delimiter(',')
      ->type_name("A,B");
  parser.add_option("--precision", options->precision, "Time only this precision")
      ->check(CLI::IsMember({"float32", "float64"}).description(""))
      ->type_name("float32|float64");
  parser.add_option("--sizes", options->sides, "The sides of the grids, from 128 on")
      ->delimiter(',')
      ->check(CLI::Range(128, 1 << 20).description(""))
      ->type_name("A,B");
  CLI::Option* json = parser.add_flag("--json", options->json, "Print the table as JSON");
  parser
      .add_flag("--tune", options->tune,
                "Time the ways to cut the work, and store the fastest for later runs")
      ->excludes(json);
  parser.add_flag("--quiet", options->quiet, "Show only the results");
  return [options](const Join&) { return bench_command(*options); };
}

Action define_devices(CLI::App& parser) {
  const auto as_json = std::make_shared<bool>(false);
  parser.add_flag("--json", *as_json, "Print the list as JSON");
  return [as_json](const Join&) { return devices_command(*as_json); };
}

Action define_new(CLI::App& parser) {
  auto name = std::make_shared<std::optional<std::string>>();
  parser
      .add_option_function<std::string>(
          "NAME", [name](const std::string& text) { *name = text; }, "The example to print")
      ->type_name("");
  parser.footer("Example:\n  stencilsim new ground_radar > radar.yaml");
  return [name](const Join&) { return new_command(*name); };
}

Action define_keys(CLI::App& parser) {
  auto options = std::make_shared<KeysOptions>();
  CLI::Option* path =
      parser.add_option("PATH", options->path, "Such as monitors, monitors.probe or fdtd.time.courant")
          ->type_name("");
  parser.add_flag("--schema", options->schema, "Print a JSON Schema for editors")->excludes(path);
  parser.footer("Any number may be a formula. The units that are shown apply to FDTD with 'units: si'.");
  return [options](const Join&) { return keys_command(*options); };
}

constexpr Command run{
    "", "Simulates 2D electromagnetic waves (FDTD), and 2D or 3D phase fields such as Cahn-Hilliard.",
    define_run<run_command>, true};
constexpr std::array commands{
    Command{"check", "Validates a case without running it", define_check},
    Command{"sweep", "Runs a case for every combination of values", define_sweep, true},
    Command{"gradient", "Runs a case, and finds the gradient of its design's objective",
            define_run<gradient_command>, true},
    Command{"optimize", "Optimises a case's design, and runs the result", define_run<optimize_command>, true},
    Command{"new", "Lists the examples, or prints one", define_new},
    Command{"keys", "Describes the keys of a case", define_keys},
    Command{"devices", "Lists the CPUs and GPUs, with their limits and measured copies", define_devices},
    Command{"bench", "Measures this machine's speed", define_bench},
};

}  // namespace

const Command& run_a_case() { return run; }
std::span<const Command> named_commands() { return commands; }

}  // namespace stencilsim::app
