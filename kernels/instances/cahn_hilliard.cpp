#include "kernels/instances/engines.hpp"
#include "kernels/rules/cahn_hilliard_steps.hpp"

namespace stencilsim {

using namespace rules;

template struct here::Engines<PotentialOf<PlainEquation<float>>>;
template struct here::Engines<PotentialOf<PlainEquation<double>>>;
template struct here::Engines<RateOf<PlainEquation<float>>>;
template struct here::Engines<RateOf<PlainEquation<double>>>;
template struct here::Engines<EulerStep<PlainEquation<float>>>;
template struct here::Engines<EulerStep<PlainEquation<double>>>;
template struct here::Engines<RkcStage<PlainEquation<float>>>;
template struct here::Engines<RkcStage<PlainEquation<double>>>;

}  // namespace stencilsim
