#include "kernels/rules/te.hpp"

#include "kernels/cpu/engine.hpp"

namespace stencilsim::cpu {

template struct Engines<rules::Te<float>>;
template struct Engines<rules::Te<double>>;

}  // namespace stencilsim::cpu
