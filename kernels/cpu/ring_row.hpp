// How a row of a tile lies in the cache: each field, and each layer, at a fixed distance from the last.
#pragma once

#include <cstddef>
#include <vector>

namespace stencilsim::cpu {

inline constexpr int line_bytes = 64;
/// The most cells that a round may look beyond a tile.
inline constexpr int max_rim = 64;
/// The distance from one field to the next. It is nearly a quarter of a page beyond whole pages, so that
/// fields share no cache sets, and a load is not mistaken for a recent store to another field (4K aliasing).
inline constexpr int field_bytes = 2 * 4096 + 15 * line_bytes;

/// The most columns that a tile may own.
constexpr int widest_tile(int value_bytes) { return field_bytes / value_bytes - 2 * max_rim; }

template <class Real>
inline constexpr int field_stride = field_bytes / sizeof(Real);

/// Columns of a row, in whole cache lines, with cells that have one tag in the key of a Keyed pass.
struct KeyRun {
  int field;
  int tag;
  int begin;
  int end;
  /// Whether all the cells have it.
  bool is_pure;
};

struct RingRow {
  /// Reads beside a row find other rows, or padding. What comes of them stays in the rim.
  std::byte* values;
  std::byte* node_states;
  std::vector<KeyRun> key_runs = {};

  template <class Real>
  [[nodiscard]] Real* values_as() const {
    return reinterpret_cast<Real*>(values);
  }
  template <class Real>
  [[nodiscard]] Real* states_as() const {
    return reinterpret_cast<Real*>(node_states);
  }
  /// Lengthens a run of the same kind that reaches this one, or else lists it.
  void add(const KeyRun& run);
};

/// The ring's row for each row of a tile, by its unwrapped y.
struct RingRows {
  RingRow* const* of_tile_rows;
  int first_y;

  RingRow& operator[](int y) const { return *of_tile_rows[y - first_y]; }
};

}  // namespace stencilsim::cpu
