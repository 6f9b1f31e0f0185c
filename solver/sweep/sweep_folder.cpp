#include "solver/sweep/sweep_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "solver/output/checksum.hpp"
#include "solver/output/csv_reader.hpp"
#include "solver/pictures/figure.hpp"
#include "solver/run/run_pictures.hpp"
#include "solver/sweep/tables.hpp"

namespace stencilsim::sweep {
namespace {

/// The file that tells which sweep the folder holds.
constexpr const char* identity_name = ".stencilsim-sweep";
constexpr const char* turn_name = ".stencilsim-turn";

/// Takes only the first `most_values` of the first axis.
std::string identity_of(const Plan& plan, std::size_t most_values = max_runs) {
  std::string lines = fmt::format("format {}\n", format_version);
  for (const Axis& axis : plan.axes()) {
    const std::size_t count = std::min(axis.size(), std::exchange(most_values, max_runs));
    Checksum values;
    for (std::size_t i = 0; i < count; ++i) values.add(axis.value(i) + '\n');
    lines += fmt::format("{} {} {}\n", axis.key(), count, values.sum);
  }
  return lines;
}

/// One run's format, with a panel for each column that only other runs have.
TableFormat with_columns_of(const StackedTable& stacked, TableFormat format) {
  for (const std::string& column : stacked.columns) {
    if (std::ranges::count(format.columns, column) == 0) format.chart.panels.push_back({{column}});
  }
  return format;
}

bool is_stacked(const std::string& name) {
  return name != index_table && name != identity_name && !FileList::is_run(name);
}

bool has_ended(const std::string& status) {
  return status == "finished" || status == "diverged" || status == "failed";
}

}  // namespace

SweepFolder::SweepFolder(const Plan& plan, const FolderChoice& choice, const RunRequest& request,
                         std::optional<std::size_t> index)
    : plan_(plan),
      request_(request),
      earlier_(choice.earlier),
      index_(index),
      folder_({.path = choice.path,
               .inputs = choice.inputs,
               .may_hold_results = choice.earlier != Earlier::refuse,
               .is_shared = index.has_value()}),
      identity_(identity_of(plan)) {
  // With an index the check waits for take(), since another process may be halfway through taking the folder.
  if (!index) check_owner();
}

bool SweepFolder::holds_this_sweep() const {
  return text_of_file(folder_.path() / identity_name) == identity_;
}

bool SweepFolder::extends_held_sweep() const {
  const std::string held = text_of_file(folder_.path() / identity_name);
  std::string skipped;
  std::size_t count = 0;
  std::istringstream words(held);
  getline(words, skipped);
  return !plan_.axes().empty() && words.ignore(std::ssize(plan_.axes().front().key())) >> count &&
         identity_of(plan_, count) == held;
}

bool SweepFolder::has_files_at_stake() const {
  return !index_ || folder_.has(file_names::run(*index_)) ||
         std::ranges::any_of(folder_.list().names(),
                             [&](const std::string& name) { return is_stacked(name) && folder_.has(name); });
}

void SweepFolder::check_owner() const {
  if (holds_this_sweep() || !folder_.list().has_results()) return;
  const char* remedy = "add --force to replace them";
  if (index_ && !extends_held_sweep()) {
    remedy = "--index replaces no run but its own, so use --force without it to replace them";
  } else if (earlier_ == Earlier::replace) {
    return;
  } else if (index_) {
    remedy = "add --force to do this run beside them";
  }
  throw InputError(
      {}, fmt::format("the folder {} holds other results than those of this sweep's keys and values; "
                      "{}, or choose another folder with -o",
                      folder_.path().string(), remedy));
}

std::optional<std::string> SweepFolder::change_of(std::size_t index, Leeway leeway,
                                                  const DeviceSource& device) const {
  const std::optional<StoredCase> stored = StoredCase::in(FileList(folder_.path() / file_names::run(index)));
  // Without its case, a finished run cannot be shown to belong with the others.
  if (!stored && leeway == Leeway::only_in_storage && stated_status(index) == "finished")
    return "its case.yaml has been changed or removed";
  if (!stored) return std::nullopt;
  try {
    const Case job = plan_.read(index, device);
    return find_change(*stored, StoredCase::of(job.values), job.keys, leeway);
  } catch (const InputError&) {
    return std::nullopt;  // The run's data files may lie on another machine.
  } catch (const OutOfMemory&) {
    return std::nullopt;
  }
}

// Checking one run is enough to spare a job array its work after an edit. gather() checks all.
void SweepFolder::check_case_of_latest_run(const DeviceSource& device) const {
  for (const std::string& name : folder_.list().names()) {
    if (!FileList::is_run(name) || !folder_.has(name + file_names::summary)) continue;
    const std::size_t index = std::stoul(name);
    if (index == index_ || index >= plan_.size()) continue;
    const std::optional<std::string> change = change_of(index, Leeway::end_and_schedules, device);
    if (!change) return;
    throw InputError(
        {}, fmt::format("the folder {} holds run {:04} of another case: {}. Add --force to replace the "
                        "runs, or choose another folder with -o",
                        folder_.path().string(), index, *change));
  }
}

File SweepFolder::take_turn() {
  File turn = folder_.open(turn_name, O_RDWR | O_CREAT);
  turn.wait_for_lock();
  folder_.read_list();
  return turn;
}

void SweepFolder::take(const std::vector<TableFormat>& tables, const std::set<FileId>& inputs,
                       const DeviceSource& device) {
  const bool replaces = earlier_ == Earlier::replace;
  if (index_ && !replaces && holds_this_sweep()) check_case_of_latest_run(device);
  keeps_its_case_ =
      index_ && has_ended(stated_status(*index_)) && !change_of(*index_, Leeway::only_in_storage, device);
  tables_ = tables;
  folder_.add_inputs(inputs);
  folder_.take();
  const File turn = take_turn();
  check_owner();
  std::vector<std::string> wanted{index_table};
  for (const TableFormat& table : tables) {
    wanted.push_back(table.file());
    if (pictures::can_draw()) wanted.push_back(table.picture());
  }
  folder_.require_free(wanted);
  if (!holds_this_sweep() || (replaces && !index_)) {
    if (index_) {
      remove_stacked_tables();
      folder_.remove(index_table);
    } else {
      folder_.clear();
    }
    write_whole_text(folder_.claim(identity_name), identity_);
  }
  if (index_) claim_run(*index_);
}

std::string SweepFolder::stated_status(std::size_t index) const {
  const std::string run = file_names::run(index);
  if (!folder_.list().lists(run)) return "pending";
  const auto summary = Summary::from_json(text_of_file(folder_.path() / run / file_names::summary));
  return summary ? summary->status : "pending";
}

std::string SweepFolder::current_status(std::size_t index, const DeviceSource& device) {
  std::string status = stated_status(index);
  if (!has_ended(status)) return status;
  const std::optional<std::string> change = change_of(index, Leeway::only_in_storage, device);
  if (!change) return status;
  if (!std::exchange(has_told_of_a_change_, true))
    request_.note(
        fmt::format("the tables are not stacked until run {:04} is done again: {}", index, *change));
  return "pending";
}

bool SweepFolder::catch_up(std::vector<std::string>& statuses, const DeviceSource& device) {
  for (std::size_t index = 0; index < statuses.size(); ++index) {
    if (!has_ended(statuses[index])) statuses[index] = current_status(index, device);
    if (!has_ended(statuses[index])) return false;
  }
  return true;
}

bool SweepFolder::gather(const Outcomes& outcomes, const DeviceSource& device) {
  const File turn = take_turn();
  std::map<std::size_t, std::string> own;
  for (const std::size_t index : outcomes.finished) own[index] = "finished";
  for (const std::size_t index : outcomes.failed)
    own[index] = stated_status(index) == "diverged" ? "diverged" : "failed";

  // A call with an index goes by sweep.csv while it can, so that N of them do not open N² files.
  const std::vector<std::string> listed = index_ && folder_.holds(index_table)
                                              ? read_statuses(folder_.path() / index_table)
                                              : std::vector<std::string>{};
  std::vector<std::string> statuses = listed;
  if (listed.size() == plan_.size()) {
    statuses[*index_] = own.empty() ? current_status(*index_, device) : own.at(*index_);
    if (!catch_up(statuses, device)) {
      remove_stacked_tables();
      if (statuses != listed) replace_statuses(folder_.claim(index_table), statuses);
      return false;
    }
    if (statuses == listed && !outcomes.has_new_results && has_stacked_tables()) return true;
  }

  // Stacked tables show that all runs were of one case, and this one may have been done again with that case.
  const bool is_same_case =
      keeps_its_case_ && std::ranges::all_of(listed, has_ended) && !listed.empty() && has_stacked_tables();
  statuses.resize(plan_.size());
  for (std::size_t index = 0; index < plan_.size(); ++index) {
    statuses[index] = own.contains(index) ? own[index]
                      : is_same_case      ? stated_status(index)
                                          : current_status(index, device);
  }
  const bool all_have_ended = std::ranges::all_of(statuses, has_ended);
  remove_stacked_tables();
  write_index_table(folder_.claim(index_table), plan_, statuses);
  if (all_have_ended) stack_tables(statuses, device().options().threads);
  return all_have_ended;
}

bool SweepFolder::has_stacked_tables() const {
  return std::ranges::all_of(tables_, [&](const TableFormat& table) {
    return table.columns.empty() ||
           (folder_.has(table.file()) && (!pictures::can_draw() || folder_.has(table.picture())));
  });
}

// The stacked tables of an earlier call would no longer match what the runs hold.
void SweepFolder::remove_stacked_tables() {
  for (const std::string& name : folder_.list().names()) {
    if (is_stacked(name)) folder_.remove(name);
  }
}

void SweepFolder::stack_tables(const std::vector<std::string>& statuses, int threads) {
  std::vector<Picture> plots;
  std::vector<bool> finished;
  for (const std::string& status : statuses) finished.push_back(status == "finished");
  for (const StackedTable& table : find_tables(folder_.path(), finished)) {
    write_stacked_table(folder_.claim(table.file), plan_, table, finished);
    const auto own = std::ranges::find(tables_, table.file, &TableFormat::file);
    if (own != tables_.end() && has_plot(*own))
      plots.push_back(picture_of(std::make_shared<StoredTable>(folder_.path() / table.file),
                                 with_columns_of(table, *own), plan_.quantities()));
  }
  draw_into(folder_, std::move(plots), threads, request_.warn);
}

}  // namespace stencilsim::sweep
