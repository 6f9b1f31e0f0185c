// The GPU kernels that are compiled into the library, and so work for users without nvcc.
#include "kernels/cuda/maps.cuh"
#include "kernels/stencil/cuda_pencils.cuh"
#include "kernels/stencil/cuda_tiles.cuh"
#include "kernels/stencil/tally.hpp"

namespace stencilsim {

template void detail::run_on_gpu(const WeightedSum<float>&, Device&, const Round<float>&,
                                 const std::optional<TileShape>&);
template void detail::run_on_gpu(const WeightedSum<double>&, Device&, const Round<double>&,
                                 const std::optional<TileShape>&);
template void detail::march_on_gpu(const WeightedSum<float>&, Device&, const Round<float>&);
template void detail::march_on_gpu(const WeightedSum<double>&, Device&, const Round<double>&);

template struct cuda::RowSums<detail::Tally<float>>;
template struct cuda::RowSums<detail::Tally<double>>;
template struct cuda::RowSums<detail::TallyAlongZ<float>>;
template struct cuda::RowSums<detail::TallyAlongZ<double>>;

}  // namespace stencilsim
