#include "kernels/instances/engines.hpp"
#include "kernels/rules/cahn_hilliard_steps.hpp"

namespace stencilsim {

using namespace rules;

template struct here::Engines<PotentialOf<float>>;
template struct here::Engines<PotentialOf<double>>;
template struct here::Engines<RateOf<float>>;
template struct here::Engines<RateOf<double>>;
template struct here::Engines<EulerStep<float>>;
template struct here::Engines<EulerStep<double>>;
template struct here::Engines<RkcStage<float>>;
template struct here::Engines<RkcStage<double>>;

}  // namespace stencilsim
