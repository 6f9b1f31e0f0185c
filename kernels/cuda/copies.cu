#include "kernels/core/operations.hpp"
#include "kernels/core/row_copy.hpp"
#include "kernels/cuda/maps.cuh"

namespace stencilsim::cuda {

template struct Maps<CopyCells<float>>;
template struct Maps<CopyCells<double>>;
template struct Maps<PackWindow<float>>;
template struct Maps<PackWindow<double>>;

}  // namespace stencilsim::cuda
