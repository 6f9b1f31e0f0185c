#include "solver/run/folder_sink.hpp"

#include <fmt/format.h>

#include "solver/case/differences.hpp"
#include "solver/output/csv_reader.hpp"
#include "solver/run/run_pictures.hpp"

namespace stencilsim {
namespace {

/// The copies of all tables together take 1 MiB at most.
constexpr std::size_t most_copied_values = 1 << 17;

/// All files that the run would write, except its case and its frames. The strip of frames is not among them
/// either: a folder from version 1.0.0 must resume even if a file of the user's has that name.
std::vector<std::string> files_of(const Case& job) {
  std::vector<std::string> files{file_names::summary, file_names::checkpoint};
  if (job.snapshots) files.insert(files.end(), {file_names::index, file_names::setup});
  for (const TableFormat& table : job.problem->output_spec().tables) {
    if (!table.columns.empty()) files.push_back(table.file());
    for (const std::string& suffix : table.other_suffixes) files.push_back(table.name + suffix);
  }
  std::ranges::copy(picture_files(job.problem->output_spec()), std::back_inserter(files));
  for_each_file(job.values, [&](const Value& file) {
    if (file.held_bytes() != nullptr) files.push_back(file.text());
  });
  return files;
}

}  // namespace

FolderSink::FolderSink(const Case& job, Team& team, const FolderChoice& choice, const RunRequest& request)
    : job_(job),
      team_(team),
      note_(request.note),
      warn_(request.warn),
      stored_case_(StoredCase::of(job.values)) {
  if (team.leads()) {
    folder_.emplace(FolderRequest{choice.path, choice.inputs, choice.earlier != Earlier::refuse,
                                  job.snapshots.has_value()});
    folder_->add_inputs(inputs_of(job.values));
  }
  if (choice.earlier == Earlier::resume) resumption_ = plan_on_all_ranks(choice.path);
  has_checkpoint_ = resumption_.checkpoint.has_value();
  if (has_checkpoint_) resumed_folder_.emplace(choice.path);
  if (!folder_ || resumption_.finished) return;
  if (has_checkpoint_) folder_->adopt(file_names::checkpoint);
  folder_->require_free(files_of(job));
  const OutputPosition* kept = resumed_position();
  folder_->require_free_frames(kept != nullptr ? kept->frame_times.size() : 0);
}

Resumption FolderSink::plan_on_all_ranks(const std::filesystem::path& path) const {
  Resumption plan = folder_ ? plan_resumption(job_, stored_case_, *folder_) : Resumption{};
  const auto [is_finished, has_one, has_same_end] = team_.from_leader(
      std::array{plan.finished.has_value(), plan.checkpoint.has_value(), plan.has_same_end});
  if (folder_) return plan;
  plan.has_same_end = has_same_end;
  if (is_finished) plan.finished = Summary{.status = "finished"};
  if (has_one) {
    Archive::load(path / file_names::checkpoint, [&](const Archive& top) {
      plan.checkpoint.emplace().serialize(top, job_.problem->output_spec().tables.size());
    });
  }
  return plan;
}

const OutputPosition* FolderSink::resumed_position() const {
  const std::optional<CheckpointHead>& head = resumption_.checkpoint;
  return head && head->written ? &head->written->position : nullptr;
}

std::shared_ptr<const TableData> FolderSink::table(std::size_t index) const {
  const std::string file = job_.problem->output_spec().tables.at(index).file();
  if (index < copies_.size() && copies_[index] && folder_.value().has(file)) return copies_[index];
  return std::make_shared<StoredTable>(path() / file);
}

void FolderSink::acquire() {
  team_.meet();
  if (!folder_) return;
  folder_->take();
  if (!has_checkpoint_) folder_->clear();
}

void FolderSink::begin(const Summary& summary, const std::vector<TableFormat>& tables,
                       std::optional<FrameOutput> frames) {
  write_summary(summary);
  const OutputPosition* kept = resumed_position();
  if (folder_) {
    write_case(*folder_);
    remove_pictures(job_.problem->output_spec(), *folder_);
  }
  copies_.clear();
  copied_values_ = 0;
  if (folder_ && kept == nullptr) {
    for (const TableFormat& table : tables) copies_.push_back(std::make_shared<MemoryTable>(table.columns));
  }
  stream_.emplace(team_, folder(), tables, std::move(frames), kept != nullptr ? *kept : OutputPosition{});
}

void FolderSink::add_rows(std::size_t table, std::vector<double> values) {
  if (table < copies_.size() && copies_[table]) {
    if (copied_values_ + values.size() <= most_copied_values) {
      copied_values_ += values.size();
      copies_[table]->append(values);
    } else {
      copied_values_ -= copies_[table]->values().size();
      copies_[table].reset();
    }
  }
  stream_.value().add_rows(table, std::move(values));
}

void FolderSink::draw_pictures(Model& model, Device& device) {
  std::vector<Picture> wanted;
  std::optional<Picture> preview;
  if (folder_ && model.has_ended_early())
    preview = preview_of_pulse(job_, *folder_, stream_.value().frame_times());
  if (!team_.from_leader(preview.has_value())) preview = preview_of(job_, model, device);
  if (!folder_) return;
  if (preview) wanted.push_back(*std::move(preview));
  if (std::optional<Picture> strip = strip_of(job_, *folder_, stream_.value().frame_times()))
    wanted.push_back(*std::move(strip));
  const std::vector<TableFormat>& formats = job_.problem->output_spec().tables;
  for (std::size_t i = 0; i < formats.size(); ++i) {
    if (has_plot(formats[i])) wanted.push_back(picture_of(table(i), formats[i]));
  }
  draw_into(*folder_, std::move(wanted), device.options().threads,
            [&](const std::string& warning) { warn_(picture_warnings_.emplace_back(warning)); });
}

void FolderSink::end(const Summary& summary) {
  // The writer finishes its jobs first, so that the summary is the last file to change.
  stream_.reset();
  Summary whole = summary;
  std::ranges::copy(picture_warnings_, std::back_inserter(whole.warnings));
  write_summary(whole);
}

std::filesystem::path FolderSink::checkpoint_file() const {
  return resumed_folder_.value().path() / file_names::checkpoint;
}

void FolderSink::store(const std::function<void(const Archive&)>& serialize) {
  has_checkpoint_ = true;
  if (folder_) {
    Archive::store(folder_->claim(file_names::checkpoint), serialize);
  } else {
    Archive::accompany(serialize);
  }
}

void FolderSink::write_case(Folder& folder) {
  const std::string name = folder.case_name();
  if (name != "case.yaml")
    note_(fmt::format("the folder has a case.yaml of yours, so the case as run is {}", name));
  for_each_file(job_.values, [&](const Value& file) {
    if (const std::string* const held = file.held_bytes()) write_whole_text(folder.claim(file.text()), *held);
  });
  write_whole_text(folder.claim(name), stored_case_.to_text());
}

void FolderSink::write_summary(const Summary& summary) {
  if (folder_) write_whole_text(folder_->claim(file_names::summary), summary.to_json());
}

}  // namespace stencilsim
