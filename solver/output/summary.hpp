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
  /// Updates of the whole grid: steps for FDTD, right-hand sides for Cahn-Hilliard.
  std::int64_t evaluations = 0;
};

struct Summary {
  std::string status = "running";
  std::string model;
  std::string device;
  /// That shared the grid.
  int ranks = 1;
  /// That it was streamed in.
  int slabs = 1;
  std::string precision;
  Extent cells;
  /// For a model with a choice of integrators.
  std::optional<std::string> method;
  Counters counters;
  /// Of the runs before the case's own. They count toward the rate, as their time does.
  std::int64_t reference_evaluations = 0;
  double wall_seconds = 0;
  double stepping_seconds = 0;
  std::vector<std::string> warnings;
  /// Why it diverged or failed.
  std::string error;

  [[nodiscard]] double cell_updates_per_second() const;
  [[nodiscard]] std::string to_json() const;
  /// Empty if the text is not a summary.
  static std::optional<Summary> from_json(const std::string& text);
};

}  // namespace stencilsim
