// Copies rows of a field to and from the host, in a form that does not depend on how the field is stored.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "kernels/core/field.hpp"

namespace stencilsim {

/// On the host, rows are as long as the grid is wide, and 0 where the field's feature is absent. The first of
/// them must be a multiple of block_side.
template <class Real>
class FieldRows {
 public:
  FieldRows(const Grid& grid, const Field<Real>& field, Features feature = 0)
      : grid_(grid),
        data_(field.data()),
        feature_(feature),
        layer_size_(Grid::field_size(grid.features(), feature)) {
    const Extent blocks = grid.features().blocks();
    for (int row = 0; feature != 0 && row < blocks.height; ++row) {
      first_blocks_.push_back(first_blocks_.back());
      for (int column = 0; column < blocks.width; ++column) first_blocks_.back() += has(column, row) ? 1 : 0;
    }
  }

  void download(int layer, int first_row, std::span<Real> rows) const {
    const auto [start, size] = stretch(layer, first_row, rows.size());
    std::vector<Real> stored(size);
    if (size > 0) grid_.device().download(stored.data(), start, size * sizeof(Real));
    if (feature_ != 0) std::ranges::fill(rows, 0);
    for_runs(first_row, rows.size(), [&](std::size_t in_rows, std::size_t in_store, int length) {
      std::copy_n(&stored[in_store], length, &rows[in_rows]);
    });
  }

  void upload(int layer, int first_row, std::span<const Real> rows) const {
    const auto [start, size] = stretch(layer, first_row, rows.size());
    std::vector<Real> stored(size);
    for_runs(first_row, rows.size(), [&](std::size_t in_rows, std::size_t in_store, int length) {
      std::copy_n(&rows[in_rows], length, &stored[in_store]);
    });
    if (size > 0) grid_.device().upload(start, stored.data(), size * sizeof(Real));
  }

 private:
  [[nodiscard]] int width() const { return grid_.extent().width; }
  [[nodiscard]] bool has(int column, int row) const {
    return (grid_.features().of_block(column, row) & feature_) != 0;
  }

  /// The part of the device's memory that holds these rows.
  [[nodiscard]] std::pair<Real*, std::size_t> stretch(int layer, int first_row, std::size_t values) const {
    const auto offset_of = [&](int row) {
      return feature_ == 0 ? grid_.layout(0).in_rows(0, row)
                           : first_blocks_[ceil_div(row, block_side)] * block_cells;
    };
    const int end_row = first_row + static_cast<int>(values / width());
    return {data_ + layer * layer_size_ + offset_of(first_row), offset_of(end_row) - offset_of(first_row)};
  }

  /// Calls copy(place in the rows, place in the stretch, length) for each run of stored cells.
  template <class Copy>
  void for_runs(int first_row, std::size_t values, const Copy& copy) const {
    const std::size_t rows = values / width();
    if (feature_ == 0) {
      for (std::size_t row = 0; row < rows; ++row) copy(row * width(), row * grid_.layout(0).pitch, width());
      return;
    }
    std::size_t block = 0;
    for (std::size_t y = 0; y < rows; y += block_side) {
      for (int x = 0; x < width(); x += block_side) {
        if (!has(x / block_side, (first_row + static_cast<int>(y)) / block_side)) continue;
        for (std::size_t j = 0; j < block_side && y + j < rows; ++j)
          copy((y + j) * width() + x, block * block_cells + j * block_side,
               std::min(block_side, width() - x));
        ++block;
      }
    }
  }

  const Grid& grid_;
  Real* data_;
  Features feature_;
  std::int64_t layer_size_;
  /// For each row of blocks, and one more.
  std::vector<std::int64_t> first_blocks_{1};
};

}  // namespace stencilsim
