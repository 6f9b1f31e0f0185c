#include "kernels/cpu/engine.hpp"
#include "kernels/rules/cahn_hilliard_steps.hpp"

namespace stencilsim::cpu {

using namespace rules;

template struct Engines<PotentialOf<UniformEquation<Polynomial<float>>>>;
template struct Engines<PotentialOf<UniformEquation<Polynomial<double>>>>;
template struct Engines<RateOf<UniformEquation<Polynomial<float>>>>;
template struct Engines<RateOf<UniformEquation<Polynomial<double>>>>;
template struct Engines<EulerStep<UniformEquation<Polynomial<float>>>>;
template struct Engines<EulerStep<UniformEquation<Polynomial<double>>>>;
template struct Engines<RkcStage<UniformEquation<Polynomial<float>>>>;
template struct Engines<RkcStage<UniformEquation<Polynomial<double>>>>;
template struct Engines<NoisyStep<UniformEquation<Polynomial<float>>>>;
template struct Engines<NoisyStep<UniformEquation<Polynomial<double>>>>;

template struct Engines<RateOf<VaryingEquation<Polynomial<float>>>>;
template struct Engines<RateOf<VaryingEquation<Polynomial<double>>>>;
template struct Engines<EulerStep<VaryingEquation<Polynomial<float>>>>;
template struct Engines<EulerStep<VaryingEquation<Polynomial<double>>>>;
template struct Engines<RkcStage<VaryingEquation<Polynomial<float>>>>;
template struct Engines<RkcStage<VaryingEquation<Polynomial<double>>>>;
template struct Engines<NoisyStep<VaryingEquation<Polynomial<float>>>>;
template struct Engines<NoisyStep<VaryingEquation<Polynomial<double>>>>;

}  // namespace stencilsim::cpu
