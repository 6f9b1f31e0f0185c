#include "kernels/rules/tm.hpp"

#include "kernels/cpu/engine.hpp"

namespace stencilsim::cpu {

template struct Engines<rules::Tm<float>>;
template struct Engines<rules::Tm<double>>;

}  // namespace stencilsim::cpu
