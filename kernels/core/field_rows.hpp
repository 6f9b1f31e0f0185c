// Copies rows of a field to and from the host, in a form that does not depend on how the field is stored.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/field.hpp"
#include "kernels/core/row_copy.hpp"

namespace stencilsim {

/// On the host, rows are as long as the grid is wide, and hold the absent value where the field's feature is
/// absent. They are counted in the whole grid.
template <class Real>
class FieldRows {
 public:
  FieldRows(const Grid& grid, const Field<Real>& field, Features feature = 0)
      : grid_(grid), data_(field.data()), shape_(grid.shape({.feature = feature})) {}

  /// Fetches those of the rows that are the slab's own.
  [[nodiscard]] std::vector<Real> download(int layer, Rows rows) const {
    rows = rows & grid_.slab().own;
    const Buffer<Real> packed(grid_.device(), extent_of(rows).cells());
    copy_rows(grid_.device(), sizeof(Real), extent_of(rows),
              {data_ + layer * shape_.layer_size, shape_, rows.first - grid_.slab().stored().first},
              {packed.data(), packed_shape()});
    return packed.to_host();
  }

  /// Writes the rows wherever the slab stores them, halo included.
  void upload(int layer, int first_row, std::span<const Real> values) const {
    Buffer<Real> packed(grid_.device(), values.size());
    packed.upload(values);
    const auto count = static_cast<int>(values.size() / grid_.extent().width);
    for (const auto [rows, stored_row] : grid_.slab().copies_of({first_row, count})) {
      copy_rows(grid_.device(), sizeof(Real), extent_of(rows),
                {packed.data(), packed_shape(), rows.first - first_row},
                {data_ + layer * shape_.layer_size, shape_, stored_row});
    }
  }

 private:
  [[nodiscard]] Extent extent_of(Rows rows) const { return {grid_.extent().width, rows.count}; }
  [[nodiscard]] FieldShape packed_shape() const { return {{nullptr, grid_.extent().width}}; }

  const Grid& grid_;
  Real* data_;
  FieldShape shape_;
};

}  // namespace stencilsim
