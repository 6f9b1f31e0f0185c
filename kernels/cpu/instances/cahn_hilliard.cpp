#include "kernels/rules/cahn_hilliard.hpp"

#include "kernels/cpu/engine.hpp"

namespace stencilsim::cpu {

template struct Engines<rules::PotentialOf<float>>;
template struct Engines<rules::PotentialOf<double>>;
template struct Engines<rules::RateOf<float>>;
template struct Engines<rules::RateOf<double>>;
template struct Engines<rules::EulerStep<float>>;
template struct Engines<rules::EulerStep<double>>;
template struct Engines<rules::RkcStage<float>>;
template struct Engines<rules::RkcStage<double>>;

}  // namespace stencilsim::cpu
