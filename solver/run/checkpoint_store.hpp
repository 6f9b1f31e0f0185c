#pragma once

#include <filesystem>
#include <functional>

#include "solver/run/resumption.hpp"

namespace stencilsim {

/// What a sink offers if its runs can be stopped and resumed. All ranks make the same calls.
class CheckpointStore {
 public:
  virtual ~CheckpointStore() = default;

  /// The case that this run's checkpoints belong to.
  [[nodiscard]] virtual const StoredCase& stored_case() const = 0;
  /// What an earlier run has left for this one.
  [[nodiscard]] virtual const Resumption& resumption() const = 0;
  /// Where the checkpoint lies now. Call it only if resumption() has one.
  [[nodiscard]] virtual std::filesystem::path checkpoint_file() const = 0;
  /// Whether the sink holds a checkpoint, from this run or from the one that it resumes.
  [[nodiscard]] virtual bool has_checkpoint() const = 0;

  /// Waits until the rows and frames so far would outlast a loss of power, and says how far they reach.
  virtual OutputPosition sync() = 0;
  /// Replaces the checkpoint, whole or not at all.
  virtual void store(const std::function<void(const Archive&)>& serialize) = 0;
};

}  // namespace stencilsim
