// What the program can be asked to do. Each command has a file of its own.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/process/devices.hpp"
#include "app/process/launch.hpp"
#include "solver/run/request.hpp"

namespace stencilsim::sweep {
class Plan;
}

namespace stencilsim::app {

/// The command line of a command that takes a case.
struct CaseOptions {
  std::filesystem::path case_file;
  std::vector<std::string> overrides;
  /// Empty without -o.
  std::filesystem::path folder;
  DeviceChoice device;
  int threads = 1;
  Team* team = &Team::alone();
  bool force = false;
  bool resume = false;
  std::optional<double> max_minutes;
  bool quiet = false;
  bool json = false;
  bool count = false;
  std::optional<std::size_t> index;
  WallClock::time_point started = WallClock::now();
};

/// Reads the case file with its overrides. With `words_may_sweep`, those may list values, as KEY=A,B,C does.
sweep::Plan read_plan(const CaseOptions& options, bool words_may_sweep);
/// The folder that -o, --force and --resume ask for.
FolderChoice folder_choice(const CaseOptions& options);

struct KeysOptions {
  std::string path;
  bool schema = false;
};

struct BenchOptions {
  DeviceChoice device;
  int threads = 1;
  // An empty `cases`, `precision` or `sides` stands for the usual ones.
  std::vector<std::string> cases;
  std::string precision;
  std::vector<int> sides;
  bool tune = false;
  bool quiet = false;
  bool json = false;
};

/// stencilsim bench
ExitStatus bench_command(const BenchOptions& options);
/// stencilsim devices
ExitStatus devices_command(bool as_json);

/// stencilsim CASE [KEY=VALUE ...]
ExitStatus run_command(const CaseOptions& options);
/// stencilsim gradient CASE [KEY=VALUE ...]
ExitStatus gradient_command(const CaseOptions& options);
/// stencilsim optimize CASE [KEY=VALUE ...]
ExitStatus optimize_command(const CaseOptions& options);
/// stencilsim check CASE [KEY=VALUE ...]
ExitStatus check_command(const CaseOptions& options);
/// stencilsim sweep CASE [KEY=A,B,C ...]
ExitStatus sweep_command(const CaseOptions& options);
ExitStatus sweep_command(const sweep::Plan& plan, const CaseOptions& options);
/// stencilsim new [NAME]
ExitStatus new_command(const std::optional<std::string>& name);
/// stencilsim keys [PATH], and stencilsim keys --schema
ExitStatus keys_command(const KeysOptions& options);

}  // namespace stencilsim::app
