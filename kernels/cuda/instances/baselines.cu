#include "kernels/baselines/maps.hpp"
#include "kernels/cuda/maps.cuh"
#include "kernels/rules/cahn_hilliard_steps.hpp"
#include "kernels/rules/tm.hpp"

namespace stencilsim::cuda {

using namespace rules;

template struct Maps<PlainPass<Tm<float>, 1>>;
template struct Maps<PlainPass<Tm<float>, 2>>;
template struct Maps<PlainPass<Tm<double>, 1>>;
template struct Maps<PlainPass<Tm<double>, 2>>;
template struct Maps<PlainPass<EulerStep<PlainEquation<float>>, 0>>;
template struct Maps<PlainPass<EulerStep<PlainEquation<float>>, 1>>;
template struct Maps<PlainPass<EulerStep<PlainEquation<double>>, 0>>;
template struct Maps<PlainPass<EulerStep<PlainEquation<double>>, 1>>;
template struct Maps<CopyWords>;

}  // namespace stencilsim::cuda
