#pragma once

#include <memory>
#include <optional>

#include "solver/output/output_stream.hpp"
#include "solver/output/table_data.hpp"
#include "solver/run/checkpoint_store.hpp"
#include "solver/run/request.hpp"
#include "solver/run/sink.hpp"

namespace stencilsim {

/// Writes a run to its output folder, with checkpoints and pictures. Only the leader touches the folder, and
/// it keeps other runs out for as long as this object lives.
class FolderSink final : public Sink, private CheckpointStore {
 public:
  /// Changes nothing. Throws InputError if the run cannot have the folder, cannot resume there, or would
  /// overwrite a file of the user's, and OutputError if the checkpoint is damaged. Notes and warnings go to
  /// the request's callbacks.
  FolderSink(const Case& job, Team& team, const FolderChoice& choice, const RunRequest& request = {});

  /// Where the folder lies now: it may have been renamed during the run. Only the leader may ask.
  [[nodiscard]] std::filesystem::path path() const { return folder_.value().path(); }
  /// A finished run's table, with the rows from before a resumption. Only the leader may ask, and only for a
  /// table that has columns. Throws OutputError if its file is gone.
  [[nodiscard]] std::shared_ptr<const TableData> table(std::size_t index) const;

  [[nodiscard]] CheckpointStore* checkpoints() override { return this; }
  /// Locks the folder, and removes earlier results unless the run goes on from their checkpoint.
  void acquire() override;
  void begin(const Summary& summary, const std::vector<TableFormat>& tables,
             std::optional<FrameOutput> frames) override;
  void add_rows(std::size_t table, std::vector<double> values) override;
  void add_frame(double time, const PackFrame& pack) override { stream_.value().add_frame(time, pack); }
  void add_planes(const PlanesFile& planes) override { stream_.value().add_planes(planes); }
  void add_file(WholeFile file) override { stream_.value().add_file(std::move(file)); }
  void check() override { stream_.value().check(); }
  void flush() override { stream_.value().flush(); }
  void draw_pictures(Model& model, Device& device) override;
  void end(const Summary& summary) override;

 private:
  [[nodiscard]] const StoredCase& stored_case() const override { return stored_case_; }
  [[nodiscard]] const Resumption& resumption() const override { return resumption_; }
  [[nodiscard]] std::filesystem::path checkpoint_file() const override;
  [[nodiscard]] bool has_checkpoint() const override { return has_checkpoint_; }
  OutputPosition sync() override { return stream_.value().sync(); }
  void store(const std::function<void(const Archive&)>& serialize) override;

  /// Null for all ranks but the leader.
  [[nodiscard]] Folder* folder() { return folder_ ? &*folder_ : nullptr; }
  [[nodiscard]] Resumption plan_on_all_ranks(const std::filesystem::path& path) const;
  /// How far the files had come at the checkpoint that the run goes on from. Null if they start empty.
  [[nodiscard]] const OutputPosition* resumed_position() const;
  void write_case(Folder& folder);
  void write_summary(const Summary& summary);

  const Case& job_;
  Team& team_;
  Tell note_;
  Tell warn_;
  std::vector<std::string> picture_warnings_;
  StoredCase stored_case_;
  std::optional<Folder> folder_;
  Resumption resumption_;
  /// Lets every rank find the checkpoint after the folder has been renamed.
  std::optional<Directory> resumed_folder_;
  bool has_checkpoint_ = false;
  /// Copies of the tables, for plots and the closing lines. A table that is long or resumed has none, and is
  /// read from its file, so that memory does not grow with the steps.
  std::vector<std::shared_ptr<MemoryTable>> copies_;
  std::size_t copied_values_ = 0;
  /// Declared after the folder, which its thread writes to.
  std::optional<OutputStream> stream_;
};

}  // namespace stencilsim
