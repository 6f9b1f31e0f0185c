#include "kernels/instances/engines.hpp"
#include "kernels/rules/cahn_hilliard_noise.hpp"
#include "kernels/rules/cahn_hilliard_steps.hpp"

namespace stencilsim {

using namespace rules;

template struct here::Engines<PotentialOf<UniformEquation<Polynomial<float>>>>;
template struct here::Engines<PotentialOf<UniformEquation<Polynomial<double>>>>;
template struct here::Engines<RateOf<UniformEquation<Polynomial<float>>>>;
template struct here::Engines<RateOf<UniformEquation<Polynomial<double>>>>;
template struct here::Engines<EulerStep<UniformEquation<Polynomial<float>>>>;
template struct here::Engines<EulerStep<UniformEquation<Polynomial<double>>>>;
template struct here::Engines<RkcStage<UniformEquation<Polynomial<float>>>>;
template struct here::Engines<RkcStage<UniformEquation<Polynomial<double>>>>;
template struct here::Engines<NoisyStep<UniformEquation<Polynomial<float>>>>;
template struct here::Engines<NoisyStep<UniformEquation<Polynomial<double>>>>;

template struct here::Engines<RateOf<VaryingEquation<Polynomial<float>>>>;
template struct here::Engines<RateOf<VaryingEquation<Polynomial<double>>>>;
template struct here::Engines<EulerStep<VaryingEquation<Polynomial<float>>>>;
template struct here::Engines<EulerStep<VaryingEquation<Polynomial<double>>>>;
template struct here::Engines<RkcStage<VaryingEquation<Polynomial<float>>>>;
template struct here::Engines<RkcStage<VaryingEquation<Polynomial<double>>>>;
template struct here::Engines<NoisyStep<VaryingEquation<Polynomial<float>>>>;
template struct here::Engines<NoisyStep<VaryingEquation<Polynomial<double>>>>;

}  // namespace stencilsim
