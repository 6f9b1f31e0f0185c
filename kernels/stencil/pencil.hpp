// Blocking of 3D grids, as the CPU and the GPU share it. A pencil is a tile's cells in consecutive planes. It
// is marched through from below, while a ring in fast memory holds each input's planes within the reach.
#pragma once

#include "kernels/stencil/tile.hpp"

namespace stencilsim::detail {

/// The sizes that a device's pencils aim at. None of them changes a result.
struct PencilLimits {
  int row_bytes;
  /// A pencil with fewer rows would be slower than a plain step.
  int least_rows;
  int most_rows;
  int most_bytes;
  /// How many planes may be on their way into a ring while one is computed.
  int least_ahead = 0;
  int most_ahead = 0;
  /// The room that each of PencilShape::pieces() takes beside a ring.
  int bytes_per_piece = 0;
};

struct PencilShape {
  Extent owned;
  Margin rim;
  /// The slots that a ring has beyond those within the reach.
  int ahead;
  /// The most planes that one pencil writes.
  int length = 0;

  [[nodiscard]] STENCILSIM_INLINE int pitch() const { return rim.west + owned.width + rim.east; }
  [[nodiscard]] STENCILSIM_INLINE int rows() const { return rim.south + owned.height + rim.north; }
  [[nodiscard]] STENCILSIM_INLINE int plane_size() const { return rows() * pitch(); }
  [[nodiscard]] STENCILSIM_INLINE int slots() const { return rim.below + 1 + rim.above + ahead; }
  [[nodiscard]] STENCILSIM_INLINE int ring_size() const { return slots() * plane_size(); }
  /// The most pieces in which a plane is loaded. A row's whole words are one, and each other cell is one.
  [[nodiscard]] STENCILSIM_INLINE int pieces() const { return rows() * pieces_per_row(); }
  [[nodiscard]] STENCILSIM_INLINE int pieces_per_row() const {
    return rim.west + static_cast<int>(word_bytes / sizeof(float)) + rim.east;
  }
  /// The number of pencils along each axis.
  [[nodiscard]] STENCILSIM_INLINE Extent3 count_in(Extent3 cells) const {
    return {ceil_div(cells.width, owned.width), ceil_div(cells.height, owned.height),
            ceil_div(cells.depth, length)};
  }

  /// The shape with the most rows whose rings fit, if there is one.
  static std::optional<PencilShape> fit(const PencilLimits& limits, int value_bytes, Margin reach,
                                        int inputs);
  /// Sets the length with which workers that each take one pencil at a time are done with these cells
  /// soonest.
  void share_out(Extent3 cells, int workers);
};

/// What a formula sees of a pencil.
template <class Real>
struct PencilCell {
  int x;
  int y;
  int z;
  /// The cell's place in the first slot of the field's ring. The constants' rings follow that one.
  const Real* field;
  /// The start of the cell's plane in a ring, not wrapped: no plane within the reach starts before 0.
  int own_plane;
  int pitch;
  int plane_size;
  int ring_size;

  STENCILSIM_INLINE const Real& operator()(int dx, int dy, int dz = 0) const {
    return field[offset(dx, dy, dz)];
  }
  [[nodiscard]] STENCILSIM_INLINE Real constant(int index, int dx = 0, int dy = 0, int dz = 0) const {
    return field[(1 + index) * ring_size + offset(dx, dy, dz)];
  }
  [[nodiscard]] STENCILSIM_INLINE PencilCell east_by(int dx) const {
    return {x + dx, y, z, field + dx, own_plane, pitch, plane_size, ring_size};
  }

 private:
  [[nodiscard]] STENCILSIM_INLINE int offset(int dx, int dy, int dz) const {
    const int plane = own_plane + dz * plane_size;
    return (plane < ring_size ? plane : plane - ring_size) + dy * pitch + dx;
  }
};

template <class Real>
class Pencil {
 public:
  STENCILSIM_INLINE Pencil(const Round<Real>& round, const PencilShape& shape, int number, Real* memory)
      : round_(round), shape_(shape), memory_(memory) {
    const Extent3 cells = round.written_cells();
    const Extent3 count = shape.count_in(cells);
    const int x = number % count.width * shape.owned.width;
    const int y = number / count.width % count.height * shape.owned.height;
    const int z = number / count.width / count.height * shape.length;
    owned_ = {x, round.written.first + y, std::min(shape.owned.width, cells.width - x),
              std::min(shape.owned.height, cells.height - y)};
    planes_ = {z, std::min(shape.length, cells.depth - z)};
  }

  /// The cells that the pencil writes in each of its planes.
  [[nodiscard]] STENCILSIM_INLINE Region owned() const { return owned_; }
  [[nodiscard]] STENCILSIM_INLINE Rows planes() const { return planes_; }
  [[nodiscard]] STENCILSIM_INLINE Region loaded() const { return owned_.grown(round_.domain.reach); }
  [[nodiscard]] STENCILSIM_INLINE Rows loaded_planes() const {
    return {planes_.first - shape_.rim.below, shape_.rim.below + planes_.count + shape_.rim.above};
  }
  /// The owned cells of a plane that the formula is applied to.
  [[nodiscard]] STENCILSIM_INLINE Region computed(int z) const {
    return round_.domain.updated_planes.contains(z) ? common_part(owned_, round_.domain.updated) : Region{};
  }
  /// Whether a plane has cells at untouched sides that must be copied by carry().
  [[nodiscard]] STENCILSIM_INLINE bool has_cells_to_carry(int z) const {
    const Region part = computed(z);
    return round_.carries_rim && (part.width != owned_.width || part.height != owned_.height);
  }

  /// Where an input's cell is to be loaded.
  [[nodiscard]] STENCILSIM_INLINE Real* place(int input, int x, int y, int z) const {
    return memory_ + (input * shape_.ring_size() + start_of(z) + offset(x, y));
  }
  [[nodiscard]] STENCILSIM_INLINE PencilCell<Real> cell(int x, int y, int z) const {
    return {x,
            wrapped(y, round_.domain.along_y.size),
            z,
            memory_ + offset(x, y),
            start_of(z - shape_.rim.below) + shape_.rim.below * shape_.plane_size(),
            shape_.pitch(),
            shape_.plane_size(),
            shape_.ring_size()};
  }
  [[nodiscard]] STENCILSIM_INLINE Real* result(int x, int y, int z) const {
    return round_.output + round_.index(x, y, z);
  }
  STENCILSIM_INLINE void carry(int x, int y, int z) const { *result(x, y, z) = *place(0, x, y, z); }

 private:
  [[nodiscard]] STENCILSIM_INLINE int start_of(int z) const {
    const unsigned turn = z - loaded_planes().first;
    return static_cast<int>(turn % shape_.slots()) * shape_.plane_size();
  }
  [[nodiscard]] STENCILSIM_INLINE int offset(int x, int y) const {
    return (y - owned_.y + shape_.rim.south) * shape_.pitch() + x - owned_.x + shape_.rim.west;
  }

  const Round<Real>& round_;
  const PencilShape& shape_;
  Real* memory_;
  Region owned_;
  Rows planes_;
};

}  // namespace stencilsim::detail
