#include "kernels/cuda/engine.cuh"
#include "tests/kernels/wide_rule.hpp"

namespace stencilsim::cuda {

template struct Engines<WideRule<float>>;
template struct Engines<WideRule<double>>;
template struct Engines<ShiftRule<float>>;

}  // namespace stencilsim::cuda
