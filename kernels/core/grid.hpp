// How a periodic grid's fields lie in a device's memory.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/core/buffer.hpp"
#include "kernels/core/feature_map.hpp"

namespace stencilsim {

/// Finds a cell in a field: in pitched rows, or in the blocks of a feature.
struct Layout {
  /// The stored block for each block of the grid. Block 0 holds the absent value, and is never written.
  const std::int32_t* blocks = nullptr;
  /// Of the rows, or of `blocks`.
  int pitch = 0;

  [[nodiscard]] STENCILSIM_INLINE std::int64_t in_rows(int x, int y) const {
    return std::int64_t{y} * pitch + x;
  }
  [[nodiscard]] STENCILSIM_INLINE std::int64_t in_blocks(unsigned x, unsigned y) const {
    const std::int64_t block = blocks[std::int64_t{y / block_side} * pitch + x / block_side];
    return block * block_cells + (y % block_side * block_side + x % block_side);
  }
  [[nodiscard]] STENCILSIM_INLINE std::int64_t index(int x, int y) const {
    return blocks == nullptr ? in_rows(x, y) : in_blocks(x, y);
  }
};

class Grid {
 public:
  /// `layers` is that of a rule's layered fields.
  Grid(Device& device, FeatureMap features, int layers = 0);
  Grid(const Grid&) = delete;
  Grid& operator=(const Grid&) = delete;
  ~Grid() = default;

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] Extent extent() const { return features_.extent(); }
  [[nodiscard]] const FeatureMap& features() const { return features_; }
  [[nodiscard]] int layers() const { return layers_; }

  /// For the fields of one feature, or with 0 for those that cover the grid.
  [[nodiscard]] Layout layout(Features feature) const;

  /// The values that a field stores.
  static std::int64_t field_size(Extent extent);
  static std::int64_t field_size(const FeatureMap& features, Features feature);

 private:
  Device& device_;
  FeatureMap features_;
  int layers_;
  /// Made on first use: most grids need few of them.
  mutable std::array<Buffer<std::int32_t>, max_features> block_tables_;
};

}  // namespace stencilsim
