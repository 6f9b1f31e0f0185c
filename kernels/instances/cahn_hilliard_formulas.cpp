// The general equation. On a CPU its formulas are evaluated row by row, and for a GPU it is compiled at run
// time.
#include "kernels/instances/engines.hpp"
#include "kernels/rules/cahn_hilliard_noise.hpp"
#include "kernels/rules/cahn_hilliard_steps.hpp"

namespace stencilsim {

using namespace rules;

template struct here::Engines<PotentialOf<UniformEquation<float>>>;
template struct here::Engines<PotentialOf<UniformEquation<double>>>;
template struct here::Engines<RateOf<UniformEquation<float>>>;
template struct here::Engines<RateOf<UniformEquation<double>>>;
template struct here::Engines<EulerStep<UniformEquation<float>>>;
template struct here::Engines<EulerStep<UniformEquation<double>>>;
template struct here::Engines<RkcStage<UniformEquation<float>>>;
template struct here::Engines<RkcStage<UniformEquation<double>>>;
template struct here::Engines<NoisyStep<UniformEquation<float>>>;
template struct here::Engines<NoisyStep<UniformEquation<double>>>;

template struct here::Engines<RateOf<VaryingEquation<float>>>;
template struct here::Engines<RateOf<VaryingEquation<double>>>;
template struct here::Engines<EulerStep<VaryingEquation<float>>>;
template struct here::Engines<EulerStep<VaryingEquation<double>>>;
template struct here::Engines<RkcStage<VaryingEquation<float>>>;
template struct here::Engines<RkcStage<VaryingEquation<double>>>;
template struct here::Engines<NoisyStep<VaryingEquation<float>>>;
template struct here::Engines<NoisyStep<VaryingEquation<double>>>;

}  // namespace stencilsim
