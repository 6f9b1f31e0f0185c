// What a sink needs to take a run's frames. A run makes it first, so that a lack of memory shows before
// anything is written.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "kernels/core/device.hpp"
#include "kernels/core/host_limits.hpp"
#include "solver/output/formats.hpp"

namespace stencilsim {

/// Has the device write this rank's rows of a frame to a buffer in its own memory, field after field.
using PackFrame = std::function<void(std::byte* buffer)>;

/// The buffers through which frames travel from the device to the host.
using FrameRing = std::vector<std::unique_ptr<Transfer>>;

/// Makes three buffers, or fewer if there are fewer frames or memory is short. Throws if not even one fits.
inline FrameRing make_frame_ring(Device& device, std::size_t frame_bytes, std::int64_t frames) {
  // Ranks wait until a frame is written, so they need only one.
  const std::int64_t usual_size = device.team().size() == 1 ? 3 : 1;
  const auto bytes = static_cast<double>(frame_bytes);
  device.require_memory("a snapshot of this grid", 0, bytes);
  FrameRing ring;
  ring.push_back(device.make_transfer(frame_bytes));
  while (std::ssize(ring) < std::min(usual_size, frames) && 2 * bytes < free_host_bytes())
    ring.push_back(device.make_transfer(frame_bytes));
  return ring;
}

/// The format covers the whole window. The ring and the set-up's values cover only this rank's rows.
struct FrameOutput {
  FrameFormat format;
  FrameRing ring;
  Quantity setup;
  std::vector<float> setup_values;
};

}  // namespace stencilsim
