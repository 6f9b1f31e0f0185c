// Devices, grids, arrays, stencils, finite differences and reductions. See docs/library.md.
#pragma once

#include "kernels/core/host_limits.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/stencil/statistics.hpp"
#include "kernels/stencil/stencil.hpp"

#if defined(__CUDACC__) && defined(STENCILSIM_WITH_CUDA)
#include "kernels/cuda/stencil.cuh"
#endif
