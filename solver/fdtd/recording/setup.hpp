#pragma once

#include <algorithm>
#include <vector>

#include "solver/fdtd/recording/recording.hpp"
#include "solver/fdtd/sources/source.hpp"

namespace stencilsim::fdtd {

/// One FDTD run, read and checked.
struct Setup {
  Space space;
  std::vector<Source> sources;
  Recording recording = {};

  [[nodiscard]] int signal_count() const {
    int count = 0;
    for (const Source& source : sources) count += source.signal_count;
    return count;
  }

  /// When the last source stops acting; infinite if one never does.
  [[nodiscard]] double sources_end() const {
    double end = 0;
    for (const Source& source : sources) end = std::max(end, source.waveform.end + source.lag);
    return end;
  }

  /// The time by which the sources are off, and light has crossed the grid.
  [[nodiscard]] double busy_until() const {
    return std::max(sources_end(),
                    std::hypot(space.mesh().x().length(), space.mesh().y().length()) / space.vacuum.speed);
  }
};

}  // namespace stencilsim::fdtd
