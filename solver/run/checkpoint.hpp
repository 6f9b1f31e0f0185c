// What a checkpoint holds beside the simulations' own states. docs/checkpoints.md describes the file.
#pragma once

#include <optional>
#include <string>

#include "solver/output/output_stream.hpp"
#include "solver/run/stored_case.hpp"

namespace stencilsim {

/// The parts of a checkpoint.
namespace parts {
inline constexpr const char* main = "main";
inline constexpr const char* reference = "reference";
inline constexpr const char* reference_results = "reference_results";
inline constexpr const char* search = "search";
}  // namespace parts

/// How far the case's own run has been written to the folder.
struct Written {
  double time = 0;
  OutputPosition position;

  void serialize(const Archive& archive, std::size_t tables);
};

struct CheckpointHead {
  StoredCase stored_case;
  /// The format of the checkpoint that this was loaded from.
  std::int64_t format = Archive::format;
  /// How many reference runs have finished.
  std::int64_t stage = 0;
  std::int64_t reference_evaluations = 0;
  /// The warnings of the finished reference runs, one to a line.
  std::string reference_warnings = {};
  double wall_seconds = 0;
  double stepping_seconds = 0;
  /// Empty until the case's own run has begun.
  std::optional<Written> written = {};

  void serialize(const Archive& top, std::size_t tables);
};

void serialize_simulation(const Archive& archive, Simulation& simulation);

}  // namespace stencilsim
