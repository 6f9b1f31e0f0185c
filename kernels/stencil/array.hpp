// The grids and arrays of the stencil library's public interface.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/field.hpp"

namespace stencilsim {

/// Makes a grid with room for this many arrays. If the device cannot hold them, they lie in the host's memory
/// and are streamed. With a team, each rank stores its own rows and `halo` more on either side. Throws
/// OutOfMemory if the arrays fit nowhere. The device must outlive the grid.
template <class Real>
Grid make_grid(Device& device, Extent extent, int arrays, int halo = 16);

/// A field that covers its grid, and is zero at first. On the host, its values lie row after row.
template <class Real>
class Array : public Field<Real> {
 public:
  /// The grid must outlive the array.
  explicit Array(const Grid& grid) : Field<Real>(grid), owner_(&grid) {}
  explicit Array(const Grid&&) = delete;

  [[nodiscard]] const Grid& grid() const { return *owner_; }

  /// Sets the array from the values of the whole grid, row after row.
  void assign(std::span<const Real> values);
  /// The values of this rank's rows, which without a team are all rows. Waits for the device.
  [[nodiscard]] std::vector<Real> to_host() const;

 private:
  const Grid* owner_;
};

}  // namespace stencilsim
