#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solver/bench/timing.hpp"
#include "solver/bench/workloads.hpp"

namespace stencilsim::bench {

/// Rates are in cell updates per second.
struct SpeedRow {
  std::string workload;
  std::string precision;
  /// Along each axis.
  std::vector<int> cells;
  double rate = 0;
  /// The rate of a plain two-pass kernel. Only the solver's 2D cases have one.
  std::optional<double> two_pass = {};
  /// The most that a kernel can reach if it goes to memory in each step.
  double copy_limit = 0;
  // The CPU's rates, for comparison with a GPU on grids that do not take the CPU too long.
  std::optional<double> one_thread = {};
  std::optional<double> all_threads = {};

  [[nodiscard]] std::string to_text() const;
};

class SpeedTable {
 public:
  /// Measures the device's copy bandwidth.
  SpeedTable(Device& device, Patience patience);

  /// Times a workload and adds its row. Returns nothing if the grid does not fit.
  std::optional<SpeedRow> add(const Workload& workload, int side);

  [[nodiscard]] std::string heading() const;
  [[nodiscard]] std::string to_json() const;

 private:
  Device& device_;
  Patience patience_;
  /// Bytes read and written per second.
  double copy_bandwidth_;
  std::vector<SpeedRow> rows_;
};

}  // namespace stencilsim::bench
