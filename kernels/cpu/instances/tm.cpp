#include "kernels/cpu/engine.hpp"
#include "kernels/rules/tm.hpp"

namespace stencilsim::cpu {

template struct Engines<rules::Tm<float>>;
template struct Engines<rules::Tm<double>>;

}  // namespace stencilsim::cpu
