// Loads a thread's cells from the grid, and stores those that its tile owns.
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

 public:
  __device__ __forceinline__ TileTransfer(const Launch<Rule>& launch, const TileTable& table,
                                          const Work& work, Cells& cells)
      : launch_(launch),
        series_(launch.series),
        table_(table),
        cells_(cells),
        owned_(work.tile.owned),
        round_(work.round),
        x_(owned_.x - table.rim.west + static_cast<int>(lane()) * columns),
        y_(owned_.y - table.rim.south + static_cast<int>(warp()) * rows) {}

  /// The thread's first cell, not wrapped into the grid.
  [[nodiscard]] __device__ __forceinline__ int x() const { return x_; }
  [[nodiscard]] __device__ __forceinline__ int y() const { return y_; }

  /// The bank is filled by copy_later().
  __device__ __forceinline__ void load() {
    if constexpr (columns > 1 && loads_split_words<Rule, V>) {
      const int width = series_.extent.width;
      // A seam may split a word. A loop that shifts each column in keeps the code small.
      // The whole tile goes one way: if lanes could part, each way would take registers of its own.
      const int first = owned_.x - table_.rim.west;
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
    if (!owns_column()) return;
    // The watch turns NaN with any value that is not finite.
    Real watch = 0;
    for_owned_rows([&](int r) {
      STENCILSIM_UNROLL
      for (int k = 0; k < columns; ++k) watch = fused(watched(r, k), Real{0}, watch);
    });
    const Blocks blocks = find_blocks();
    for_owned_rows([&](int r) {
      const int y = y_ + r;
      const int half = (y ^ blocks.first_y) < block_side ? 0 : 1;
      const auto store_fields = [&]<int First, int End>(int layer) {
        for_constants<End, First>([&]<int F>() {
          constexpr int layout = layout_index(Field<F>::feature);
          if constexpr (Field<F>::stored)
            store_word<F>(r, layer, half == 0 ? blocks.numbers[layout][0] : blocks.numbers[layout][1]);
        });
      };
      store_fields.template operator()<0, first_layered<Rule>>(0);
      Cells::for_layers(series_.layers, [&](int layer) {
        store_fields.template operator()<first_layered<Rule>, field_count<Rule>>(layer);
      });
    });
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
    for_constants<field_count<Rule>>([&]<int F>() {
      if constexpr (FieldOf<Rule, F, 0>::has_sites) {
        if ((taps.fields >> F & 1) == 0) return;
        Real* row = to;
        STENCILSIM_UNROLL
        for (int r = 0; r < rows; ++r, row += afresh(area.width)) {
          if (has_row(wanted, r)) store_past_cache(row, cells_.template held<F>(r));
        }
        to += plane;
      }
    });
  }

 private:
  /// Where the thread's words begin. Only lanes beyond the tile's rim can need the rounding.
  [[nodiscard]] __device__ __forceinline__ int word_x() const {
    return wrapped(x_, series_.extent.width) & -columns;
  }

  /// Calls visit(r, y) for each row.
  template <class Visit>
  __device__ __forceinline__ void for_wrapped_rows(const Visit& visit) const {
    const int height = series_.extent.height;
    int y = wrapped(y_, height);
    STENCILSIM_UNROLL
    for (int r = 0; r < rows; ++r, y = y + 1 == height ? 0 : y + 1) visit(r, y);
  }

  /// A `Part` is a word, or its value number k. Dense fields are those that cover the grid.
  template <class Part, bool Dense>
  __device__ __forceinline__ void load_rows(int x, int k) {
    [[maybe_unused]] std::int64_t in_layer[rows];
    for_wrapped_rows([&](int r, int y) {
      for_constants<first_layered<Rule>>([&]<int F>() {
        if constexpr (Field<F>::loaded && (Dense || Field<F>::feature != 0))
          load_part<F, Part>(launch_.template in<F>(round_) + launch_.template index<F>(x, y), r, k, 0);
      });
      if constexpr (Cells::has_layers) in_layer[r] = launch_.template index<first_layered<Rule>>(x, y);
    });
    if constexpr (Cells::has_layers) {
      // Held layers that the grid lacks come from the absent block, which spares a branch between the layers.
      Cells::for_layers(Cells::held_layers > 0 ? Cells::held_layers : series_.layers, [&](int layer) {
        const bool is_there = layer < series_.layers;
        STENCILSIM_UNROLL
        for (int r = 0; r < rows; ++r) {
          const std::int64_t index = is_there ? in_layer[r] + layer * series_.layer_size : 0;
          for_constants<field_count<Rule>, first_layered<Rule>>(
              [&]<int F>() { load_part<F, Part>(launch_.template in<F>(round_) + index, r, k, layer); });
        }
      });
    }
  }

  template <int F, class Part>
  __device__ __forceinline__ void load_part(const Real* from, int r, [[maybe_unused]] int k, int layer) {
    if constexpr (Field<F>::loaded) {
      if constexpr (is_banked<Rule, V, F>) {
        copy_later<sizeof(Part)>(cells_.template banked<F>(r, layer).values + k, from,
                                 cells_.is_bank_shared());
      } else if constexpr (std::is_same_v<Part, Word>) {
        cells_.template held<F>(r, layer) = load_past_cache<Word>(from);
      } else {
        Word& word = cells_.template held<F>(r, layer);
        STENCILSIM_UNROLL
        for (int i = 1; i < columns; ++i) word.values[i - 1] = word.values[i];
        word.values[columns - 1] = *from;
      }
    }
  }

  [[nodiscard]] __device__ __forceinline__ bool owns_column() const {
    return x_ >= owned_.x && x_ < owned_.x + owned_.width;
  }
  [[nodiscard]] __device__ __forceinline__ bool has_row(Rows wanted, int r) const {
    return static_cast<unsigned>(y_ + r - wanted.first) < static_cast<unsigned>(wanted.count);
  }
  template <class Visit>
  __device__ __forceinline__ void for_owned_rows(const Visit& visit) const {
    STENCILSIM_UNROLL
    for (int r = 0; r < rows; ++r) {
      if (has_row({owned_.y, owned_.height}, r)) visit(r);
    }
  }

  /// By layout: the stored blocks of the thread's first owned row and of its last. Other rows lie in either.
  struct Blocks {
    int first_y;
    int numbers[1 + max_features][2];
  };

  /// All are looked up before the first store, behind which each would have to wait.
  __device__ __forceinline__ Blocks find_blocks() const {
    static_assert(rows <= block_side);
    const int last_owned = owned_.y + owned_.height - 1;
    Blocks blocks{std::clamp(y_, owned_.y, last_owned), {}};
    for_constants<max_features>([&]<int Bit>() {
      constexpr bool is_stored = std::ranges::any_of(Rule::fields, [](FieldSpec field) {
        return field.feature == 1 << Bit && field.stored() && field.used_with(Cells::with);
      });
      if constexpr (is_stored) {
        const Layout& layout = series_.layouts[1 + Bit];
        const int first = layout.block_at(x_, blocks.first_y);
        const int last = layout.block_at(x_, std::clamp(y_ + rows - 1, owned_.y, last_owned));
        blocks.numbers[1 + Bit][0] = afresh(first);
        blocks.numbers[1 + Bit][1] = afresh(last);
      }
    });
    return blocks;
  }

  /// `block` counts only for a feature's field.
  template <int F>
  __device__ __forceinline__ void store_word(int r, int layer, int block) const {
    constexpr bool is_dense = Field<F>::feature == 0;
    // Absent cells share block 0.
    if (!is_dense && block == 0) return;
    Real* const to = launch_.template out<F>(round_) +
                     (is_dense ? series_.layouts[0].in_rows(x_, y_ + r)
                               : Layout::in_block(block, x_, y_ + r) + layer * series_.layer_size);
    if constexpr (is_banked<Rule, V, F>) {
      store_past_cache(to, cells_.template banked<F>(r, layer));
    } else {
      store_past_cache(to, cells_.template held<F>(r, layer));
    }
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
  const TileTable& table_;
  Cells& cells_;
  Region owned_;
  int round_;
  int x_;
  int y_;
};

}  // namespace stencilsim::cuda
