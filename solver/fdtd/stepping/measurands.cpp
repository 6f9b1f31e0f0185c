#include "solver/fdtd/stepping/measurands.hpp"

#include <numbers>

namespace stencilsim::fdtd {

Amplitude Amplitude::of(int request, const std::vector<std::complex<double>>& sums,
                        const std::vector<std::complex<double>>& weights) {
  Amplitude amplitude;
  for (int channel = 0; channel < std::ssize(weights); ++channel) {
    amplitude.value += weights[channel] * sums[channel];
    amplitude.slopes.push_back({request, channel, weights[channel]});
  }
  return amplitude;
}

void add_slopes(const std::vector<Slope>& added, std::complex<double> factor, std::vector<Slope>& slopes) {
  for (const auto& [request, channel, weight] : added) slopes.push_back({request, channel, factor * weight});
}

Amplitude operator/(const Amplitude& top, const Amplitude& bottom) {
  Amplitude ratio{top.value / bottom.value};
  add_slopes(top.slopes, 1.0 / bottom.value, ratio.slopes);
  add_slopes(bottom.slopes, -ratio.value / bottom.value, ratio.slopes);
  return ratio;
}

Observable power_of(const Amplitude& amplitude) {
  Observable power{std::norm(amplitude.value)};
  add_slopes(amplitude.slopes, 2.0 * std::conj(amplitude.value), power.slopes);
  return power;
}

Observable degrees_of(const Amplitude& amplitude) {
  constexpr double per_radian = 180 / std::numbers::pi;
  if (amplitude.value == 0.0) return {};
  Observable degrees{std::arg(amplitude.value) * per_radian};
  add_slopes(amplitude.slopes, std::complex(0.0, -per_radian) / amplitude.value, degrees.slopes);
  return degrees;
}

Observable real_part_of(const Amplitude& amplitude) { return {amplitude.value.real(), amplitude.slopes}; }

}  // namespace stencilsim::fdtd
