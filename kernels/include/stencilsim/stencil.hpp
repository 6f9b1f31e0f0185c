// Devices, grids, arrays, stencils, finite differences and reductions. See docs/library.md.
#pragma once

// The CPU's engines run a rule through read_cell and update_cell, which nvcc would warn of since the GPU's do
// so too.
#ifdef __CUDACC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 20014
#include "kernels/core/cell_update.hpp"
#pragma nv_diagnostic pop
#endif

#include "kernels/core/host_limits.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/stencil/statistics.hpp"
#include "kernels/stencil/stencil.hpp"

#if defined(__CUDACC__) && defined(STENCILSIM_WITH_CUDA)
#include "kernels/stencil/cuda_pencils.cuh"
#include "kernels/stencil/cuda_tiles.cuh"
#endif
