#include "tests/kernels/wide_rule.hpp"

#include "kernels/cpu/engine.hpp"

namespace stencilsim::cpu {

template struct Engines<WideRule<float>>;
template struct Engines<WideRule<double>>;
template struct Engines<ShiftRule<float>>;

}  // namespace stencilsim::cpu
