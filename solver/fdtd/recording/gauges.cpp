#include "solver/fdtd/recording/gauges.hpp"

#include <algorithm>

#include "kernels/core/philox.hpp"

namespace stencilsim::fdtd {

std::vector<Gauge> folded(const std::vector<Gauge>& gauges, std::size_t frequencies) {
  constexpr std::size_t usual_readings = 2048;
  std::vector<Gauge> few(
      std::min(gauges.size(), std::clamp<std::size_t>(usual_readings / frequencies, 8, 16)));
  for (std::size_t i = 0; i < gauges.size(); ++i) {
    const double sign = i < few.size() || uniform_noise(0, static_cast<int>(i), 0) < 0.5 ? 1 : -1;
    for (const auto& [index, weight] : gauges[i]) few[i % few.size()].push_back({index, sign * weight});
  }
  return few;
}

}  // namespace stencilsim::fdtd
