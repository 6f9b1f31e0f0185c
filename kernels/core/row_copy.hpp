// Copies rows between fields, however each of them is stored.
#pragma once

#include "kernels/core/grid.hpp"

namespace stencilsim {

/// A field's memory, from one of its stored rows on.
template <class Data>
struct RowsAt {
  Data* data;
  FieldShape shape;
  int row = 0;
};

/// Copies rows of every layer, after the device's earlier work. A cell that the target does not store is
/// skipped.
void copy_rows(Device& device, int value_bytes, Extent extent, const RowsAt<const void>& from,
               const RowsAt<void>& to);

/// Copies a stretch of the nodes' states.
void copy_states(Device& device, int value_bytes, const void* from, std::int64_t first_from, void* to,
                 std::int64_t first_to, std::int64_t count);

/// The kernel of copy_rows(), for fields that are not stored alike.
template <class Word>
struct CopyCells {
  const Word* from;
  Layout from_layout;
  int from_row;
  Word* to;
  Layout to_layout;
  int to_row;

  STENCILSIM_INLINE void operator()(int x, int y) const {
    const std::int64_t index = to_layout.index(x, to_row + y);
    if (to_layout.stores(index)) to[index] = from[from_layout.index(x, from_row + y)];
  }
};

}  // namespace stencilsim
