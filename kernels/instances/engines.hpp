// Each file of this folder lists some of the program's rules. It is compiled twice: for the CPU's engines,
// and by nvcc for the GPU's.
#pragma once

#ifdef __CUDACC__
#include "kernels/cuda/engine.cuh"
#else
#include "kernels/cpu/engine.hpp"
#endif

namespace stencilsim {

#ifdef __CUDACC__
namespace here = cuda;
#else
namespace here = cpu;
#endif

}  // namespace stencilsim
