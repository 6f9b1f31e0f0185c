// What --resume makes of a folder.
#pragma once

#include <optional>

#include "solver/output/folder.hpp"
#include "solver/run/checkpoint.hpp"

namespace stencilsim {

/// Without `finished` and `checkpoint`, the run starts afresh.
struct Resumption {
  /// The stored summary, if the run has nothing left to do.
  std::optional<Summary> finished = {};
  std::optional<CheckpointHead> checkpoint = {};
  bool has_same_end = true;
};

/// Changes nothing. Throws InputError if the case does not continue the one in the folder, and OutputError if
/// the checkpoint is damaged.
Resumption plan_resumption(const Case& job, const StoredCase& stored, const Folder& folder);

}  // namespace stencilsim
