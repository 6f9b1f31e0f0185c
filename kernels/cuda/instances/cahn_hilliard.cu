#include "kernels/cuda/engine.cuh"
#include "kernels/rules/cahn_hilliard_steps.hpp"

namespace stencilsim::cuda {

using namespace rules;

template struct Engines<PotentialOf<PlainEquation<float>>>;
template struct Engines<PotentialOf<PlainEquation<double>>>;
template struct Engines<RateOf<PlainEquation<float>>>;
template struct Engines<RateOf<PlainEquation<double>>>;
template struct Engines<EulerStep<PlainEquation<float>>>;
template struct Engines<EulerStep<PlainEquation<double>>>;
template struct Engines<RkcStage<PlainEquation<float>>>;
template struct Engines<RkcStage<PlainEquation<double>>>;

}  // namespace stencilsim::cuda
