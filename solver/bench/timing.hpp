// Rates, each the median of several timings after one to warm up.
#pragma once

#include "kernels/baselines/baselines.hpp"
#include "solver/run/case.hpp"

namespace stencilsim::bench {

struct Patience {
  int repeats = 5;
  /// The least duration of each timing.
  double seconds = 0.04;
};

/// Calls per second.
double rate_of(const Work& work, Device& device, Patience patience);

/// Bytes read and written per second, in the device's own memory.
double copy_bandwidth(Device& device, Patience patience);

/// Cell updates per second, as a run would reach between two outputs.
double rate_of(const Case& job, Device& device, Patience patience);

}  // namespace stencilsim::bench
