#pragma once

#include <algorithm>
#include <vector>

#include "kernels/core/field_band.hpp"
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
  [[nodiscard]] Features feature() const { return feature_; }
  [[nodiscard]] FieldView<Real> view() const {
    const Slab& slab = grid_->slab();
    return {data(), layout_, wrapped(-slab.stored().first, slab.period), slab.period};
  }

  /// Fetches one cell, for all ranks. It waits for the device.
  [[nodiscard]] Real at(int x, int y) const {
    Real value = 0;
    if (const Slab& slab = grid_->slab(); slab.own.contains(y))
      values_.download({&value, 1}, index_on_host(x, y - slab.stored().first));
    return grid_->team().combined(value, std::plus());
  }

  /// Sets each stored cell to value(x, y), which is called on several host threads.
  template <class Function>
  void fill(const Function& value) {
    fill_rows([&](int y) { return [&value, y](int x) { return value(x, y); }; });
  }

  /// Like fill(): each cell is row_at(y)(x).
  template <class Function>
  void fill_rows(const Function& row_at) {
    fill_together({this},
                  [&](int y, const auto& set) { set(0, 0, grid_->stored_extent().width, row_at(y)); });
  }

  /// Fills fields of one grid in one pass, which calls fill_row(y, set) on several host threads. Each
  /// set(i, first, end, value) gives value(x) to the cells of fields[i] from `first` to before `end`.
  template <class Function>
  static void fill_together(const std::vector<Field*>& fields, const Function& fill_row) {
    const Grid& grid = *fields.front()->grid_;
    const Extent extent = grid.stored_extent();
    std::vector<FieldBand<Real>> bands;
    bands.reserve(fields.size());
    for (const Field* field : fields) bands.emplace_back(grid, field->feature_);
    const int band_rows = round_up(ceil_div(band_cells, extent.width), block_side);
    for (int top = 0; top < extent.height; top += band_rows) {
      const int rows = std::min(band_rows, extent.height - top);
      for (FieldBand<Real>& band : bands) band.advance(rows);
      parallel_rows(grid.device().options().threads, rows, extent.width, [&](int row) {
        fill_row(grid.slab().grid_row(top + row), [&](std::size_t i, int first, int end, const auto& value) {
          bands[i].set(top + row, first, end, value);
        });
      });
      for (std::size_t i = 0; i < fields.size(); ++i) bands[i].upload_to(fields[i]->values_);
    }
  }

 private:
  /// Values go up in bands, so that the host never holds a second copy of a large field.
  static constexpr int band_cells = 1 << 19;

  [[nodiscard]] std::int64_t index_on_host(int x, int row) const {
    if (feature_ == 0) return layout_.in_rows(x, row);
    std::int32_t block = 0;
    grid_->device().download(&block, layout_.blocks + layout_.in_rows(x / block_side, row / block_side),
                             sizeof block);
    return Layout::in_block(block, x, row);
  }

  const Grid* grid_ = nullptr;
  Features feature_ = 0;
  Layout layout_;
  Buffer<Real> values_;
};

}  // namespace stencilsim
