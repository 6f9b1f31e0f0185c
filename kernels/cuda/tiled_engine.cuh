// The host's side of the GPU engine, which is the same for every rule.
#pragma once

#include <vector>

#include "kernels/core/engine.hpp"
#include "kernels/cuda/kernel.cuh"

namespace stencilsim::cuda {

/// What the host has to know of how a rule's kernel is laid out.
struct KernelFacts {
  /// The shared memory that comes before the stage or the bank.
  std::int64_t fixed_bytes;
  bool has_step_values;
  std::vector<VariantShape> variants = {};
  std::vector<std::int64_t> bank_bytes_per_layer = {};
  /// The values that a cell reads from other cells, in one step of the first variant.
  int reads = 0;

  /// Drops the variants after the first one that covers all of a grid's features.
  void keep_variants_for(const FeatureMap& features);
};

std::unique_ptr<EngineCore> make_tiled_engine(const Grid& grid, const EngineSetup& setup,
                                              const RuleSpec& rule, const KernelFacts& facts, Kernel kernel);

}  // namespace stencilsim::cuda
