#include "solver/run/run_files.hpp"

#include <fmt/format.h>

#include "solver/run/gallery.hpp"

namespace stencilsim {
namespace {

FolderRequest folder_request(const Case& job, const RunRequest& request) {
  FolderRequest folder{request.folder,
                       request.input,
                       request.earlier != Earlier::refuse,
                       {file_names::summary, file_names::checkpoint},
                       job.snapshots.has_value()};
  if (job.snapshots) folder.files.insert(folder.files.end(), {file_names::index, file_names::setup});
  for (const TableFormat& table : job.problem->outline().tables) {
    if (!table.columns.empty()) folder.files.push_back(table.file());
    for (const std::string& suffix : table.other_suffixes) folder.files.push_back(table.name + suffix);
  }
  std::ranges::copy(picture_files(job.problem->outline()), std::back_inserter(folder.files));
  return folder;
}

}  // namespace

RunFiles::RunFiles(const Case& job, const RunRequest& request, Team& team)
    : job_(job), request_(request), team_(team) {
  if (team.leads()) folder_.emplace(folder_request(job, request));
}

Resumption RunFiles::plan(const StoredCase& stored) const {
  if (request_.earlier != Earlier::resume) return {};
  Resumption plan = folder_ ? plan_resumption(job_, stored, *folder_) : Resumption{};
  const auto [is_finished, has_checkpoint, has_same_end] = team_.from_leader(
      std::array{plan.finished.has_value(), plan.checkpoint.has_value(), plan.has_same_end});
  if (folder_) return plan;
  plan.has_same_end = has_same_end;
  if (is_finished) plan.finished = Summary{.status = "finished"};
  if (has_checkpoint) {
    Archive::load(request_.folder / file_names::checkpoint, [&](const Archive& top) {
      plan.checkpoint.emplace().keep(top, job_.problem->outline().tables.size());
    });
  }
  return plan;
}

void RunFiles::take(const Resumption& resumption) {
  team_.meet();
  has_checkpoint_ = resumption.checkpoint.has_value();
  if (!folder_) return;
  folder_->take();
  if (!has_checkpoint_) folder_->clear();
  summary_path_ = folder_->claim(file_names::summary);
}

void RunFiles::begin(const StoredCase& stored) {
  if (!folder_) return;
  const std::string name = folder_->case_name();
  if (name != "case.yaml")
    request_.note(fmt::format("the folder has a case.yaml of yours, so the case as run is {}", name));
  write_whole_text(folder_->claim(name), stored.yaml);
  remove_pictures(job_.problem->outline(), *folder_);
}

void RunFiles::write_summary(const Summary& summary) {
  if (folder_) write_whole_text(summary_path_, summary.to_json());
}

void RunFiles::claim_checkpoint() {
  if (!std::exchange(has_checkpoint_, true) && folder_) folder_->claim(file_names::checkpoint);
}

void RunFiles::draw_pictures(Model& model, Device& device) {
  draw_preview(job_, model, device, folder());
  if (!folder_) return;
  for (const TableFormat& table : job_.problem->outline().tables) draw_plot(table, *folder_);
}

}  // namespace stencilsim
