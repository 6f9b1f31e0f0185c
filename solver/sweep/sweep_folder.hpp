// The folder that holds a sweep's runs. Several processes may share it, each with a run of its own.
#pragma once

#include <set>
#include <vector>

#include "solver/output/folder.hpp"
#include "solver/run/request.hpp"
#include "solver/sweep/plan.hpp"

namespace stencilsim::sweep {

class SweepFolder {
 public:
  /// It changes nothing, and throws InputError if the folder cannot be taken.
  SweepFolder(const Plan& plan, const RunRequest& request, bool is_shared);

  /// Makes it this sweep's, and removes what --force replaces. `tables` are the monitors' files.
  void take(const std::vector<TableFormat>& tables);
  /// Whether the runs in it belong to this sweep, and stay.
  [[nodiscard]] bool keeps_runs() const;
  /// Enters a run's folder in the list.
  void claim_run(std::size_t index);

  /// Writes sweep.csv and, if every run has ended, the stacked tables and their plots. `failed` are runs
  /// whose folders may not say so. Returns whether every run has ended.
  bool gather(const std::set<std::size_t>& failed);

 private:
  /// Keeps the other processes waiting.
  [[nodiscard]] File take_turn() const;
  [[nodiscard]] bool holds_this_sweep() const;
  void check_owner() const;

  const Plan& plan_;
  const RunRequest& request_;
  bool is_shared_;
  Folder folder_;
  std::string identity_;
  std::vector<TableFormat> tables_;
};

}  // namespace stencilsim::sweep
