#include "kernels/stencil/array.hpp"

#include <stdexcept>
#include <string>

#include "kernels/core/field_rows.hpp"

namespace stencilsim {

template <class Real>
Grid make_grid(Device& device, Extent extent, int arrays, int halo) {
  if (std::min(extent.width, extent.height) < 1 || std::max(extent.width, extent.height) > longest_side)
    throw std::invalid_argument("a grid's sides have to be from 1 to " + std::to_string(longest_side));
  if (arrays < 1 || halo < 1)
    throw std::invalid_argument("a grid needs at least one array and a row of halo");
  const Slab slab = Slab::part_of(extent.height, device.team().rank(), device.team().size(), halo);
  const Extent stored{extent.width, slab.stored().count};
  const double bytes = static_cast<double>(Grid::field_size(stored)) * arrays * sizeof(Real);
  const Memory memory = device.place_fields("this grid", bytes);
  return {device, FeatureMap(stored), 0, {slab, memory}};
}

template <class Real>
void Array<Real>::assign(std::span<const Real> values) {
  const Extent extent = grid().extent();
  if (std::ssize(values) != extent.cells()) {
    throw std::invalid_argument("an array of " + std::to_string(extent.cells()) + " cells was given " +
                                std::to_string(values.size()) + " values");
  }
  this->fill([&](int x, int y) { return values[std::int64_t{y} * extent.width + x]; });
}

template <class Real>
std::vector<Real> Array<Real>::to_host() const {
  // Download in bands, so that the device never holds a second copy of a large array.
  const int band = std::max(1, (1 << 22) / grid().extent().width);
  const Rows own = grid().slab().own;
  std::vector<Real> values;
  values.reserve(Extent{grid().extent().width, own.count}.cells());
  for (int first = own.first; first < own.end(); first += band) {
    const std::vector<Real> part = FieldRows<Real>(grid(), *this).download(0, {first, band});
    values.insert(values.end(), part.begin(), part.end());
  }
  return values;
}

template Grid make_grid<float>(Device&, Extent, int, int);
template Grid make_grid<double>(Device&, Extent, int, int);
template class Array<float>;
template class Array<double>;

}  // namespace stencilsim
