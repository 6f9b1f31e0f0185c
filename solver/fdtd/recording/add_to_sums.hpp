#pragma once

#include <algorithm>

#include "kernels/core/maps.hpp"
#include "kernels/core/signals.hpp"

namespace stencilsim::fdtd {

/// Runs AddToFourierSums. `sums` has a real and an imaginary part for each.
template <class Real>
void add_to_sums(Device& device, const Real* samples, int sample_count, std::int64_t channels,
                 const Phasor* phases, int frequencies, double* sums) {
  // On a GPU, short rows let several frequencies share a block, and so the samples in its cache.
  const bool is_gpu = device.kind() == DeviceKind::cuda;
  const auto width = static_cast<int>(std::min<std::int64_t>(channels, is_gpu ? 32 : 1024));
  const int portion = is_gpu ? channels_per_thread * width : width;
  for_each(device, {width, static_cast<int>(ceil_div<std::int64_t>(channels, portion)) * frequencies},
           AddToFourierSums<Real>{samples, sample_count, channels, phases, frequencies,
                                  reinterpret_cast<Phasor*>(sums), width});
}

}  // namespace stencilsim::fdtd
