#include "kernels/stencil/domain.hpp"

#include <stdexcept>
#include <string>

namespace stencilsim::detail {
namespace {

template <class Real>
Axis<Real> axis_between(Side low, Side high, int size, const std::string& names) {
  if ((low.kind == Side::Kind::periodic) != (high.kind == Side::Kind::periodic))
    throw std::invalid_argument("the " + names + " sides have to be periodic both, or neither");
  return {size, low.kind, high.kind, static_cast<Real>(low.value), static_cast<Real>(high.value)};
}

template <class Real>
Rows updated_along(const Axis<Real>& axis, int before, int after) {
  constexpr int far = 1 << 29;
  if (axis.is_periodic()) return {-far, 2 * far};
  const int first = axis.low == Side::Kind::untouched ? before : 0;
  return {first, std::max(0, axis.size - first - (axis.high == Side::Kind::untouched ? after : 0))};
}

}  // namespace

template <class Real>
Domain<Real> Domain<Real>::of(Extent3 extent, Margin reach, const Sides& sides) {
  const auto [least, most] =
      std::minmax({reach.west, reach.east, reach.south, reach.north, reach.below, reach.above});
  if (least < 0 || most > longest_side)
    throw std::invalid_argument("a stencil's reach has to be from 0 to " + std::to_string(longest_side));
  const auto x = axis_between<Real>(sides.west, sides.east, extent.width, "west and east");
  const auto y = axis_between<Real>(sides.south, sides.north, extent.height, "south and north");
  const auto z = axis_between<Real>(sides.below, sides.above, extent.depth, "below and above");
  const Rows columns = updated_along(x, reach.west, reach.east);
  const Rows rows = updated_along(y, reach.south, reach.north);
  const Rows planes = updated_along(z, reach.below, reach.above);
  if (!x.is_periodic()) reach.west = reach.east = std::max(reach.west, reach.east);
  if (!y.is_periodic()) reach.south = reach.north = std::max(reach.south, reach.north);
  return {x, y, z, reach, {columns.first, rows.first, columns.count, rows.count}, planes};
}

template struct Domain<float>;
template struct Domain<double>;

}  // namespace stencilsim::detail
