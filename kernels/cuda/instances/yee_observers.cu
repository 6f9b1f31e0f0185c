#include "kernels/core/operations.hpp"
#include "kernels/core/signals.hpp"
#include "kernels/core/turned_stretch.hpp"
#include "kernels/cuda/maps.cuh"
#include "kernels/rules/yee_observers.hpp"

namespace stencilsim::cuda {

template struct Maps<PackWindow<float, ColumnSums<float>>>;
template struct Maps<PackWindow<double, ColumnSums<double>>>;
template struct Maps<PackWindow<float, rules::AtMainPoints<float>>>;
template struct Maps<PackWindow<double, rules::AtMainPoints<double>>>;
template struct Maps<rules::PackSamples<float>>;
template struct Maps<rules::PackSamples<double>>;
template struct Maps<AddToFourierSums<float>>;
template struct Maps<AddToFourierSums<double>>;
template struct Maps<CopyTurned<float>>;
template struct Maps<CopyTurned<double>>;
template struct RowSums<rules::TmEnergy<float>>;
template struct RowSums<rules::TmEnergy<double>>;
template struct RowSums<rules::TeEnergy<float>>;
template struct RowSums<rules::TeEnergy<double>>;

}  // namespace stencilsim::cuda
