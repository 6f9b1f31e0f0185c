#pragma once

#include <vector>

#include "solver/run/checkpoint_store.hpp"

namespace stencilsim {

/// The stages of a run: its reference runs, and then the case's own. One is on the device at a time. It also
/// stores them in a checkpoint, and loads them from it.
class Stages {
 public:
  /// Sets up the first stage that has work left. That reads all of the checkpoint that will ever be needed,
  /// so damage shows here. `checkpoints` is null for a sink that has none.
  Stages(const Case& job, Device& device, CheckpointStore* checkpoints);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] Simulation& current() { return current_; }
  [[nodiscard]] bool is_at_reference() const { return head_.stage < std::ssize(references_); }
  /// The fraction of all stages' simulated time that is done.
  [[nodiscard]] double fraction() const;
  /// The same, of the time that the stages are expected to take if they may end early.
  [[nodiscard]] double expected_fraction() const;
  /// True if the case's own run starts again at 0, and writes nothing until it passes the checkpoint.
  [[nodiscard]] bool is_replaying() const { return is_replaying_; }
  /// What Problem::corrected_since() names for the checkpoint, if anything. All stages then start again at 0.
  [[nodiscard]] const std::optional<std::string>& corrected() const { return corrected_; }
  [[nodiscard]] const CheckpointHead& head() const { return head_; }

  /// Sets up the next stage, once a reference run has finished with these warnings.
  void go_to_next(const std::vector<std::string>& warnings);
  /// Call it only if there is a store of checkpoints.
  void write_checkpoint(const Summary& summary, OutputPosition position);

 private:
  void set_up_main();
  [[nodiscard]] double fraction_up_to(double end) const;
  void serialize_reference_results(const Archive& top) const;

  const Case& job_;
  Device& device_;
  CheckpointStore* checkpoints_;
  std::vector<ReferenceRun> references_;
  CheckpointHead head_;
  std::optional<std::string> corrected_;
  Simulation current_;
  /// Whether the checkpoint has a state of the case's own run that can go on.
  bool has_main_state_ = false;
  bool is_replaying_ = false;
};

}  // namespace stencilsim
