// The library's front door: opens a device, and makes a rule's engine for whichever it is.
#pragma once

#include <memory>

#include "kernels/core/engine.hpp"
#include "kernels/core/maps.hpp"
#include "kernels/decomposition/piecewise_engine.hpp"

namespace stencilsim {

/// `gpu` counts the visible GPUs from 0. Throws DeviceError if there is no such device.
std::unique_ptr<Device> open_device(DeviceKind kind, const DeviceOptions& options = {}, int gpu = 0);

/// 0 also without a driver, or in a build without CUDA.
int count_gpus();

template <StencilRule Rule>
std::unique_ptr<Engine<Rule>> make_engine(const Grid& grid, const EngineSetup& setup = {}) {
  MakeEngine make = cpu::Engines<Rule>::make;
  if constexpr (built_with_cuda) {
    if (grid.device().kind() == DeviceKind::cuda) make = cuda::Engines<Rule>::make;
  }
  return std::make_unique<Engine<Rule>>(make_in_pieces(grid, setup, spec_of<Rule>(), make));
}

}  // namespace stencilsim
