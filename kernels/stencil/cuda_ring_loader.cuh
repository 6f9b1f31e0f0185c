// How a block's warps bring a pencil's planes into shared memory.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "kernels/stencil/cuda_layout.hpp"

namespace stencilsim::detail {

/// A plane comes in pieces: the whole words of a row's owned columns are one, and each other cell is one,
/// since it may lie beyond a side. A piece has the same origin in every plane, so the sides are worked out
/// once, into a table for each input.
template <class Real>
class RingLoader {
 public:
  /// `thread` counts among the stencil_threads that load.
  __device__ RingLoader(const Round<Real>& round, const PencilShape& shape, const Pencil<Real>& pencil,
                        int thread, int* tables)
      : round_(round), shape_(shape), pencil_(pencil), thread_(thread), tables_(tables) {}

  /// Fills an input's table. Cells beyond a fixed side of the plane get their value in every slot, and keep
  /// it.
  __device__ __forceinline__ void prepare(int input) const {
    const Region loaded = pencil_.loaded();
    Real* const corner = pencil_.place(input, loaded.x, loaded.y, pencil_.loaded_planes().first);
    for_pieces(input, [&]<int Count>(int& entry, int column, int row, int shift) {
      const Origin<Real> origin = round_.domain.origin_of(input, loaded.x + column, loaded.y + row);
      if (shift == 0) entry = origin.is_fixed ? no_origin : static_cast<int>(round_.index_of(origin));
      if (!origin.is_fixed) return;
#pragma unroll 1
      for (int slot = 0; slot < shape_.slots(); ++slot)
        fill<Count>(corner + (slot * shape_.plane_size() + row * shape_.pitch() + column + shift),
                    origin.value);
    });
    __syncwarp();
  }

  /// Starts to load a plane. The asynchronous copies bypass the registers, so all are in flight at once.
  __device__ __forceinline__ void fetch(int input, int z) const {
    const Axis<Real>& axis = round_.domain.along_z;
    const int origin = axis.folded(z, input == 0);
    const bool is_fixed = axis.is_beyond(origin);
    const Real* const plane = round_.inputs[input] + wrapped(origin, axis.size) * round_.plane_pitch;
    Real* const corner = pencil_.place(input, pencil_.loaded().x, pencil_.loaded().y, z);
    for_pieces(input, [&]<int Count>(int entry, int column, int row, int shift) {
      if (entry == no_origin) return;
      Real* const to = corner + (row * shape_.pitch() + column + shift);
      if (is_fixed) {
        fill<Count>(to, axis.value_beyond(origin));
      } else {
        __pipeline_memcpy_async(to, plane + (entry + shift), Count * sizeof(Real));
      }
    });
  }

 private:
  static constexpr int word = word_bytes / sizeof(Real);
  /// Any other entry of a table is the index of a piece's origin within its plane.
  static constexpr int no_origin = -1;

  template <int Count>
  static __device__ __forceinline__ void fill(Real* to, Real value) {
    for (int i = 0; i < Count; ++i) to[i] = value;
  }

  /// Calls visit<Count>(entry, column, row, shift) for each piece of which this thread loads `Count` cells,
  /// from `shift` cells into it on. Columns and rows count from the corner of the loaded cells.
  template <class Visit>
  __device__ __forceinline__ void for_pieces(int input, const Visit& visit) const {
    int* const table = tables_ + input * shape_.pieces();
    const Region loaded = pencil_.loaded();
    const int west = pencil_.owned().x - loaded.x;
    const int in_words = pencil_.owned().width / word * word;
    if (const int shift = thread_ % cuda::warp_lanes * word; shift < in_words) {
#pragma unroll 1
      for (int row = thread_ / cuda::warp_lanes; row < loaded.height; row += stencil_warps)
        visit.template operator()<word>(table[row], west, row, shift);
    }
    const unsigned others = loaded.width - in_words;
#pragma unroll 1
    for (unsigned i = thread_; i < others * loaded.height; i += stencil_threads) {
      const int other = i % others;
      visit.template operator()<1>(table[loaded.height + i], other < west ? other : other + in_words,
                                   i / others, 0);
    }
  }

  const Round<Real>& round_;
  const PencilShape& shape_;
  const Pencil<Real>& pencil_;
  int thread_;
  int* tables_;
};

}  // namespace stencilsim::detail
