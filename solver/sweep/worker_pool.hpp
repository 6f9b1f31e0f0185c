// Runs that go side by side.
#pragma once

#include <cstddef>
#include <functional>

#include "kernels/core/device.hpp"

namespace stencilsim::sweep {

using OpenDevice = std::function<std::unique_ptr<Device>(const DeviceOptions&)>;

struct WorkerPool {
  int workers = 1;
  /// The threads that the workers share, at least one for each, and the most that a single run may take.
  int threads = 1;
  int most_threads_each = 1;

  /// A pool with as many workers as keep the device busy with runs of this size, and safely fit into its
  /// memory.
  static WorkerPool for_runs(const Device& device, std::size_t runs, std::int64_t cells);

  /// Calls work(index, device) for the indices from `first` to before `end`, in order, until one returns
  /// false or throws. The lowest index's exception is passed on. Each run's device has a share of the threads
  /// that are idle as it starts.
  void deal(std::size_t first, std::size_t end, const OpenDevice& open_device,
            const std::function<bool(std::size_t, Device&)>& work) const;
};

}  // namespace stencilsim::sweep
