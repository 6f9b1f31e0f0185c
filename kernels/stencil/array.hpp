// The grids and arrays of the stencil library's public interface.
#pragma once

#include <concepts>
#include <functional>
#include <span>
#include <vector>

#include "kernels/core/field.hpp"
#include "kernels/stencil/extent3.hpp"

namespace stencilsim {

// A 3D grid is a 2D one with a layer for each plane. So ranks and streaming cut it along y, as they do any
// grid.
inline bool is_3d(const Grid& grid) { return grid.layers() > 0; }
/// The depth of a 2D grid is 1.
inline Extent3 extent3_of(const Grid& grid) {
  return {grid.extent().width, grid.extent().height, std::max(1, grid.layers())};
}
/// The distance between an array's planes on the device, in values.
inline std::int64_t plane_pitch_of(const Grid& grid) { return Grid::field_size(grid.stored_extent()); }

/// Makes a grid with room for this many arrays. If the device cannot hold them, they lie in the host's memory
/// and are streamed. With a team, each rank stores its own rows and `halo` more on either side. Throws
/// OutOfMemory if the arrays fit nowhere. The device must outlive the grid.
template <class Real>
Grid make_grid(Device& device, Extent extent, int arrays, int halo = 16);
template <class Real>
Grid make_grid(Device& device, Extent3 extent, int arrays, int halo = 16);

/// A field that covers its grid, and is zero at first. On the host, its values lie row after row and plane
/// after plane.
template <class Real>
class Array : public Field<Real> {
 public:
  /// The grid must outlive the array.
  explicit Array(const Grid& grid) : Field<Real>(grid, FieldSpec{.layered = is_3d(grid)}), owner_(&grid) {}
  explicit Array(const Grid&&) = delete;

  [[nodiscard]] const Grid& grid() const { return *owner_; }

  /// Sets each cell to value(x, y) or, on a 3D grid, to value(x, y, z). It is called on several host threads.
  template <class Function>
  void fill(const Function& value) {
    if constexpr (std::invocable<const Function&, int, int>) {
      require_2d();
      Field<Real>::fill(value);
    } else {
      fill_by_rows([&](int y, int z, std::span<Real> row) {
        for (int x = 0; x < std::ssize(row); ++x) row[x] = static_cast<Real>(value(x, y, z));
      });
    }
  }
  /// Fetches one cell, for all ranks. Waits for the device.
  [[nodiscard]] Real at(int x, int y) const;
  [[nodiscard]] Real at(int x, int y, int z) const;

  /// Sets the array from the values of the whole grid.
  void assign(std::span<const Real> values);
  /// The values of this rank's rows, which without a team are all rows. Waits for the device.
  [[nodiscard]] std::vector<Real> to_host() const;

 private:
  void require_2d() const;
  void fill_by_rows(const std::function<void(int y, int z, std::span<Real> row)>& fill_row);

  const Grid* owner_;
};

}  // namespace stencilsim
