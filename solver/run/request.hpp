// How a case is to be run, as opposed to what it is.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>

#include "solver/output/files.hpp"
#include "solver/output/summary.hpp"

namespace stencilsim {

using WallClock = std::chrono::steady_clock;

inline double seconds_since(WallClock::time_point start) {
  return std::chrono::duration<double>(WallClock::now() - start).count();
}

struct Progress {
  /// Of the simulated time, reference runs included.
  double fraction;
  /// That at which this call took over.
  double first_fraction;
  /// Of this call's stepping.
  double seconds;
  const Summary& summary;
};

/// What becomes of results that the folder holds.
enum class Earlier : std::uint8_t { refuse, replace, resume };

struct RunRequest {
  std::filesystem::path folder;
  /// Files that are never replaced, beside those that the case names: its own, and those of a sweep's other
  /// runs.
  std::set<FileId> inputs = {};
  Earlier earlier = Earlier::refuse;
  /// Wall time counts from here.
  WallClock::time_point started = WallClock::now();
  /// It stops with a checkpoint before this.
  std::optional<WallClock::time_point> deadline = {};
  std::function<bool()> is_asked_to_stop = [] { return false; };
  /// It writes one whenever this count has risen.
  std::function<int()> checkpoints_asked_for = [] { return 0; };
  std::function<void(const std::string&)> note = [](const std::string&) {};
  /// For those that arise in the set-up and during the run.
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  /// Once the folder is known to suit the request: with whether the run has any work left.
  std::function<void(bool)> starting = [](bool) {};
  std::function<void(const Progress&)> progress = [](const Progress&) {};
  /// At the end, with the new path of a folder that was renamed during the run.
  std::function<void(const std::filesystem::path&)> moved = [](const std::filesystem::path&) {};
};

}  // namespace stencilsim
