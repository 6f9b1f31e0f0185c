#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "solver/output/table_data.hpp"
#include "solver/run/sink.hpp"

namespace stencilsim {

/// Fields on a stack of planes, such as frames over time or phasors over frequency.
struct FieldStack {
  FrameFormat format;
  Quantity axis;
  /// Where each plane lies on the axis.
  std::vector<double> planes;
  /// For each of the format's fields, an array (plane, y, x) or (plane, z, y, x) in the format's precision.
  std::vector<std::vector<std::byte>> fields;

  /// One field's array, widened to double. Throws std::out_of_range if there is no such field.
  [[nodiscard]] std::vector<double> values(const std::string& field) const;
};

/// The numbers that a run's folder would hold. Monitors are listed by name.
struct RunResults {
  Summary summary;
  std::map<std::string, MemoryTable> tables;
  /// What monitors write as HDF5, such as a field map's phasors.
  std::map<std::string, FieldStack> maps;
  /// The frames and the set-up are empty for a case without snapshots.
  std::optional<FieldStack> frames;
  std::optional<FieldStack> setup;
};

/// Keeps a run's results in memory, and touches no file. It has no checkpoints and draws no pictures.
class MemorySink final : public Sink {
 public:
  explicit MemorySink(Team& team) : team_(team) {}

  /// Only the leader's are complete. After a stop or a blow-up they reach as far as the run came. The next
  /// run into this sink replaces them.
  [[nodiscard]] RunResults& results() { return results_; }

  void begin(const Summary& summary, const std::vector<TableFormat>& tables,
             std::optional<FrameOutput> frames) override;
  void add_rows(std::size_t table, std::vector<double> values) override;
  void add_frame(double time, const PackFrame& pack) override;
  void add_planes(const PlanesFile& planes) override;
  void add_file(WholeFile /*file*/) override {}
  void end(const Summary& summary) override;

 private:
  /// Appends a plane to the leader's stack. `own_rows` has this rank's rows of it, field after field.
  void append(FieldStack& stack, double plane, std::span<const std::byte> own_rows);

  Team& team_;
  RunResults results_;
  std::vector<std::string> table_names_;
  std::unique_ptr<Transfer> frame_transfer_;
};

}  // namespace stencilsim
