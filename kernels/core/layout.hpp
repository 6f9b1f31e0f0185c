// How a kernel finds a cell in a field.
#pragma once

#include <cstdint>
#include <limits>

#include "kernels/core/portable.hpp"

namespace stencilsim {

/// Features are placed, and their fields stored, in square blocks of this side.
inline constexpr int block_side = 16;
inline constexpr int block_cells = block_side * block_side;

/// Finds a cell in a field: in pitched rows, or in the blocks of a feature.
struct Layout {
  /// The stored block for each block of the grid. Block 0 holds the absent value, and is never written.
  const std::int32_t* blocks = nullptr;
  /// The length of a row of values, or of `blocks`.
  int pitch = 0;

  [[nodiscard]] STENCILSIM_INLINE std::int64_t in_rows(int x, int y) const {
    return std::int64_t{y} * pitch + x;
  }
  [[nodiscard]] STENCILSIM_INLINE int block_at(unsigned x, unsigned y) const {
    return unchanging(blocks[y / block_side * pitch + x / block_side]);
  }
  [[nodiscard]] STENCILSIM_INLINE static std::int64_t in_block(std::int64_t block, unsigned x, unsigned y) {
    return block * block_cells + (y % block_side * block_side + x % block_side);
  }
  [[nodiscard]] STENCILSIM_INLINE std::int64_t in_blocks(unsigned x, unsigned y) const {
    return in_block(block_at(x, y), x, y);
  }
  [[nodiscard]] STENCILSIM_INLINE std::int64_t index(int x, int y) const {
    return blocks == nullptr ? in_rows(x, y) : in_blocks(x, y);
  }
  /// Whether the cell at this index may be written.
  [[nodiscard]] STENCILSIM_INLINE bool stores(std::int64_t index) const {
    return blocks == nullptr || index >= block_cells;
  }
};

/// Reads a field inside a kernel, by the rows of the whole grid. A rank holds its own rows and its halo's.
template <class Real>
struct FieldView {
  const Real* data = nullptr;
  Layout layout;
  /// The stored row that holds row 0, or would in a halo that went all the way round.
  int row_zero = 0;
  int period = std::numeric_limits<int>::max();

  STENCILSIM_INLINE Real operator()(int x, int y) const { return data[index(x, y)]; }
  [[nodiscard]] STENCILSIM_INLINE std::int64_t index(int x, int y) const {
    return layout.index(x, stored_row(y));
  }
  [[nodiscard]] STENCILSIM_INLINE bool stores(int x, int y) const { return layout.stores(index(x, y)); }
  /// Only for a field that covers the grid. A loop over a row then has no branch.
  [[nodiscard]] STENCILSIM_INLINE const Real* row(int y) const {
    return data + layout.in_rows(0, stored_row(y));
  }
  /// These two are only for a feature's field, and have no branch either.
  [[nodiscard]] STENCILSIM_INLINE Real in_blocks(int x, int y) const {
    return data[layout.in_blocks(x, stored_row(y))];
  }
  [[nodiscard]] STENCILSIM_INLINE bool has_feature(int x, int y) const {
    return layout.block_at(x, stored_row(y)) != 0;
  }
  [[nodiscard]] STENCILSIM_INLINE int stored_row(int y) const {
    return y + row_zero < period ? y + row_zero : y + row_zero - period;
  }
};

}  // namespace stencilsim
