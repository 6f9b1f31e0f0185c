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
  // The stencil library's 3D grids have a layer for each plane.
  if (grid.layers() > 0 && spec_of<Rule>().layered_count() == 0)
    throw std::invalid_argument("a rule needs a 2D grid");
  MakeEngine make = cpu::Engines<Rule>::make;
  if constexpr (built_with_cuda) {
    if (grid.device().kind() == DeviceKind::cuda) make = cuda::Engines<Rule>::make;
  }
  return std::make_unique<Engine<Rule>>(make_in_pieces(grid, setup, spec_of<Rule>(), make));
}

}  // namespace stencilsim
