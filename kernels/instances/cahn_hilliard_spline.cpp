#include "kernels/instances/engines.hpp"
#include "kernels/rules/cahn_hilliard_noise.hpp"
#include "kernels/rules/cahn_hilliard_steps.hpp"

namespace stencilsim {

using namespace rules;

template struct here::Engines<PotentialOf<UniformEquation<Spline<float>>>>;
template struct here::Engines<PotentialOf<UniformEquation<Spline<double>>>>;
template struct here::Engines<RateOf<UniformEquation<Spline<float>>>>;
template struct here::Engines<RateOf<UniformEquation<Spline<double>>>>;
template struct here::Engines<EulerStep<UniformEquation<Spline<float>>>>;
template struct here::Engines<EulerStep<UniformEquation<Spline<double>>>>;
template struct here::Engines<RkcStage<UniformEquation<Spline<float>>>>;
template struct here::Engines<RkcStage<UniformEquation<Spline<double>>>>;
template struct here::Engines<NoisyStep<UniformEquation<Spline<float>>>>;
template struct here::Engines<NoisyStep<UniformEquation<Spline<double>>>>;

template struct here::Engines<RateOf<VaryingEquation<Spline<float>>>>;
template struct here::Engines<RateOf<VaryingEquation<Spline<double>>>>;
template struct here::Engines<EulerStep<VaryingEquation<Spline<float>>>>;
template struct here::Engines<EulerStep<VaryingEquation<Spline<double>>>>;
template struct here::Engines<RkcStage<VaryingEquation<Spline<float>>>>;
template struct here::Engines<RkcStage<VaryingEquation<Spline<double>>>>;
template struct here::Engines<NoisyStep<VaryingEquation<Spline<float>>>>;
template struct here::Engines<NoisyStep<VaryingEquation<Spline<double>>>>;

}  // namespace stencilsim
