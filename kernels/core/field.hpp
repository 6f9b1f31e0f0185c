#pragma once

#include <algorithm>
#include <vector>

#include "kernels/core/grid.hpp"
#include "kernels/core/parallel.hpp"

namespace stencilsim {

/// One number per cell of a grid, on the grid's device.
template <class Real>
class Field {
 public:
  Field() = default;
  /// Zero everywhere or, with a feature, stored only where that is and `absent` elsewhere.
  explicit Field(const Grid& grid, Features feature = 0, Real absent = 0)
      : Field(grid, FieldSpec{.feature = feature, .absent = absent}) {}
  /// One of a rule's fields. Layers lie one after the other, and are 0 where absent.
  Field(const Grid& grid, FieldSpec spec)
      : grid_(&grid),
        feature_(spec.feature),
        layout_(grid.shape(spec).layout),
        values_(grid.device(), grid.shape(spec).size(), grid.memory()) {
    if (spec.absent != 0) values_.upload(std::vector(block_cells, static_cast<Real>(spec.absent)));
  }

  [[nodiscard]] Real* data() const { return values_.data(); }
  [[nodiscard]] FieldView<Real> view() const {
    const Slab& slab = grid_->slab();
    return {data(), layout_, wrapped(-slab.stored().first, slab.period), slab.period};
  }

  /// Fetches one cell of a field that covers the grid, for all ranks. It waits for the device.
  [[nodiscard]] Real at(int x, int y) const {
    Real value = 0;
    if (const Slab& slab = grid_->slab(); slab.own.contains(y))
      values_.download({&value, 1}, layout_.in_rows(x, y - slab.stored().first));
    return grid_->team().combined(value, std::plus());
  }

  /// Sets each stored cell to value(x, y), which is called on several host threads.
  template <class Function>
  void fill(const Function& value) {
    if (feature_ == 0) {
      fill_rows([&](int y) { return [&value, y](int x) { return value(x, y); }; });
    } else {
      fill_blocks(value);
    }
  }

  /// Like fill(), for a field that covers the grid: each cell is row_at(y)(x).
  template <class Function>
  void fill_rows(const Function& row_at) {
    const Extent extent = grid_->stored_extent();
    const int portion_rows = std::max(1, portion_cells / layout_.pitch);
    std::vector<Real> portion;
    for (int first = 0; first < extent.height; first += portion_rows) {
      const int rows = std::min(portion_rows, extent.height - first);
      portion.resize(layout_.in_rows(0, rows));
      parallel_rows(grid_->device().options().threads, rows, extent.width, [&](int row) {
        const auto value = row_at(grid_->slab().grid_row(first + row));
        for (int x = 0; x < extent.width; ++x) portion[layout_.in_rows(x, row)] = static_cast<Real>(value(x));
      });
      values_.upload(portion, layout_.in_rows(0, first));
    }
  }

 private:
  /// Values go up in portions, so that the host never holds a second copy of a large field.
  static constexpr int portion_cells = 1 << 22;

  template <class Function>
  void fill_blocks(const Function& value) {
    const FeatureMap& map = grid_->features();
    std::vector<Region> blocks;
    std::vector<Real> portion;
    std::size_t filled = block_cells;
    for (int row = 0; row < map.blocks().height; ++row) {
      blocks.clear();
      for (int column = 0; column < map.blocks().width; ++column) {
        if ((map.of_block(column, row) & feature_) == 0) continue;
        const int x = column * block_side;
        const int y = row * block_side;
        blocks.push_back({x, y, std::min(block_side, map.extent().width - x),
                          std::min(block_side, map.extent().height - y)});
      }
      portion.assign(blocks.size() * block_cells, 0);
      parallel_rows(grid_->device().options().threads, static_cast<int>(blocks.size()), block_cells,
                    [&](int b) {
                      Real* block = &portion[std::size_t{block_cells} * b];
                      for (int j = 0; j < blocks[b].height; ++j) {
                        const int y = grid_->slab().grid_row(blocks[b].y + j);
                        for (int i = 0; i < blocks[b].width; ++i)
                          block[j * block_side + i] = static_cast<Real>(value(blocks[b].x + i, y));
                      }
                    });
      values_.upload(portion, filled);
      filled += portion.size();
    }
  }

  const Grid* grid_ = nullptr;
  Features feature_ = 0;
  Layout layout_;
  Buffer<Real> values_;
};

}  // namespace stencilsim
