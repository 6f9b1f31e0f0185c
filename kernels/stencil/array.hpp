// The grids and fields of the library's users.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/field.hpp"

namespace stencilsim {

/// A grid with room for this many arrays. If the device cannot hold them, they lie in the host's memory and
/// are streamed. If it has a team, each rank stores some rows, and `halo` more on either side.
/// Throws OutOfMemory if they fit nowhere. The device has to outlive it.
template <class Real>
Grid make_grid(Device& device, Extent extent, int arrays, int halo = 16);

/// A field that covers its grid, and is zero at first. On the host, its values lie row after row.
template <class Real>
class Array : public Field<Real> {
 public:
  /// The grid has to outlive it.
  explicit Array(const Grid& grid) : Field<Real>(grid), owner_(&grid) {}
  explicit Array(const Grid&&) = delete;

  [[nodiscard]] const Grid& grid() const { return *owner_; }

  /// Those of the whole grid.
  void assign(std::span<const Real> values);
  /// Those of this rank's rows, so all of them if there is no team. It waits for the device.
  [[nodiscard]] std::vector<Real> to_host() const;

 private:
  const Grid* owner_;
};

}  // namespace stencilsim
