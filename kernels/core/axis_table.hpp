#pragma once

#include <vector>

#include "kernels/core/buffer.hpp"
#include "kernels/core/portable.hpp"

namespace stencilsim {

/// No tile sticks out of the grid further than this, also in a slab's halo.
inline constexpr int max_overhang = 1024;

/// A value for each column, or each row. It repeats beyond both ends, so that a rule can index it with a
/// cell's unwrapped coordinate.
template <class T>
class AxisTable {
 public:
  template <class Function>
  AxisTable(Device& device, int length, const Function& value) {
    std::vector<T> values;
    values.reserve(length + 2 * max_overhang);
    for (int i = -max_overhang; i < length + max_overhang; ++i) {
      values.push_back(static_cast<T>(value(wrapped(i, length))));
    }
    values_ = Buffer(device, values);
  }

  /// The entry for coordinate 0.
  [[nodiscard]] const T* origin() const { return values_.data() + max_overhang; }

 private:
  Buffer<T> values_;
};

}  // namespace stencilsim
