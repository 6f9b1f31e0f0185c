// For rules of one's own, with several fields and passes. A file that includes this and calls make_engine
// compiles the rule's engines: for the GPU too, if nvcc compiles it. So only one file may do so for each
// rule.
#pragma once

#include <stencilsim/stencil.hpp>

#include "kernels/cpu/engine.hpp"

#if defined(__CUDACC__) && defined(STENCILSIM_WITH_CUDA)
#include "kernels/cuda/engine.cuh"
#else
template <class Rule>
std::unique_ptr<stencilsim::EngineCore> stencilsim::cuda::Engines<Rule>::make(const Grid& /*grid*/,
                                                                              const EngineSetup& /*setup*/) {
  throw DeviceError("a rule runs on a GPU only if nvcc compiles the file that makes its engine");
}
#endif
