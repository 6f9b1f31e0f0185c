// A march on a GPU. A block takes a column, and holds the last planes of each sheet in its registers. Cells
// of other lanes come by shuffles, and those of other warps through shared memory. gpu_code.cpp writes the
// `Body`.
#pragma once

#include "kernels/cuda/intrinsics.cuh"
#include "kernels/march/gpu_launch.hpp"

namespace stencilsim::march {

template <class Real, int Columns>
struct alignas(sizeof(Real) * Columns) Pack {
  Real cells[Columns];
};

/// A thread's cells of a sheet, by the turns since they were made.
template <class Row, int Rows, int Oldest>
struct Planes {
  Row aged[Oldest + 1][Rows];

  __device__ __forceinline__ void grow_older() {
    STENCILSIM_UNROLL
    for (int age = Oldest; age > 0; --age) {
      STENCILSIM_UNROLL
      for (int r = 0; r < Rows; ++r) aged[age][r] = aged[age - 1][r];
    }
  }
};

/// A loaded sheet: the number of its array, its lag, the number of its layout, and its ring of planes in
/// shared memory.
template <int Array, int Lag, int Where, int FirstPlane, int PlaneCount>
struct Load {
  static constexpr int array = Array;
  static constexpr int lag = Lag;
  static constexpr int where = Where;
  static constexpr int first_plane = FirstPlane;
  static constexpr int planes = PlaneCount;
};

template <class Body>
class Marcher {
  using Real = typename Body::Real;
  using Row = typename Body::Row;
  static constexpr int columns = Body::shape.columns;
  static constexpr int rows = Body::shape.rows;
  static constexpr int threads = Body::shape.threads();
  static constexpr int piece = Body::shape.piece;
  static constexpr int ahead = Body::shape.ahead;
  static constexpr int rim = Body::shape.rim;
  static constexpr int rim_x = Body::shape.rim_x();
  static constexpr int lag = Body::shape.lag;
  static constexpr int sides = Body::shape.sides();
  static constexpr int edges = Body::shape.edges;

  static constexpr unsigned exponent = sizeof(Real) == 4 ? 0x7F800000 : 0x7FF00000;
  using Piece = Pack<Real, piece>;
  using Plane = Row[rows];
  using Arguments = typename Body::Arguments;

 public:
  __device__ __forceinline__ Marcher(const MarchRound& round, Column column, Row* staged, Row* shown)
      : round_(round), column_(column), staged_(staged + threadIdx.x), shown_(shown + threadIdx.x) {
    const int across = static_cast<int>(threadIdx.x % 32) * columns - rim_x;
    const int along = static_cast<int>(threadIdx.x / 32) * rows - rim;
    unsigned own_pieces = 0;
    is_needed_ = across < column.width + rim && along < column.height + rim;
    STENCILSIM_UNROLL
    for (int k = 0; k < columns; k += piece) {
      x_[k / piece] = wrapped(column.x + across + k, round.width);
      own_pieces |= (across + k >= 0 && across + k < column.width ? 1U : 0U) << k;
    }
    STENCILSIM_UNROLL
    for (int r = 0; r < rows; ++r) {
      y_[r] = wrapped(column.y + along + r, round.plane_rows);
      own_ |= (along + r >= 0 && along + r < column.height ? own_pieces : 0U) << r * columns;
    }
    own_ = cuda::afresh(own_);
    STENCILSIM_UNROLL
    for (int i = 0; i <= ahead + lag; ++i)
      plane_starts_[i] =
          wrapped(column.z + turn_ + ahead - i, round.rows / round.plane_rows) * round.plane_rows;
  }

  __device__ __forceinline__ void run(const Arguments& arguments) {
    Body body{};
    for (; turn_ < -rim; next_turn()) {
      STENCILSIM_UNROLL
      for (int r = 0; r < rows; ++r) fetch_row(arguments, r);
    }
    STENCILSIM_FEW_REGISTERS
    while (turn_ < column_.depth + lag) take_turn(body, arguments);
    cuda::await_copies();
    if (exponents_ == exponent) report_fault(arguments.out[0]);
  }

  // What the body calls. `r` counts the thread's rows, and `k` its columns.

  /// Starts the copy of a row of the plane that a sheet needs `ahead` turns from now.
  template <class L>
  __device__ __forceinline__ void fetch(const Arguments& arguments, int r) {
    auto* const to = reinterpret_cast<Piece*>(staged<L, -ahead>(r));
    STENCILSIM_UNROLL
    for (int p = 0; p < columns / piece; ++p) {
      // The cells away from walls all read one block, which the first-level cache had better keep.
      if (is_needed_)
        cuda::copy_later<sizeof(Piece), L::where == 1>(
            to + p, address<L::where>(arguments.in[L::array], plane_starts_[L::lag], r, p));
    }
  }

  template <class L, int Age>
  __device__ __forceinline__ Row take(const Arguments& arguments, int r) const {
    if constexpr (ahead > 0) {
      return *staged<L, Age>(r);
    } else {
      Row row;
      STENCILSIM_UNROLL
      for (int p = 0; p < columns / piece; ++p) {
        const Real* const from = address<L::where>(arguments.in[L::array], plane_starts_[L::lag + Age], r, p);
        reinterpret_cast<Piece*>(&row)[p] = *reinterpret_cast<const Piece*>(from);
      }
      return row;
    }
  }

  template <int Edge>
  __device__ __forceinline__ void show(const Plane& plane) {
    *shown(Edge, 0) = plane[0];
    if constexpr (sides > 1) *shown(Edge, 1) = plane[rows - 1];
  }

  template <int Edge, int Dy>
  __device__ __forceinline__ Row along_y(const Plane& plane, int r) const {
    if (r + Dy >= 0 && r + Dy < rows) return plane[(r + Dy + rows) % rows];
    // The outermost warps read their own rows, for cells of the rim.
    const bool has_neighbour = Dy < 0 ? threadIdx.x >= 32 : threadIdx.x < threads - 32;
    return shown(Edge, Dy < 0 ? sides - 1 : 0)[has_neighbour ? 32 * Dy : 0];
  }

  template <int Dx>
  __device__ __forceinline__ Row along_x(const Plane& plane, int r) const {
    Row row;
    STENCILSIM_UNROLL
    for (int k = 0; k < columns; ++k) row.cells[k] = plane[r].cells[(k + Dx + columns) % columns];
    Real& outer = row.cells[Dx < 0 ? 0 : columns - 1];
    outer = Dx < 0 ? __shfl_up_sync(~0U, outer, 1) : __shfl_down_sync(~0U, outer, 1);
    return row;
  }

  template <int Lag>
  __device__ __forceinline__ generated::CellNoise::Draw draw(int r, int k, int step, int stream) const {
    const int row = wrapped(round_.first_row + plane_starts_[ahead + Lag] + y_[r], round_.noise.rows);
    return round_.noise.draw(x_[k / piece] + k % piece, row, round_.first_step + step, stream);
  }

  template <int Lag, int Where, bool IsWatched>
  __device__ __forceinline__ void store(Real* field, int r, const Row& row) {
    const unsigned own = static_cast<unsigned>(turn_ - Lag) < static_cast<unsigned>(column_.depth) ? own_ : 0;
    STENCILSIM_UNROLL
    for (int p = 0; p < columns / piece; ++p) {
      if ((own >> (r * columns + p * piece) & 1) == 0) continue;
      Real* const to = address<Where>(field, plane_starts_[ahead + Lag], r, p);
      if (Where != 0 && to < field + block_cells) continue;
      *reinterpret_cast<Piece*>(to) = reinterpret_cast<const Piece*>(&row)[p];
      STENCILSIM_UNROLL
      for (int k = p * piece; IsWatched && k < (p + 1) * piece; ++k)
        exponents_ = max(exponents_, high_word(row.cells[k]) & exponent);
    }
  }

 private:
  __device__ __forceinline__ static unsigned high_word(Real value) {
    return static_cast<unsigned>(tag_in(value) >> 8 * (sizeof(Real) - 4));
  }

  template <int Where, class Value>
  __device__ __forceinline__ Value* address(Value* field, int plane_start, int r, int p) const {
    const Layout& layout = round_.layouts[Where];
    if constexpr (Where != 0) return field + layout.in_blocks(x_[p], plane_start + y_[r]);
    return cuda::as_a_whole(field + layout.in_rows(0, plane_start)) +
           (static_cast<unsigned>(cuda::afresh(y_[r])) * layout.pitch + x_[p]);
  }
  template <class L, int Age>
  __device__ __forceinline__ Row* staged(int r) const {
    const unsigned plane = static_cast<unsigned>(turn_ + rim + ahead + lag * L::planes - Age) % L::planes;
    return staged_ + ((L::first_plane + plane) * rows + r) * threads;
  }
  __device__ __forceinline__ Row* shown(int edge, int side) const {
    return shown_ + ((parity_ * edges + edge) * sides + side) * threads;
  }

  __device__ __forceinline__ void fetch_row(const Arguments& arguments, int r) {
    if constexpr (ahead > 0) {
      cuda::order_memory();
      Body::fetch(*this, arguments, r);
      cuda::close_group_of_copies();
    }
  }

  __device__ __forceinline__ void take_turn(Body& body, const Arguments& arguments) {
    own_ = cuda::afresh(own_);
    body.show(*this);
    if constexpr (edges > 0) __syncthreads();
    STENCILSIM_UNROLL
    for (int r = 0; r < rows; ++r) {
      // A row's place is refilled as soon as it has been taken.
      if constexpr (ahead > 0) cuda::await_all_groups_but<ahead * rows - 1>();
      body.work(*this, arguments, r);
      fetch_row(arguments, r);
    }
    body.grow_older();
    parity_ ^= 1;
    next_turn();
  }

  __device__ __forceinline__ void next_turn() {
    STENCILSIM_UNROLL
    for (int i = ahead + lag; i > 0; --i) plane_starts_[i] = plane_starts_[i - 1];
    const int next = plane_starts_[0] + round_.plane_rows;
    plane_starts_[0] = next == round_.rows ? 0 : next;

    ++turn_;
  }

  /// Looks for the first cell that is not finite, among those that the thread has stored.
  __device__ __forceinline__ void report_fault(const Real* field) const {
    const int first_x = column_.x - rim_x + static_cast<int>(threadIdx.x % 32) * columns;
    const int first_y = column_.y - rim + static_cast<int>(threadIdx.x / 32) * rows;
    for (int z = column_.z; z < column_.z + column_.depth; ++z) {
      STENCILSIM_FEW_REGISTERS
      for (int cell = 0; cell < rows * columns; ++cell) {
        const int x = first_x + cell % columns;
        const int row = z * round_.plane_rows + first_y + cell / columns;
        if ((own_ >> cell / piece * piece & 1) == 0 || row < round_.first_own_row ||
            row >= round_.first_own_row + round_.own_rows)
          continue;
        if ((high_word(field[round_.layouts[Body::watched_layout].index(x, row)]) & exponent) != exponent)
          continue;
        atomicMin(round_.fault, Fault{round_.end_step, x, round_.first_row + row}.key());
        return;
      }
    }
  }

  const MarchRound& round_;
  Column column_;
  Row* staged_;
  Row* shown_;
  /// The thread's cells in the grid, and bits for those that the column stores.
  int x_[columns / piece];
  int y_[rows];
  unsigned own_ = 0;
  /// Whether any of the thread's cells lies within the rim.
  bool is_needed_;
  /// The plane of the lag 0, counted from the column's first.
  int turn_ = -rim - ahead;
  /// The first stored row of each plane from the one that is `ahead` back to the greatest lag.
  int plane_starts_[ahead + lag + 1];

  int parity_ = 0;
  /// The greatest exponent among the stored values of the first result. It leaves the floating-point units to
  /// the rule.
  unsigned exponents_ = 0;
};

}  // namespace stencilsim::march

namespace stencilsim::cuda {

template <class Body>
__global__ void __launch_bounds__(Body::shape.threads(), 1)
    march_columns(const __grid_constant__ march::MarchRound round,
                  const __grid_constant__ typename Body::Arguments arguments) {
  using Row = typename Body::Row;
  extern __shared__ uint4 march_memory[];
  constexpr int load_bytes = Body::shape.load_bytes();
  constexpr std::int64_t edge_bytes = Body::shape.edge_bytes();
  constexpr bool spills = Body::shape.spills;
  char* const shared = reinterpret_cast<char*>(march_memory);
  char* const edges = spills ? round.spilled_edges + blockIdx.x * edge_bytes : shared + load_bytes;
  for (int i = blockIdx.x; i < round.column_count; i += gridDim.x) {
    march::Marcher<Body>(round, round.columns[i], reinterpret_cast<Row*>(shared),
                         reinterpret_cast<Row*>(edges))
        .run(arguments);
    // Only blocks whose edges spill take several columns.
    if constexpr (!spills) return;
    __syncthreads();
  }
}

}  // namespace stencilsim::cuda
