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
template struct Maps<PlainPass<EulerStep<float>, 0>>;
template struct Maps<PlainPass<EulerStep<float>, 1>>;
template struct Maps<PlainPass<EulerStep<double>, 0>>;
template struct Maps<PlainPass<EulerStep<double>, 1>>;
template struct Maps<CopyWords>;

}  // namespace stencilsim::cuda
