#pragma once

#include <filesystem>
#include <vector>

#include "solver/run/checkpoint.hpp"
#include "solver/run/resumption.hpp"

namespace stencilsim {

/// The reference runs and then the case's own, one on the device at a time, and their way into a checkpoint
/// and out of it.
class Stages {
 public:
  /// Sets up the first that has work left. It has then read all of the checkpoint that it will ever need, so
  /// damage shows here.
  Stages(const Case& job, StoredCase stored, const Resumption& resumption,
         const std::filesystem::path& folder, Device& device);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] Simulation& current() { return current_; }
  [[nodiscard]] bool is_at_reference() const { return head_.stage < std::ssize(references_); }
  /// Of all stages' simulated time.
  [[nodiscard]] double fraction() const;
  /// Whether the case's own run starts again at 0, behind what the folder holds.
  [[nodiscard]] bool is_replaying() const { return is_replaying_; }
  /// As in Problem::corrected_since(). All stages then start again at 0.
  [[nodiscard]] const std::optional<std::string>& corrected() const { return corrected_; }
  [[nodiscard]] const CheckpointHead& head() const { return head_; }

  /// After a reference run has finished.
  void go_to_next(const std::vector<std::string>& warnings);
  /// Only the leader has a destination.
  void write_checkpoint(const std::optional<Destination>& destination, const Summary& summary,
                        OutputPosition position);

 private:
  [[nodiscard]] std::filesystem::path checkpoint() const {
    return folder_.value().path() / file_names::checkpoint;
  }
  void set_up_main();
  void serialize_reference_results(const Archive& top) const;

  const Case& job_;
  Device& device_;
  /// Only if there is a checkpoint to go on from.
  std::optional<Directory> folder_;
  std::vector<ReferenceRun> references_;
  CheckpointHead head_;
  std::optional<std::string> corrected_;
  Simulation current_;
  /// Whether the checkpoint has a state of the case's own run that can go on.
  bool has_main_state_ = false;
  bool is_replaying_ = false;
};

}  // namespace stencilsim
