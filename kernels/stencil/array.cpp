#include "kernels/stencil/array.hpp"

#include <stdexcept>
#include <string>

#include "kernels/core/field_rows.hpp"

namespace stencilsim {
namespace {

/// Kernels count the rows of all planes in an int.
constexpr int most_rows_in_all = 1 << 30;

/// Values travel in bands of about this many, so that neither side holds a second copy of a large array.
constexpr int values_per_band = 1 << 22;

void check_sides(std::initializer_list<int> sides) {
  if (std::min(sides) < 1 || std::max(sides) > longest_side)
    throw std::invalid_argument("a grid's sides have to be from 1 to " + std::to_string(longest_side));
}

template <class Real>
Grid layered_grid(Device& device, Extent extent, int layers, int arrays, int halo) {
  if (arrays < 1 || halo < 1)
    throw std::invalid_argument("a grid needs at least one array and a row of halo");
  const Slab slab = Slab::part_of(extent.height, device.team().rank(), device.team().size(), halo);
  const Extent stored{extent.width, slab.stored().count};
  const double bytes =
      static_cast<double>(Grid::field_size(stored)) * std::max(1, layers) * arrays * sizeof(Real);
  const Memory memory = device.place_fields("this grid", bytes);
  return {device, FeatureMap(stored), layers, {slab, memory}};
}

}  // namespace

template <class Real>
Grid make_grid(Device& device, Extent extent, int arrays, int halo) {
  check_sides({extent.width, extent.height});
  return layered_grid<Real>(device, extent, 0, arrays, halo);
}

template <class Real>
Grid make_grid(Device& device, Extent3 extent, int arrays, int halo) {
  check_sides({extent.width, extent.height, extent.depth});
  if (std::int64_t{extent.height} * extent.depth > most_rows_in_all) {
    throw std::invalid_argument("a grid's height times its depth can be at most " +
                                std::to_string(most_rows_in_all));
  }
  return layered_grid<Real>(device, {extent.width, extent.height}, extent.depth, arrays, halo);
}

template <class Real>
void Array<Real>::require_2d() const {
  if (is_3d(grid())) throw std::invalid_argument("the cells of a 3D grid are named by x, y and z");
}

template <class Real>
void Array<Real>::fill_by_rows(const std::function<void(int y, int z, std::span<Real> row)>& fill_row) {
  const Extent stored = grid().stored_extent();
  const std::int64_t pitch = grid().layout(0).pitch;
  const int rows = stored.height * extent3_of(grid()).depth;
  const int band = std::clamp(static_cast<int>(values_per_band / pitch), 1, rows);
  std::vector<Real> values(band * pitch);
  for (int first = 0; first < rows; first += band) {
    const int count = std::min(band, rows - first);
    parallel_rows(grid().device().options().threads, count, stored.width, [&](int row) {
      fill_row(grid().slab().grid_row((first + row) % stored.height), (first + row) / stored.height,
               std::span(values).subspan(row * pitch, stored.width));
    });
    grid().device().upload(this->data() + first * pitch, values.data(), count * pitch * sizeof(Real));
  }
}

template <class Real>
Real Array<Real>::at(int x, int y) const {
  require_2d();
  return at(x, y, 0);
}

template <class Real>
Real Array<Real>::at(int x, int y, int z) const {
  const Extent3 extent = extent3_of(grid());
  if (!Region{0, 0, extent.width, extent.height}.contains(x, y) || !Rows{0, extent.depth}.contains(z))
    throw std::invalid_argument("an array was asked for a cell outside its grid");
  Real value = 0;
  if (grid().slab().own.contains(y))
    grid().device().download(&value, this->view().row(y) + z * plane_pitch_of(grid()) + x, sizeof value);
  return grid().team().combined(value, std::plus());
}

template <class Real>
void Array<Real>::assign(std::span<const Real> values) {
  const Extent3 extent = extent3_of(grid());
  if (std::ssize(values) != extent.cells()) {
    throw std::invalid_argument("an array of " + std::to_string(extent.cells()) + " cells was given " +
                                std::to_string(values.size()) + " values");
  }
  fill_by_rows([&](int y, int z, std::span<Real> row) {
    std::copy_n(&values[(std::int64_t{z} * extent.height + y) * extent.width], extent.width, row.begin());
  });
}

template <class Real>
std::vector<Real> Array<Real>::to_host() const {
  const Extent3 extent = extent3_of(grid());
  const int band = std::max(1, values_per_band / extent.width);
  const Rows own = grid().slab().own;
  std::vector<Real> values;
  values.reserve(Extent3(extent.width, own.count, extent.depth).cells());
  for (int z = 0; z < extent.depth; ++z) {
    for (int first = own.first; first < own.end(); first += band) {
      const std::vector<Real> part = FieldRows<Real>(grid(), *this).download(z, {first, band});
      values.insert(values.end(), part.begin(), part.end());
    }
  }
  return values;
}

template Grid make_grid<float>(Device&, Extent, int, int);
template Grid make_grid<double>(Device&, Extent, int, int);
template Grid make_grid<float>(Device&, Extent3, int, int);
template Grid make_grid<double>(Device&, Extent3, int, int);
template class Array<float>;
template class Array<double>;

}  // namespace stencilsim
