#pragma once

#include <optional>

#include "solver/output/folder.hpp"
#include "solver/run/case.hpp"
#include "solver/run/request.hpp"
#include "solver/run/resumption.hpp"

namespace stencilsim {

/// A run's folder, and the files in it that are no part of the output stream. All ranks make these calls, and
/// only the leader touches the folder.
class RunFiles {
 public:
  /// It changes nothing, and throws InputError if the folder cannot be taken.
  RunFiles(const Case& job, const RunRequest& request, Team& team);

  /// Null for all but the leader.
  [[nodiscard]] Folder* folder() { return folder_ ? &*folder_ : nullptr; }
  /// What the request makes of earlier results. Throws InputError if a file of the user's is in the run's
  /// way.
  [[nodiscard]] Resumption plan(const StoredCase& stored);

  /// Once every rank is ready to run. Without a checkpoint to go on from, it removes earlier results.
  void take(const Resumption& resumption);
  /// Writes the case as run, and removes the pictures of an earlier end.
  void begin(const StoredCase& stored);
  void write_summary(const Summary& summary);
  /// Where the leader is to write one.
  std::optional<Destination> claim_checkpoint();
  [[nodiscard]] bool has_checkpoint() const { return has_checkpoint_; }
  void draw_pictures(Model& model, Device& device);

  /// Tells the request if the folder has been renamed.
  void tell_of_a_move() const;

 private:
  [[nodiscard]] Resumption plan_on_all_ranks(const StoredCase& stored) const;

  const Case& job_;
  const RunRequest& request_;
  Team& team_;
  std::optional<Folder> folder_;
  bool has_checkpoint_ = false;
};

}  // namespace stencilsim
