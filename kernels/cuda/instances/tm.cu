#include "kernels/cuda/engine.cuh"
#include "kernels/rules/tm.hpp"

namespace stencilsim::cuda {

template struct Engines<rules::Tm<float>>;
template struct Engines<rules::Tm<double>>;

}  // namespace stencilsim::cuda
