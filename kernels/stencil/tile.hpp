// Temporal blocking, as the CPU and the GPU share it. A tile copies its cells and a rim into planes of fast
// memory: one for each input and, for several steps, a second one for the field. Each step uses up some of
// the rim, and the last writes to main memory.
#pragma once

#include <optional>

#include "kernels/stencil/round.hpp"

namespace stencilsim::detail {

/// The sizes that a device's tiles aim at. None of them changes a result.
struct TileLimits {
  /// The width of the region that the first step computes, in bytes.
  int row_bytes;
  int rows_for_one_step;
  int rows_for_several;
  int most_bytes;
  int most_steps;
};

/// A GPU loads a tile's rows in words. The rows start and end on sectors, so that no sector is requested
/// twice.
inline constexpr int word_bytes = 16;
inline constexpr int sector_bytes = 32;

struct TileShape {
  Extent owned;
  Margin rim;
  /// The number of values in each plane. That is more than are loaded, since a batch of cells may run past a
  /// row's end.
  int plane_size;
  int planes;

  [[nodiscard]] STENCILSIM_INLINE int pitch() const { return rim.west + owned.width + rim.east; }
  /// A cell's index within a plane.
  [[nodiscard]] STENCILSIM_INLINE int offset(int column, int row) const { return row * pitch() + column; }
  /// The tile shape for this many steps. Empty if none fits, or if most of the work would go into the rim.
  static std::optional<TileShape> fit(const TileLimits& limits, int value_bytes, Margin reach, int steps,
                                      int constants);
};

/// The most rows of a batch of cells.
inline constexpr int max_batch_rows = 4;

/// What a formula sees of a tile.
template <class Real>
struct TileCell {
  static constexpr int z = 0;

  int x;
  int y;
  const Real* field;
  const Real* constants;
  int pitch;
  int plane_size;

  STENCILSIM_INLINE const Real& operator()(int dx, int dy, int /*dz*/ = 0) const {
    return field[dy * pitch + dx];
  }
  [[nodiscard]] STENCILSIM_INLINE Real constant(int index, int dx = 0, int dy = 0, int /*dz*/ = 0) const {
    return constants[index * plane_size + dy * pitch + dx];
  }
  [[nodiscard]] STENCILSIM_INLINE TileCell east_by(int dx) const {
    return {x + dx, y, field + dx, constants + dx, pitch, plane_size};
  }
};

template <class Real>
class Tile {
 public:
  /// The number of a round's tiles along x and along y.
  static Extent count(const Round<Real>& round, const TileShape& shape) {
    return {ceil_div(round.domain.along_x.size, shape.owned.width),
            ceil_div(round.written.count, shape.owned.height)};
  }

  STENCILSIM_INLINE Tile(const Round<Real>& round, const TileShape& shape, int column, int row, Real* memory)
      : round_(round),
        shape_(shape),
        owned_(common_part({column * shape.owned.width, round.written.first + row * shape.owned.height,
                            shape.owned.width, shape.owned.height},
                           {0, round.written.first, round.domain.along_x.size, round.written.count})),
        memory_(memory) {}

  [[nodiscard]] STENCILSIM_INLINE Region loaded() const { return owned_.grown(shape_.rim); }
  /// Where an input is to be loaded.
  [[nodiscard]] STENCILSIM_INLINE Real* plane(int input) const { return memory_ + input * shape_.plane_size; }

  [[nodiscard]] STENCILSIM_INLINE bool is_last(int step) const { return step + 1 == round_.steps; }
  /// The cells that must be valid after a step.
  [[nodiscard]] STENCILSIM_INLINE Region needed(int step) const {
    return owned_.grown((round_.steps - 1 - step) * round_.domain.reach);
  }
  /// The needed cells that the formula is applied to.
  [[nodiscard]] STENCILSIM_INLINE Region computed(int step) const {
    return common_part(needed(step), round_.domain.updated);
  }
  /// Whether some needed cells are not computed, because they lie at or beyond a side, and must be filled by
  /// settle().
  [[nodiscard]] STENCILSIM_INLINE bool meets_a_side(int step) const {
    const Region all = needed(step);
    const Region part = computed(step);
    return (part.width != all.width || part.height != all.height) && (!is_last(step) || round_.carries_rim);
  }

  [[nodiscard]] STENCILSIM_INLINE TileCell<Real> cell(int step, int x, int y) const {
    return {wrapped(x, round_.domain.along_x.size),
            wrapped(y, round_.domain.along_y.size),
            before(step, x, y),
            plane(1) + offset(x, y),
            shape_.pitch(),
            shape_.plane_size};
  }
  [[nodiscard]] STENCILSIM_INLINE Real* before(int step, int x, int y) const {
    return plane(step % 2 == 0 ? 0 : shape_.planes - 1) + offset(x, y);
  }
  [[nodiscard]] STENCILSIM_INLINE Real* after(int step, int x, int y) const {
    return is_last(step) ? round_.output + round_.index(x, y) : before(step + 1, x, y);
  }

  /// Applies the boundary condition to a needed cell that is not computed. Call it after the step's computed
  /// cells are stored.
  STENCILSIM_INLINE void settle(int step, int x, int y) const {
    const Origin<Real> origin = round_.domain.origin_of(0, x, y);
    const bool has_changed = round_.domain.updated.contains(origin.x, origin.y);
    *after(step, x, y) =
        origin.is_fixed ? origin.value : *before(has_changed ? step + 1 : step, origin.x, origin.y);
  }

 private:
  [[nodiscard]] STENCILSIM_INLINE int offset(int x, int y) const {
    return shape_.offset(x - loaded().x, y - loaded().y);
  }

  const Round<Real>& round_;
  const TileShape& shape_;
  Region owned_;
  Real* memory_;
};

}  // namespace stencilsim::detail
