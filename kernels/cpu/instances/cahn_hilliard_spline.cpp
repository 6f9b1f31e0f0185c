#include "kernels/cpu/engine.hpp"
#include "kernels/rules/cahn_hilliard_steps.hpp"

namespace stencilsim::cpu {

using namespace rules;

template struct Engines<PotentialOf<UniformEquation<Spline<float>>>>;
template struct Engines<PotentialOf<UniformEquation<Spline<double>>>>;
template struct Engines<RateOf<UniformEquation<Spline<float>>>>;
template struct Engines<RateOf<UniformEquation<Spline<double>>>>;
template struct Engines<EulerStep<UniformEquation<Spline<float>>>>;
template struct Engines<EulerStep<UniformEquation<Spline<double>>>>;
template struct Engines<RkcStage<UniformEquation<Spline<float>>>>;
template struct Engines<RkcStage<UniformEquation<Spline<double>>>>;
template struct Engines<NoisyStep<UniformEquation<Spline<float>>>>;
template struct Engines<NoisyStep<UniformEquation<Spline<double>>>>;

template struct Engines<RateOf<VaryingEquation<Spline<float>>>>;
template struct Engines<RateOf<VaryingEquation<Spline<double>>>>;
template struct Engines<EulerStep<VaryingEquation<Spline<float>>>>;
template struct Engines<EulerStep<VaryingEquation<Spline<double>>>>;
template struct Engines<RkcStage<VaryingEquation<Spline<float>>>>;
template struct Engines<RkcStage<VaryingEquation<Spline<double>>>>;
template struct Engines<NoisyStep<VaryingEquation<Spline<float>>>>;
template struct Engines<NoisyStep<VaryingEquation<Spline<double>>>>;

}  // namespace stencilsim::cpu
