#include "solver/sweep/sweep_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "solver/output/checksum.hpp"
#include "solver/pictures/figure.hpp"
#include "solver/run/gallery.hpp"
#include "solver/sweep/tables.hpp"

namespace stencilsim::sweep {
namespace {

/// It tells which sweep the folder holds.
constexpr const char* identity_name = ".stencilsim-sweep";
constexpr const char* turn_name = ".stencilsim-turn";

std::string identity_of(const Plan& plan) {
  std::string lines = fmt::format("format {}\n", format_version);
  for (const Axis& axis : plan.axes()) {
    Checksum values;
    for (std::size_t i = 0; i < axis.size(); ++i) values.add(axis.value(i) + '\n');
    lines += fmt::format("{} {} {}\n", axis.key(), axis.size(), values.sum);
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

}  // namespace

SweepFolder::SweepFolder(const Plan& plan, const RunRequest& request, bool is_shared)
    : plan_(plan),
      request_(request),
      is_shared_(is_shared),
      folder_({.path = request.folder,
               .input = request.input,
               .may_hold_results = request.earlier != Earlier::refuse,
               .files = {index_table},
               .is_shared = is_shared}),
      identity_(identity_of(plan)) {
  // Another process may be halfway through taking it.
  if (!is_shared) check_owner();
}

bool SweepFolder::holds_this_sweep() const {
  return text_of_file(folder_.path() / identity_name) == identity_;
}

bool SweepFolder::keeps_runs() const {
  return holds_this_sweep() && (is_shared_ || request_.earlier != Earlier::replace);
}

void SweepFolder::check_owner() const {
  if (holds_this_sweep() || request_.earlier == Earlier::replace) return;
  for (const std::string& name : Folder::listed_in(folder_.path())) {
    if (name == identity_name || !exists(folder_.path() / name)) continue;
    throw InputError(
        {}, fmt::format("the folder {} holds other results than those of this sweep's keys and values; "
                        "add --force to replace them, or choose another with -o",
                        folder_.path().string()));
  }
}

File SweepFolder::take_turn() const {
  File turn(folder_.path() / turn_name, O_RDWR | O_CREAT);
  turn.wait_for_lock();
  return turn;
}

void SweepFolder::take(const std::vector<TableFormat>& tables) {
  folder_.take();
  const File turn = take_turn();
  check_owner();
  std::vector<std::string> wanted{index_table};
  for (const TableFormat& table : tables) {
    wanted.push_back(table.file());
    if (pictures::can_draw()) wanted.push_back(table.picture());
  }
  tables_ = tables;
  folder_.require_free(wanted);
  if (keeps_runs()) return;
  folder_.clear();
  write_whole_text(folder_.claim(identity_name), identity_);
}

void SweepFolder::claim_run(std::size_t index) { folder_.claim(file_names::run(index)); }

bool SweepFolder::gather(const std::set<std::size_t>& failed) {
  const File turn = take_turn();
  std::vector<bool> finished(plan_.size());
  bool all_have_ended = true;
  write_index_table(folder_.claim(index_table), plan_, [&](std::size_t index) {
    const auto summary =
        Summary::from_json(text_of_file(folder_.path() / file_names::run(index) / file_names::summary));
    std::string status = summary ? summary->status : "pending";
    if (failed.contains(index) && status != "diverged") status = "failed";
    finished[index] = status == "finished";
    all_have_ended = all_have_ended && (finished[index] || status == "diverged" || status == "failed");
    return status;
  });
  // Those of an earlier call would no longer be what the runs hold.
  for (const std::string& name : Folder::listed_in(folder_.path())) {
    if (name != index_table && name != identity_name && !name.ends_with('/')) remove(folder_.path() / name);
  }
  if (!all_have_ended) return false;
  for (const StackedTable& table : find_tables(folder_.path(), finished)) {
    write_stacked_table(folder_.claim(table.file), plan_, table, finished);
    const auto own = std::ranges::find(tables_, table.file, &TableFormat::file);
    if (own != tables_.end()) draw_plot(with_columns_of(table, *own), folder_, plan_.quantities());
  }
  return true;
}

}  // namespace stencilsim::sweep
