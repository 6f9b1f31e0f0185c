#include "kernels/cuda/engine.cuh"
#include "kernels/rules/te.hpp"

namespace stencilsim::cuda {

template struct Engines<rules::Te<float>>;
template struct Engines<rules::Te<double>>;

}  // namespace stencilsim::cuda
