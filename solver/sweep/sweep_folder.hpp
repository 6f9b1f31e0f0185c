// The folder that holds a sweep's runs. Several processes may share it, each with a run of its own.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "solver/output/folder.hpp"
#include "solver/run/request.hpp"
#include "solver/run/stored_case.hpp"
#include "solver/sweep/plan.hpp"

namespace stencilsim::sweep {

/// What came of a call's own runs.
struct Outcomes {
  std::vector<std::size_t> finished;
  /// The folder of a failed run may not say that it failed.
  std::vector<std::size_t> failed;
  /// False if all the runs had finished in an earlier call.
  bool has_new_results = false;
};

/// The functions that take a device need it only to read the case of a run.
class SweepFolder {
 public:
  /// With `index`, other processes may do the other runs. Changes nothing, and throws InputError if the
  /// folder cannot be taken.
  SweepFolder(const Plan& plan, const FolderChoice& choice, const RunRequest& request,
              std::optional<std::size_t> index);

  [[nodiscard]] std::filesystem::path path() const { return folder_.path(); }

  /// False if this call can replace no earlier result, as is usual in a job array.
  [[nodiscard]] bool has_files_at_stake() const;

  /// Makes the folder this sweep's, and removes what --force replaces. With an index it removes no run.
  /// `tables` are the monitors' files.
  void take(const std::vector<TableFormat>& tables, const std::set<FileId>& inputs,
            const DeviceSource& device);
  /// Enters a run's folder in the list. take() has done so for `index`.
  void claim_run(std::size_t index) { folder_.claim_run(index); }

  /// Writes sweep.csv and, if every run has ended, the stacked tables and their plots. Returns whether every
  /// run has ended. A run that came from another case does not count as ended.
  bool gather(const Outcomes& outcomes, const DeviceSource& device);

 private:
  /// Keeps the other processes waiting, and reads what they have entered in the list.
  [[nodiscard]] File take_turn();
  [[nodiscard]] bool holds_this_sweep() const;
  /// True if this sweep is the folder's with more values at the end of its first axis. Each run in the folder
  /// then keeps its number.
  [[nodiscard]] bool extends_held_sweep() const;
  void check_owner() const;
  void check_case_of_latest_run(const DeviceSource& device) const;
  /// How the case of a run in the folder differs from the one that it has now.
  [[nodiscard]] std::optional<std::string> change_of(std::size_t index, Leeway leeway,
                                                     const DeviceSource& device) const;

  /// A run's status as its summary gives it, or `pending` if it has no summary.
  [[nodiscard]] std::string stated_status(std::size_t index) const;
  /// Like stated_status(), but `pending` for a run that came from another case.
  [[nodiscard]] std::string current_status(std::size_t index, const DeviceSource& device);
  /// Looks again at the runs that have not ended, up to the first that still has not. Returns whether all
  /// have.
  bool catch_up(std::vector<std::string>& statuses, const DeviceSource& device);
  [[nodiscard]] bool has_stacked_tables() const;
  void remove_stacked_tables();
  void stack_tables(const std::vector<std::string>& statuses, int threads);

  const Plan& plan_;
  const RunRequest& request_;
  Earlier earlier_;
  std::optional<std::size_t> index_;
  Folder folder_;
  std::string identity_;
  std::vector<TableFormat> tables_;
  /// Whether the run of `index` had ended before, with the case that it has now.
  bool keeps_its_case_ = false;
  bool has_told_of_a_change_ = false;
};

}  // namespace stencilsim::sweep
