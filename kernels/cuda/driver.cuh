// Calls into the NVIDIA driver, for what CUDA 12's runtime cannot do. The program does not link the driver,
// so that it starts on machines without one.
#pragma once

#include <cuda.h>

#include "kernels/cuda/check.cuh"

namespace stencilsim::cuda {

/// As CUDA 12.0 defined the function. Throws DeviceError if the driver lacks it.
void* find_in_driver(const char* name);

#define STENCILSIM_DRIVER(function) reinterpret_cast<decltype(&(function))>(find_in_driver(#function))

void check(CUresult status, const char* doing);

}  // namespace stencilsim::cuda
