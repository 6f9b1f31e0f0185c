// The cases that `stencilsim bench` times.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solver/bench/stencil_work.hpp"
#include "solver/run/case.hpp"

namespace stencilsim::bench {

struct Workload {
  std::string name;
  Precision precision;
  /// The case, whose param n is the grid's side.
  std::string yaml;
  /// The rule that this workload tunes, if any, and how many cells a step of that rule reaches.
  std::string rule;
  int reach;
  /// The number of values that a cell must load and store, if each step goes to memory.
  int values_per_step;
  Work (*two_pass)(Device&, int);
  /// A stencil of the library, which is timed in place of a case.
  std::optional<StencilWork> stencil = {};
  /// If positive, the one side that the case is made for.
  int only_side = 0;
  int axes = 2;

  [[nodiscard]] const char* precision_name() const {
    return precision == Precision::float32 ? "float32" : "float64";
  }
  [[nodiscard]] Case at(int side, Device& device) const;
};

std::vector<Workload> workloads();

}  // namespace stencilsim::bench
