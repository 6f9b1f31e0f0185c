#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "solver/fdtd/sources/mode_solver.hpp"

namespace stencilsim::fdtd {

/// Remembers what solve_modes() has found, as far as there is room. The ports along one guide have equal
/// cross-sections, and each port solves that of its `relative_to` too. Threads may share it.
class KnownModes {
 public:
  std::vector<Mode> solve(const CrossSection& section, const ModeSearch& search);

 private:
  std::mutex mutex_;
  /// Keyed by all numbers of the section and the search.
  std::map<std::vector<double>, std::vector<Mode>> solved_;
  std::size_t numbers_kept_ = 0;
};

}  // namespace stencilsim::fdtd
