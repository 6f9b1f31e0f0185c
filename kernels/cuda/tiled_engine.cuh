// The host's side of the GPU engine, which is the same for every rule.
#pragma once

#include "kernels/core/engine.hpp"
#include "kernels/cuda/kernel.cuh"
#include "kernels/cuda/room_builder.hpp"

namespace stencilsim::cuda {

/// What the host has to know of how a rule's kernel is laid out.
struct KernelFacts {
  KernelShape shape;
  /// The shared memory that comes before the stage or the bank.
  std::int64_t fixed_bytes;
  int stage_box_width;
  /// The most steps of a launch; 0 if the rule has no step values, and so no such limit.
  int steps_with_values;
  bool has_sites;
  /// Its tables are still empty. These two point to them, on the device.
  RoomFacts rooms = {};
  const void* branches = nullptr;
  const void* layer_table = nullptr;
};

std::unique_ptr<EngineCore> make_tiled_engine(const Grid& grid, const EngineSetup& setup,
                                              const RuleSpec& rule, const KernelFacts& facts, Kernel kernel);

}  // namespace stencilsim::cuda
