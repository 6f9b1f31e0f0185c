#include "app/process/progress_words.hpp"

#include <fmt/format.h>

namespace stencilsim::app {

std::string describe_seconds(double seconds) {
  if (seconds < 60) return fmt::format("{:.{}f} s", seconds, seconds < 1 ? 2 : 1);
  if (seconds >= 1e6) return fmt::format("{:.0f} days", seconds / 86400);
  const auto whole = static_cast<int>(seconds);
  return whole < 3600 ? fmt::format("{} min {:02} s", whole / 60, whole % 60)
                      : fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string describe_rate(double cells_per_second) {
  return cells_per_second >= 1e9 ? fmt::format("{:.4g} Gcell/s", cells_per_second / 1e9)
                                 : fmt::format("{:.3g} Mcell/s", cells_per_second / 1e6);
}

std::string describe_progress(const Summary& summary) {
  if (summary.objective)
    return fmt::format("iteration {}  objective {:.5g}", summary.iterations, *summary.objective);
  return fmt::format("t = {:.4g}  {}", summary.counters.time,
                     describe_rate(summary.cell_updates_per_second()));
}

}  // namespace stencilsim::app
