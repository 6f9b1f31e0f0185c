#include "solver/run/run_files.hpp"

#include <fmt/format.h>

#include "solver/run/run_pictures.hpp"

namespace stencilsim {
namespace {

/// Beside its case and its frames.
std::vector<std::string> files_of(const Case& job) {
  std::vector<std::string> files{file_names::summary, file_names::checkpoint};
  if (job.snapshots) files.insert(files.end(), {file_names::index, file_names::setup});
  for (const TableFormat& table : job.problem->output_spec().tables) {
    if (!table.columns.empty()) files.push_back(table.file());
    for (const std::string& suffix : table.other_suffixes) files.push_back(table.name + suffix);
  }
  std::ranges::copy(picture_files(job.problem->output_spec()), std::back_inserter(files));
  return files;
}

}  // namespace

RunFiles::RunFiles(const Case& job, const RunRequest& request, Team& team)
    : job_(job), request_(request), team_(team) {
  if (!team.leads()) return;
  folder_.emplace(FolderRequest{request.folder, request.inputs, request.earlier != Earlier::refuse,
                                job.snapshots.has_value()});
  folder_->add_inputs(inputs_of(job.values));
}

Resumption RunFiles::plan(const StoredCase& stored) {
  Resumption plan = request_.earlier == Earlier::resume ? plan_on_all_ranks(stored) : Resumption{};
  if (!folder_ || plan.finished) return plan;
  if (plan.checkpoint) folder_->adopt(file_names::checkpoint);
  folder_->require_free(files_of(job_));
  const bool keeps_frames = plan.checkpoint && plan.checkpoint->written;
  folder_->require_free_frames(keeps_frames ? plan.checkpoint->written->position.frame_times.size() : 0);
  return plan;
}

Resumption RunFiles::plan_on_all_ranks(const StoredCase& stored) const {
  Resumption plan = folder_ ? plan_resumption(job_, stored, *folder_) : Resumption{};
  const auto [is_finished, has_checkpoint, has_same_end] = team_.from_leader(
      std::array{plan.finished.has_value(), plan.checkpoint.has_value(), plan.has_same_end});
  if (folder_) return plan;
  plan.has_same_end = has_same_end;
  if (is_finished) plan.finished = Summary{.status = "finished"};
  if (has_checkpoint) {
    Archive::load(request_.folder / file_names::checkpoint, [&](const Archive& top) {
      plan.checkpoint.emplace().serialize(top, job_.problem->output_spec().tables.size());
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
}

void RunFiles::begin(const StoredCase& stored) {
  if (!folder_) return;
  const std::string name = folder_->case_name();
  if (name != "case.yaml")
    request_.note(fmt::format("the folder has a case.yaml of yours, so the case as run is {}", name));
  write_whole_text(folder_->claim(name), stored.to_text());
  remove_pictures(job_.problem->output_spec(), *folder_);
}

void RunFiles::write_summary(const Summary& summary) {
  if (folder_) write_whole_text(folder_->claim(file_names::summary), summary.to_json());
}

std::optional<Destination> RunFiles::claim_checkpoint() {
  has_checkpoint_ = true;
  return folder_ ? std::optional(folder_->claim(file_names::checkpoint)) : std::nullopt;
}

void RunFiles::draw_pictures(Model& model, Device& device) {
  draw_preview(job_, model, device, folder(), request_.warn);
  if (!folder_) return;
  for (const TableFormat& table : job_.problem->output_spec().tables)
    draw_plot(table, *folder_, request_.warn);
}

void RunFiles::tell_of_a_move() const {
  if (!folder_ || folder_->path() == request_.folder) return;
  request_.note(fmt::format("the folder has been moved to {}", folder_->path().string()));
  request_.moved(folder_->path());
}

}  // namespace stencilsim
