#include "kernels/stencil/statistics.hpp"

#include "kernels/core/maps.hpp"
#include "kernels/stencil/tally.hpp"

namespace stencilsim {

template <class Real>
Statistics statistics_of(const Array<Real>& array) {
  const auto total = Reduction<detail::Tally<Real>>(array.grid())({array.view()});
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
