#include "kernels/core/operations.hpp"
#include "kernels/cuda/operations.cuh"
#include "kernels/rules/cahn_hilliard_observers.hpp"
#include "kernels/rules/tm_observers.hpp"

namespace stencilsim::cuda {

template struct Maps<PackWindow<float>>;
template struct Maps<PackWindow<double>>;
template struct Maps<PackWindow<float, rules::MagneticAtNodes<float>>>;
template struct Maps<PackWindow<double, rules::MagneticAtNodes<double>>>;
template struct RowSums<rules::TmEnergy<float>>;
template struct RowSums<rules::TmEnergy<double>>;
template struct RowSums<rules::RangeOf<float>>;
template struct RowSums<rules::RangeOf<double>>;
template struct RowSums<rules::FreeEnergy<float>>;
template struct RowSums<rules::FreeEnergy<double>>;
template struct RowSums<rules::RkcError<float>>;
template struct RowSums<rules::RkcError<double>>;

}  // namespace stencilsim::cuda
