#include "kernels/cuda/operations.cuh"
#include "kernels/rules/cahn_hilliard_observers.hpp"

namespace stencilsim::cuda {

template struct RowSums<rules::RangeOf<float>>;
template struct RowSums<rules::RangeOf<double>>;
template struct RowSums<rules::FreeEnergy<float>>;
template struct RowSums<rules::FreeEnergy<double>>;
template struct RowSums<rules::RkcError<float>>;
template struct RowSums<rules::RkcError<double>>;

}  // namespace stencilsim::cuda
