// A formula as compiled for each device.
#pragma once

#include <functional>

#include "kernels/stencil/cpu_pencils.hpp"
#include "kernels/stencil/cpu_tiles.hpp"

namespace stencilsim::detail {

// Not inline, since the value differs between the files that nvcc compiles and the others.
#if defined(__CUDACC__) && defined(STENCILSIM_WITH_CUDA)
constexpr bool compiles_for_gpu = true;
#else
constexpr bool compiles_for_gpu = false;
#endif

/// Defined in kernels/stencil/cuda_tiles.cuh.
template <class Real, class Formula>
void run_on_gpu(const Formula& formula, Device& device, const Round<Real>& round,
                const std::optional<TileShape>& shape);
/// Defined in kernels/stencil/cuda_pencils.cuh.
template <class Real, class Formula>
void march_on_gpu(const Formula& formula, Device& device, const Round<Real>& round);

template <class Real>
struct Kernel {
  Margin reach;
  int constants;
  /// Runs one round on a 2D grid. Without a tile shape, it takes a single step straight from main memory.
  std::function<void(Device&, const Round<Real>&, const std::optional<TileShape>&)> run;
  /// Takes a single step on a 3D grid.
  std::function<void(Device&, const Round<Real>&)> march;
};

template <class Real, bool ForGpu, class Formula>
Kernel<Real> kernel_of(const Formula& formula, DeviceKind kind) {
  static_assert(constant_count<Formula> >= 0 && constant_count<Formula> <= max_constants);
  if (kind != DeviceKind::cuda) {
    return {formula.reach, constant_count<Formula>,
            [formula](auto&&... launch) { run_on_cpu<Real, Formula>(formula, launch...); },
            [formula](auto&&... launch) { march_on_cpu<Real, Formula>(formula, launch...); }};
  }
  if constexpr (ForGpu) {
    return {formula.reach, constant_count<Formula>,
            [formula](auto&&... launch) { run_on_gpu<Real, Formula>(formula, launch...); },
            [formula](auto&&... launch) { march_on_gpu<Real, Formula>(formula, launch...); }};
  } else {
    throw DeviceError("a formula runs on a GPU only if nvcc compiles the file that makes its stencil");
  }
}

}  // namespace stencilsim::detail
