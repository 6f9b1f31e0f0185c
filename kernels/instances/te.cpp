#include "kernels/rules/te.hpp"

#include "kernels/instances/engines.hpp"

namespace stencilsim {

template struct here::Engines<rules::Te<float>>;
template struct here::Engines<rules::Te<double>>;

}  // namespace stencilsim
