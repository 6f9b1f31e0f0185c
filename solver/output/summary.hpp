#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/core/extent.hpp"

namespace stencilsim {

std::string_view version();

/// How far a model has come.
struct Counters {
  double time = 0;
  std::int64_t steps = 0;
  /// Updates of the whole grid: steps for FDTD, right-hand sides for phase fields.
  std::int64_t evaluations = 0;
};

struct Summary {
  std::string status = "running";
  std::string model;
  std::string device;
  /// The number of ranks that shared the grid.
  int ranks = 1;
  /// The number of slabs in which the grid was streamed.
  int slabs = 1;
  std::string precision;
  /// The number of cells along each axis.
  std::vector<int> cells;
  /// The integrator, if the model has a choice.
  std::optional<std::string> method;
  Counters counters;
  /// The grid updates of the reference runs. They count toward the rate, as their time does.
  std::int64_t reference_evaluations = 0;
  /// The objective of a design, and the evaluations of its optimisation.
  std::optional<double> objective;
  std::int64_t iterations = 0;
  double wall_seconds = 0;
  double stepping_seconds = 0;
  std::vector<std::string> warnings;
  /// Why the run diverged or failed.
  std::string error;

  [[nodiscard]] double cell_count() const;
  [[nodiscard]] double cell_updates_per_second() const;
  [[nodiscard]] std::string to_json() const;
  /// Empty if the text is not a summary.
  static std::optional<Summary> from_json(const std::string& text);
};

}  // namespace stencilsim
