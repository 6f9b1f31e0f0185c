// A sweep, from its validation to its stacked tables.
#pragma once

#include <functional>
#include <optional>
#include <set>

#include "solver/run/request.hpp"
#include "solver/sweep/plan.hpp"
#include "solver/sweep/worker_pool.hpp"

namespace stencilsim::sweep {

/// How many of a call's runs came to what.
struct Tally {
  std::size_t runs = 0;
  std::size_t finished = 0;
  /// Includes the runs that blew up.
  std::size_t failed = 0;
  /// Whether every run of the whole sweep has ended, so that the stacked tables are there.
  bool is_gathered = false;
  /// The names of the stacked tables' plots.
  std::vector<std::string> pictures = {};
  /// Where the folder lies now, after any renaming. Empty if the sweep stopped before taking it.
  std::filesystem::path folder = {};

  [[nodiscard]] std::size_t left() const { return runs - finished - failed; }
};

struct Request {
  /// The sweep's folder, in which each run gets one of its own.
  FolderChoice folder;
  /// Applies to every run, except for `starting` and `progress`. The callbacks are called one at a time.
  RunRequest run;
  /// The one run to do, while other processes may do others.
  std::optional<std::size_t> index = {};
  int threads = 1;
  /// The ranks among which the runs are dealt out. The leader has the tally of all.
  Team* team = &Team::alone();
  /// Whether validating a point may allocate its fields, which finds a little more.
  bool may_allocate = true;
  /// Each of the runs that go side by side has a device of its own, with a share of the threads.
  OpenDevice open_device;
  /// Called once all points are valid, with the first device and the number of runs that go side by side.
  std::function<void(const Device&, int)> starting = [](const Device&, int) {};
  /// Called with the fraction of this call's work that is done.
  std::function<void(double, const Tally&)> progress = [](double, const Tally&) {};
};

/// What validating the points has shown.
struct Survey {
  std::vector<TableFormat> tables;
  std::int64_t most_cells = 0;
  /// The files that the points read.
  std::set<FileId> inputs;
  /// The points' warnings, without repeats and limited in number.
  std::vector<std::string> warnings;
};

/// Reads each point and sets it up. Throws the InputError of the first that is bad. `also` sees each case.
Survey validate(const Plan& plan, const Request& request,
                const std::function<void(std::size_t, const Case&)>& also = {});

/// Nothing is written unless every point is valid. A run that fails is reported, and the rest go on.
Tally run_sweep(const Plan& plan, const Request& request);

}  // namespace stencilsim::sweep
