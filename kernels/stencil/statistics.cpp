#include "kernels/stencil/statistics.hpp"

#include "kernels/core/maps.hpp"
#include "kernels/stencil/tally.hpp"

namespace stencilsim {
namespace {

template <class Real>
auto tally_of(const Array<Real>& array) {
  const Grid& grid = array.grid();
  const detail::TallyAlongZ<Real> planes{array.view(), plane_pitch_of(grid), extent3_of(grid).depth};
  // A GPU needs much work in each launch, and a CPU needs to read its memory in order.
  if (is_3d(grid) && grid.device().kind() == DeviceKind::cuda)
    return Reduction<detail::TallyAlongZ<Real>>(grid)(planes);
  typename detail::Tally<Real>::Total total;
  for (int z = 0; z < planes.depth; ++z) total += Reduction<detail::Tally<Real>>(grid)(planes.of_plane(z));
  return total;
}

}  // namespace

template <class Real>
Statistics statistics_of(const Array<Real>& array) {
  const auto total = tally_of(array);
  // Comparisons pass over a NaN, but sums keep it.
  if (const double nan = total.magnitudes; std::isnan(nan)) return {nan, nan, nan, nan, nan, nan};
  return {.sum = total.sum,
          .least = total.least,
          .greatest = total.greatest,
          .l1_norm = total.magnitudes,
          .l2_norm = std::sqrt(total.squares),
          .max_norm = std::max(std::abs(total.least), std::abs(total.greatest))};
}

template Statistics statistics_of(const Array<float>&);
template Statistics statistics_of(const Array<double>&);

}  // namespace stencilsim
