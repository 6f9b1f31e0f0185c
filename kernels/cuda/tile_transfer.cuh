// Loads a thread's cells from the grid, and stores those that its tile owns.
//
// Finding addresses can take as long as several steps. So each is one multiply-add: a field's address in the
// thread's column, plus a row's number times the length of a row. A feature's blocks are stacks of short
// rows.
#pragma once

#include "kernels/cuda/stage.cuh"
#include "kernels/cuda/thread_cells.cuh"

namespace stencilsim::cuda {

/// It is made anew for each use. Finding the thread's place again frees registers during the steps.
template <class Rule, int V>
class TileTransfer {
  using Real = typename Rule::Real;
  using Cells = ThreadCells<Rule, V>;
  using Word = typename Cells::Word;
  static constexpr int columns = Cells::columns;
  static constexpr int rows = Cells::rows;
  template <int F>
  using Field = FieldOf<Rule, F, Cells::with>;

  static constexpr int layout_count = 1 + max_features;
  static constexpr unsigned block_row_bytes = block_side * sizeof(Real);
  template <int F>
  static constexpr int layout_of = layout_index(Field<F>::feature);
  /// Whether any field that is loaded, or stored, has this layout.
  static constexpr bool has_layout(int layout, bool (FieldSpec::*is)() const) {
    return std::ranges::any_of(Rule::fields, [=](FieldSpec field) {
      return layout_index(field.feature) == layout && field.used_with(Cells::with) && (field.*is)();
    });
  }

 public:
  __device__ __forceinline__ TileTransfer(const Launch<Rule>& launch, const Work& work, Cells& cells)
      : launch_(launch),
        series_(launch.series),
        cells_(cells),
        owned_(work.tile.owned),
        round_(work.round),
        x_(work.tile.first_column() + static_cast<int>(lane()) * columns),
        y_(work.tile.first_row() + static_cast<int>(warp()) * rows) {}

  /// The thread's first cell, not wrapped into the grid.
  [[nodiscard]] __device__ __forceinline__ int x() const { return x_; }
  [[nodiscard]] __device__ __forceinline__ int y() const { return y_; }

  /// The bank is filled by copy_later().
  __device__ __forceinline__ void load() {
    if constexpr (columns > 1 && loads_split_words<Rule, V>) {
      const int width = series_.extent.width;
      // A seam may split a word. A loop that shifts each column in keeps the code small.
      // The whole tile goes one way: if lanes could part, each way would take registers of its own.
      const auto first = static_cast<int>(uniform(x_));
      if (width % columns != 0 && (first < 0 || first + warp_lanes * columns > width)) [[unlikely]] {
#pragma unroll 1
        for (int k = 0, x = wrapped(x_, width); k < columns; ++k, x = x + 1 == width ? 0 : x + 1) {
          load_rows<Real, true>(x, k);
        }
        return;
      }
    }
    load_rows<Word, true>(word_x(), 0);
  }

  __device__ __forceinline__ void load_from(const Stage<Rule, V>& stage, const Tile& tile) {
    if constexpr (!thread_shape<Rule, V>.is_staged_whole) load_rows<Word, false>(word_x(), 0);
    stage.await(tile);
    stage.read([&]<int F>(int r, const Word& word) { cells_.template held<F>(r) = word; });
  }

  /// A word that crosses the grid's east side ends in padding, which nothing reads.
  __device__ __forceinline__ void store() const {
    const unsigned owned = rows_before(owned_.y + owned_.height) & ~rows_before(owned_.y);
    if (!owns_column() || owned == 0) return;
    // All blocks are looked up before the first store, behind which each would have to wait.
    BlockPair blocks[layout_count];
    for_constants<layout_count>([](int l) { return l > 0 && has_layout(l, &FieldSpec::stored); },
                                [&]<int L>() { blocks[L] = find_blocks(series_.layouts[L]); });
    // The watch turns NaN with any value that is not finite.
    Real watch = 0;
    for_rows(owned, [&](int r) {
      STENCILSIM_UNROLL
      for (int k = 0; k < columns; ++k) watch = fused(watched(r, k), Real{0}, watch);
    });
    for_constants<layout_count>([](int l) { return has_layout(l, &FieldSpec::stored); },
                                [&]<int L>() { store_fields<L, false>(owned, blocks[L], 0); });
    constexpr int of_layers = layout_of<field_count<Rule> - 1>;
    Cells::for_layers(series_.layers,
                      [&](int layer) { store_fields<of_layers, true>(owned, blocks[of_layers], layer); });
    if (watch != 0) [[unlikely]]
      report_fault();
  }

  /// Stores the owned cells within the AreaTaps, as their sample of this number.
  __device__ __forceinline__ void store_sample(int sample) const {
    const AreaTaps& taps = series_.area_taps;
    const Region area = taps.area;
    if (!owns_column() || x_ < area.x || x_ >= area.x + area.width) return;
    const std::int64_t plane = std::int64_t{area.width} * area.height;
    const Rows wanted = Rows{owned_.y, owned_.height} & Rows{area.y, area.height};
    // The pointer moves on row by row, which takes far less code than an address for each.
    Real* to = static_cast<Real*>(taps.samples) + sample * __popc(taps.fields) * plane +
               std::int64_t{y_ - area.y} * area.width + (x_ - area.x);
    const auto may_be_tapped = [](int f) {
      return Rule::fields[f].used_with(0) && Rule::fields[f].has_sites;
    };
    for_constants<field_count<Rule>>(may_be_tapped, [&]<int F>() {
      if ((taps.fields >> F & 1) == 0) return;
      Real* row = to;
      STENCILSIM_UNROLL
      for (int r = 0; r < rows; ++r, row += afresh(area.width)) {
        if (has_row(wanted, r)) store_past_cache(row, cells_.template held<F>(r));
      }
      to += plane;
    });
  }

 private:
  /// Where the thread's words begin. Only lanes beyond the tile's rim can need the rounding.
  [[nodiscard]] __device__ __forceinline__ int word_x() const {
    return wrapped(x_, series_.extent.width) & -columns;
  }

  [[nodiscard]] __device__ __forceinline__ unsigned dense_row_bytes() const {
    return series_.layouts[0].pitch * sizeof(Real);
  }

  /// A `Part` is a word, or its value number k. Dense fields are those that cover the grid.
  template <class Part, bool Dense>
  __device__ __forceinline__ void load_rows(unsigned x, int k) {
    // The numbers of the thread's rows in each layout.
    unsigned numbers[layout_count][rows];
    const int height = series_.extent.height;
    STENCILSIM_UNROLL
    for (int r = 0, y = wrapped(y_, height); r < rows; ++r, y = y + 1 == height ? 0 : y + 1)
      numbers[0][r] = y;
    for_constants<layout_count>([](int l) { return l > 0 && has_layout(l, &FieldSpec::loaded); },
                                [&]<int L>() { find_rows(series_.layouts[L], x, numbers[0], numbers[L]); });

    const auto load_field = [&]<int F>(std::int64_t start, unsigned row_bytes, int layer) {
      const Real* const column = as_a_whole(launch_.template in<F>(round_) + start);
      STENCILSIM_UNROLL
      for (int r = 0; r < rows; ++r)
        load_part<F, Part>(displaced(column, numbers[layout_of<F>][r], row_bytes), r, k, layer);
    };
    const auto is_loaded = [](int f) {
      return Rule::fields[f].used_with(Cells::with) && Rule::fields[f].loaded();
    };
    for_constants<first_layered<Rule>>(is_loaded, [&]<int F>() {
      if constexpr (is_held_once<Rule, V, F>) {
        cells_.template fill<F>(
            launch_.template in<F>(round_)[launch_.template index<F>(owned_.x, owned_.y)]);
      } else if constexpr (Field<F>::feature != 0) {
        load_field.template operator()<F>(x % block_side, block_row_bytes, 0);
      } else if constexpr (Dense) {
        load_field.template operator()<F>(x, dense_row_bytes(), 0);
      }
    });
    // Held layers that the grid lacks come from the absent block, which spares a branch between the layers.
    Cells::for_layers(Cells::held_layers > 0 ? Cells::held_layers : series_.layers, [&](int layer) {
      const bool is_there = Cells::held_layers <= 1 || layer < series_.layers;
      const auto is_layered = [](int f) { return Cells::has_layers && Rule::fields[f].layered; };
      for_constants<field_count<Rule>>(is_layered, [&]<int F>() {
        load_field.template operator()<F>(x % block_side + (is_there ? layer * series_.layer_size : 0),
                                          is_there ? block_row_bytes : 0, layer);
      });
    });
  }

  /// Finds the numbers that some of the grid's rows have in a feature's layout.
  __device__ __forceinline__ static void find_rows(const Layout& layout, unsigned x, const unsigned* in_grid,
                                                   unsigned* numbers) {
    const std::int32_t* const column = as_a_whole(layout.blocks + x / block_side);
    STENCILSIM_UNROLL
    for (int r = 0; r < rows; ++r) {
      const int block =
          unchanging(*displaced(column, in_grid[r] / block_side, layout.pitch * sizeof *column));
      numbers[r] = block * unsigned{block_side} + in_grid[r] % block_side;
    }
  }

  template <int F, class Part>
  __device__ __forceinline__ void load_part(const Real* from, int r, [[maybe_unused]] int k, int layer) {
    if constexpr (is_banked<Rule, V, F>) {
      copy_later<sizeof(Part)>(cells_.template banked<F>(r, layer).values + k, from, cells_.is_bank_shared());
    } else if constexpr (std::is_same_v<Part, Word>) {
      cells_.template held<F>(r, layer) = load_past_cache<Word>(from);
    } else {
      Word& word = cells_.template held<F>(r, layer);
      STENCILSIM_UNROLL
      for (int i = 1; i < columns; ++i) word.values[i - 1] = word.values[i];
      word.values[columns - 1] = *from;
    }
  }

  [[nodiscard]] __device__ __forceinline__ bool owns_column() const {
    return x_ >= owned_.x && x_ < owned_.x + owned_.width;
  }
  [[nodiscard]] __device__ __forceinline__ bool has_row(Rows wanted, int r) const {
    return static_cast<unsigned>(y_ + r - wanted.first) < static_cast<unsigned>(wanted.count);
  }
  /// A bit for each of the thread's rows that lies below y.
  [[nodiscard]] __device__ __forceinline__ unsigned rows_before(int y) const {
    return (1U << std::clamp(y - y_, 0, int{rows})) - 1;
  }
  template <class Visit>
  __device__ __forceinline__ static void for_rows(unsigned chosen, const Visit& visit) {
    STENCILSIM_UNROLL
    for (int r = 0; r < rows; ++r) {
      if ((chosen >> r & 1) != 0) visit(r);
    }
  }

  /// The stored blocks of the thread's first owned row and of its last. Other rows lie in either.
  struct BlockPair {
    unsigned lower;
    unsigned upper;
  };

  __device__ __forceinline__ BlockPair find_blocks(const Layout& layout) const {
    static_assert(rows <= block_side);
    const unsigned lower = layout.block_at(x_, std::max(y_, owned_.y));
    const unsigned upper = layout.block_at(x_, std::min(y_ + rows, owned_.y + owned_.height) - 1);
    return {afresh(lower), afresh(upper)};
  }

  /// Stores the fields of one layout. `owned` has a bit for each row, and `blocks` count only for a feature.
  template <int L, bool Layered>
  __device__ __forceinline__ void store_fields(unsigned owned, const BlockPair& blocks, int layer) const {
    const auto is_stored = [](int f) {
      const FieldSpec field = Rule::fields[f];
      return field.used_with(Cells::with) && field.stored() && layout_index(field.feature) == L &&
             field.layered == Layered;
    };
    const std::int64_t start = L == 0 ? series_.layouts[0].in_rows(x_, y_)
                                      : Layout::in_block(0, x_, y_) + layer * series_.layer_size;
    Real* first[field_count<Rule>];
    for_constants<field_count<Rule>>(
        is_stored, [&]<int F>() { first[F] = as_a_whole(launch_.template out<F>(round_) + start); });
    const int in_lower = block_side - (y_ & (block_side - 1));
    // Absent cells share block 0.
    if (L != 0 && blocks.lower == 0) owned &= ~0U << in_lower;
    if (L != 0 && blocks.upper == 0) owned &= ~(~0U << in_lower);
    for_rows(afresh(owned), [&](int r) {
      for_constants<field_count<Rule>>(is_stored, [&]<int F>() {
        Real* const to = L == 0 ? displaced(first[F], r, dense_row_bytes())
                                : displaced(first[F], r < in_lower ? blocks.lower : blocks.upper - 1,
                                            block_side * block_row_bytes) +
                                      r * block_side;
        if constexpr (is_banked<Rule, V, F>) {
          store_past_cache(to, cells_.template banked<F>(r, layer));
        } else {
          store_past_cache(to, cells_.template held<F>(r, layer));
        }
      });
    });
  }

  [[nodiscard]] __device__ __forceinline__ Real watched(int r, int k) const {
    return cells_.template held<watched_field<Rule>>(r).values[k];
  }

  __device__ __forceinline__ void report_fault() const {
    static_assert(rows * columns <= 64);
    std::uint64_t bad_cells = 0;
    STENCILSIM_UNROLL
    for (int i = 0; i < rows * columns; ++i) {
      if (!isfinite(watched(i / columns, i % columns))) bad_cells |= std::uint64_t{1} << i;
    }
#pragma unroll 1
    for (int i = 0; i < rows * columns; ++i) {
      const int x = x_ + i % columns;
      const int y = y_ + i / columns;
      if ((bad_cells >> i & 1) == 0 || !owned_.contains(x, y) || !series_.own_rows.contains(y)) continue;
      const Fault::Key key = series_.fault_at(series_.first_step(round_ + 1), x, y);
      // Once all is NaN, an atomic from every thread would take far longer than the launch.
      if (key < *series_.fault) atomicMin(series_.fault, key);
      return;
    }
  }

  const Launch<Rule>& launch_;
  const Series& series_;
  Cells& cells_;
  Region owned_;
  int round_;
  int x_;
  int y_;
};

}  // namespace stencilsim::cuda
