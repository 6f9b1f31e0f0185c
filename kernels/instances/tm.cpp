#include "kernels/rules/tm.hpp"

#include "kernels/instances/engines.hpp"

namespace stencilsim {

template struct here::Engines<rules::Tm<float>>;
template struct here::Engines<rules::Tm<double>>;

}  // namespace stencilsim
