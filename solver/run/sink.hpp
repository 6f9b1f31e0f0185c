// Where a run's results go: to a FolderSink or to a MemorySink.
#pragma once

#include <optional>
#include <vector>

#include "solver/output/frame_output.hpp"
#include "solver/run/model.hpp"

namespace stencilsim {

class CheckpointStore;

/// Takes the results of one run. Each rank has a sink and makes the same calls on it, and the leader's gets
/// the results. A run calls the functions in the order in which they stand here. A search goes through them
/// before its run does.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  /// Null if the sink keeps no checkpoints. Its run then starts at 0, and cannot go on after a stop.
  [[nodiscard]] virtual CheckpointStore* checkpoints() { return nullptr; }

  /// Called once the model stands on the device. A sink changes nothing before that.
  virtual void acquire() {}
  /// `frames` is empty for a case without snapshots. end() always follows, even if this call throws.
  virtual void begin(const Summary& summary, const std::vector<TableFormat>& tables,
                     std::optional<FrameOutput> frames) = 0;

  /// Appends whole rows to the table that has this index in begin().
  virtual void add_rows(std::size_t table, std::vector<double> values) = 0;
  virtual void add_frame(double time, const PackFrame& pack) = 0;
  /// A WholeFile only presents other results, as a picture or an index, so a sink may drop it.
  virtual void add_file(WholeFile file) = 0;
  virtual void add_planes(const PlanesFile& planes) = 0;
  /// Throws if work in the background has failed.
  virtual void check() {}
  /// Called after the last rows. Waits for all work in the background.
  virtual void flush() {}

  /// Called only if the run has finished, with the model in its last state.
  virtual void draw_pictures(Model& /*model*/, Device& /*device*/) {}
  /// Records how the run ended, also after a failure, and frees what the sink holds on the device.
  virtual void end(const Summary& summary) = 0;
};

}  // namespace stencilsim
