#pragma once

#include <algorithm>
#include <vector>

#include "kernels/core/grid.hpp"

namespace stencilsim {

/// A band of a field's stored rows on the host, laid out as the field is, so that one copy uploads it. It
/// moves through the field from the first row to the last.
template <class Real>
class FieldBand {
 public:
  FieldBand(const Grid& grid, Features feature)
      : features_(grid.features()),
        feature_(feature),
        pitch_(grid.layout(feature).pitch),
        offset_(feature == 0 ? 0 : block_cells) {}

  /// Moves on to the next rows, and clears them. Only the last band may end within a row of blocks.
  void advance(int rows) {
    rows_ = {rows_.end(), rows};
    offset_ += values_.size();
    values_.assign(feature_ == 0 ? std::int64_t{pitch_} * rows : place_blocks(), 0);
  }

  /// Sets the cells of a stored row from `first` to before `end` to value(x), wherever the field stores them.
  /// Threads may set different rows.
  template <class Function>
  void set(int row, int first, int end, const Function& value) {
    if (values_.empty()) return;
    row -= rows_.first;
    if (feature_ == 0) {
      Real* const cells = &values_[std::int64_t{pitch_} * row];
      for (int x = first; x < end; ++x) cells[x] = static_cast<Real>(value(x));
      return;
    }
    for (int column = first / block_side; column * block_side < end; ++column) {
      const std::int64_t start = block_starts_[row / block_side * pitch_ + column];
      if (start == absent) continue;
      Real* const cells = &values_[start + std::int64_t{block_side} * (row % block_side)];
      const int left = column * block_side;
      for (int x = std::max(first, left); x < std::min(end, left + block_side); ++x)
        cells[x - left] = static_cast<Real>(value(x));
    }
  }

  void upload_to(Buffer<Real>& field) const { field.upload(values_, offset_); }

 private:
  static constexpr std::int64_t absent = -1;

  /// Returns the number of values in the band's blocks.
  std::int64_t place_blocks() {
    std::int64_t size = 0;
    block_starts_.clear();
    for (int y = rows_.first; y < rows_.end(); y += block_side) {
      for (int column = 0; column < pitch_; ++column) {
        const bool is_stored = (features_.of_block(column, y / block_side) & feature_) != 0;
        block_starts_.push_back(is_stored ? size : absent);
        if (is_stored) size += block_cells;
      }
    }
    return size;
  }

  const FeatureMap& features_;
  Features feature_;
  int pitch_;
  Rows rows_{0, 0};
  /// Where the band begins in the field.
  std::size_t offset_;
  /// Where each block of the band begins in `values_`, row by row.
  std::vector<std::int64_t> block_starts_;
  std::vector<Real> values_;
};

}  // namespace stencilsim
