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
  /// The fraction of the expected simulated time that is done, reference runs included.
  double fraction;
  /// The fraction at which this call began: above 0 for a resumed run.
  double first_fraction;
  /// The wall time that this call has spent stepping.
  double seconds;
  const Summary& summary;
};

/// What becomes of results that the folder holds.
enum class Earlier : std::uint8_t { refuse, replace, resume };

/// The output folder of a run or a sweep.
struct FolderChoice {
  std::filesystem::path path;
  Earlier earlier = Earlier::refuse;
  /// Files that are never replaced, beside those that the case names: the case file, and the inputs of a
  /// sweep's other runs.
  std::set<FileId> inputs = {};
};

/// Passes a line on to the user.
using Tell = std::function<void(const std::string&)>;

struct RunRequest {
  /// Wall time counts from here.
  WallClock::time_point started = WallClock::now();
  /// The run stops before this time, with a checkpoint if its sink keeps them.
  std::optional<WallClock::time_point> deadline = {};
  std::function<bool()> is_asked_to_stop = [] { return false; };
  /// The run writes a checkpoint whenever this count has risen.
  std::function<int()> checkpoints_asked_for = [] { return 0; };
  Tell note = [](const std::string&) {};
  /// Gets the warnings from the set-up and the run, but not those from reading the case.
  Tell warn = [](const std::string&) {};
  /// Called before the set-up, with false if the run has finished already.
  std::function<void(bool)> starting = [](bool) {};
  std::function<void(const Progress&)> progress = [](const Progress&) {};
};

}  // namespace stencilsim
