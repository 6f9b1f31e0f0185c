// A rule's passes over a thread's cells. Values cross between lanes by shuffles, and between warps through
// shared memory.
#pragma once

#include "kernels/core/cell_update.hpp"
#include "kernels/cuda/layer_entries.cuh"
#include "kernels/cuda/tile_axes.cuh"

namespace stencilsim::cuda {

template <class Rule, int V>
class TilePasses {
  using Real = typename Rule::Real;
  using Cells = ThreadCells<Rule, V>;
  using Word = typename Cells::Word;
  using Exchange = EdgeExchange<Rule, V>;
  static constexpr Features with = Cells::with;
  static constexpr int columns = Cells::columns;
  static constexpr int rows = Cells::rows;

 public:
  /// (x, y) is the thread's first cell, as the rule sees it. The bank has to be filled.
  __device__ __forceinline__ TilePasses(const Rule& rule, const TileTable& table, Cells& cells,
                                        const TileAxes<Rule, V>& axes, int layers, int warps, int x, int y)
      : rule_(rule),
        table_(table),
        cells_(cells),
        axes_(axes),
        layers_(layers),
        threads_(warps * warp_lanes),
        x_(x),
        y_(y) {
    for_constants<pass_count<Rule>>([&]<int P>() {
      if constexpr (has_tags<P>) entries_[P].template find<PassOf<Rule, P>::key>(rule, cells, layers);
    });
    if constexpr (may_thin_rim<Rule, V, 0> || may_thin_rim<Rule, V, 1>) clear_guards();
    if constexpr (Prepares<Rule>) prepare<typename Rule::Prepare>();
    if constexpr (!Exchange::shares_rows)
      for_constants<pass_count<Rule>>([&]<int P>() { show_edges<P, true>(); });
  }

  /// Hides that the constants which other cells read stay the same. The compiler would otherwise work out
  /// what follows from them before the steps, and spill it.
  __device__ __forceinline__ void begin_step() {
    for_constants<field_count<Rule>>(
        [](int f) { return has_tuned_shapes<Rule> && is_constant(f) && is_read_by_others<Rule>(f); },
        [&]<int F>() { cells_.template settle<1U << F>(); });
  }

  /// A barrier for the tile's threads.
  __device__ __forceinline__ void meet() const {
    if constexpr (may_spare_warps<Rule, V>) {
      sync_first_threads(threads_);
    } else {
      __syncthreads();
    }
  }

  /// Between passes P − 1 and P. run_nodes() returns whether the tile has any, and so has met.
  template <int P>
  __device__ __forceinline__ void around_nodes(const auto& run_nodes) {
    if constexpr (shows_before_nodes<P>) show_edges<P, false>();
    if (!run_nodes() && shows_before_nodes<P>) meet();
  }

  template <int P>
  __device__ __forceinline__ void run(int step) {
    using Pass = PassOf<Rule, P>;
    if constexpr (!runs<P>) {
      return;
    } else if constexpr (is_per_layer<Rule, Pass>) {
      static_assert(Pass::read_count == 0, "a pass over layers reads no other cell");
      run_layers<P>(step);
    } else {
      if constexpr (!shows_before_nodes<P>) share_edges<P>();
      STENCILSIM_UNROLL
      for (int r = 0; r < rows; ++r) {
        if constexpr (P > 0 && is_trailed<P - 1>()) {
          if (r + lag<P - 1> < rows && !is_outer<P - 1>(r + lag<P - 1>))
            run_row<P - 1>(r + lag<P - 1>, step, 0);
        }
        if (!is_trailed<P>() || is_outer<P>(r)) run_row<P>(r, step, 0);
      }
    }
  }

 private:
  template <int P>
  static constexpr bool runs = PassWith<PassOf<Rule, P>, with>::runs;
  /// Whether pass P has a key that may differ from cell to cell.
  template <int P>
  static constexpr bool has_tags = [] {
    if constexpr (IsKeyed<PassOf<Rule, P>>) return runs<P> && !is_held_once<Rule, V, PassOf<Rule, P>::key>;
    return false;
  }();
  /// Whether pass P follows nodes and reads nothing of theirs from other warps. Its edges are then shown
  /// before the nodes, whose barriers serve them too.
  template <int P>
  static constexpr bool shows_before_nodes = [] {
    if constexpr (P > 0 && has_nodes_after<Rule, std::max(P - 1, 0)> && Cells::has_nodes) {
      using Pass = PassOf<Rule, P>;
      return runs<P> && !Exchange::shares_rows &&
             Pass::rows_read(Rule::Nodes::given[0]) + Pass::rows_read(Rule::Nodes::given[1]) == 0;
    }
    return false;
  }();
  static constexpr bool is_constant(int f) {
    return Rule::fields[f].used_with(with) && Rule::fields[f].role == Role::constant;
  }

  /// Whether pass P does only its outer rows by itself, and each of the others just before the next pass
  /// needs it. Its scratch fields then take registers for a few rows only.
  template <int P>
  STENCILSIM_INLINE static constexpr bool is_trailed() {
    if constexpr (!has_tuned_shapes<Rule> || P < 0 || P + 1 >= pass_count<Rule>) {
      return false;
    } else {
      const bool acts_between = has_nodes_after<Rule, P> ? Cells::has_nodes : sites_after<Rule, P> != 0;
      return runs<P> && runs<P + 1> && !acts_between && !is_per_layer<Rule, PassOf<Rule, P>> &&
             !is_per_layer<Rule, PassOf<Rule, P + 1>> && !is_trailed<P - 1>();
    }
  }
  /// The rows by which the next pass trails pass P.
  template <int P>
  static constexpr int lag =
      std::max(PassOf<Rule, P>::reach.south, PassOf<Rule, (P + 1) % pass_count<Rule>>::reach.north);
  /// Whether pass P reads other warps in a row, or other warps read that row in the next pass.
  template <int P>
  STENCILSIM_INLINE static constexpr bool is_outer(int r) {
    constexpr int top =
        std::max(PassOf<Rule, P>::reach.north, PassOf<Rule, (P + 1) % pass_count<Rule>>::reach.south);
    return r < lag<P> || r >= rows - top;
  }

  __device__ __forceinline__ Word& edge(int row, int warps_north = 0, int lanes_east = 0) const {
    Word* const own = reinterpret_cast<Word*>(SharedLayout<Rule>::edges()) + thread_;
    return own[EdgeRows::guard_words + row * EdgeRows::row_words + warps_north * warp_lanes + lanes_east];
  }

  /// Zeroes what the tile's border reads in place of neighbours. With a thin rim, a NaN left there would pass
  /// the wall.
  __device__ __forceinline__ void clear_guards() const {
    constexpr int guard = EdgeRows::guard_words;
    Word* const words = reinterpret_cast<Word*>(SharedLayout<Rule>::edges());
#pragma unroll 1
    for (unsigned i = thread_; i < 2 * guard; i += threads_) {
      // A row's own guard, and then what follows the words of the last warp.
      const unsigned at = i < guard ? i : i + threads_;
      STENCILSIM_UNROLL
      for (int row = 0; row <= Exchange::rows; ++row) {
        if (at < (row < Exchange::rows ? EdgeRows::row_words : guard))
          words[row * EdgeRows::row_words + at] = {};
      }
    }
  }

  /// Leaves the rows that other warps read in a pass: those of the constants, or those of the other fields.
  template <int P, bool OfConstants>
  __device__ __forceinline__ void show_edges() {
    using Pass = PassOf<Rule, P>;
    const auto is_shown = [](int f) {
      return runs<P> && Pass::rows_read(f) > 0 && Rule::fields[f].used_with(with) &&
             is_constant(f) == OfConstants;
    };
    for_constants<field_count<Rule>>(is_shown, [&]<int F>() {
      constexpr int south = Pass::rows_south(F);
      constexpr int north = Pass::rows_north(F);
      static_assert(south <= rows && north <= rows, "a pass reaches past the next warp");
      STENCILSIM_UNROLL
      for (int i = 0; i < south + north; ++i) {
        edge(Exchange::template first_row<P, F> + i) =
            cells_.template held<F>(i < south ? rows - south + i : i - south);
      }
    });
  }

  template <int P>
  __device__ __forceinline__ void share_edges() {
    if constexpr (Exchange::template rows_of<P> > 0) {
      if constexpr (Exchange::shares_rows) {
        meet();
        show_edges<P, true>();
      }
      show_edges<P, false>();
      meet();
    }
  }

  /// Beyond the tile's border, a read finds some other cell's value. What comes of that stays in the rim.
  template <class Pass, int P>
  struct Place {
    TilePasses& tile;
    int r;
    int k;
    int layer;

    template <int F, int Dx, int Dy>
    __device__ __forceinline__ Real get() const {
      const int row = r + Dy;
      const int column = (k + Dx) & (columns - 1);
      const int lanes_east = (k + Dx - column) / columns;
      if (row < 0 || row >= rows) {
        constexpr int south = Pass::rows_south(F);
        const int edge = Exchange::template first_row<P, F> + south + (row < 0 ? row : row - rows);
        return tile.edge(edge, row < 0 ? -1 : 1, lanes_east).values[column];
      }
      const Real value = tile.cells_.template held<F>(row, layer).values[column];
      if (lanes_east > 0) return __shfl_down_sync(~0U, value, lanes_east);
      if (lanes_east < 0) return __shfl_up_sync(~0U, value, -lanes_east);
      return value;
    }
    __device__ __forceinline__ auto step_values(int step) const
      requires HasStepValues<Rule>
    {
      return reinterpret_cast<const typename Rule::StepValues*>(
          SharedLayout<Rule>::step_values())[step - tile.table_.first_step];
    }
    template <int Axis>
    __device__ __forceinline__ auto axis_values() const {
      return tile.axes_.template at<Axis>(tile.rule_, Axis == 0 ? k : r, tile.x_ + k);
    }
    template <int F>
    __device__ __forceinline__ void set(Real value) const {
      tile.cells_.template held<F>(r, layer).values[k] = value;
    }
  };

  template <class Pass>
  __device__ __forceinline__ void prepare() {
    STENCILSIM_UNROLL
    for (int r = 0; r < rows && PassWith<Pass, with>::runs; ++r) {
      cells_.template fetch<Pass>(r, 0);
      STENCILSIM_UNROLL
      for (int k = 0; k < columns; ++k)
        update_cell<Pass, with>(rule_, Place<Pass, 0>{*this, r, k, 0}, {x_ + k, y_ + r, 0, 0});
      cells_.template put_back<Pass>(r, 0);
    }
  }

  /// With an entry of the layer table, only the tagged cells are updated.
  template <int P, class... Entry>
  __device__ __forceinline__ void run_row(int r, int step, int layer, const Entry&... entry) {
    cells_.template fetch<PassOf<Rule, P>>(r, layer);
    STENCILSIM_UNROLL
    for (int k = 0; k < columns; ++k) {
      if (sizeof...(entry) == 0 || !has_tags<P> || entries_[P].is_tagged(r, k))
        update_cell<PassOf<Rule, P>, with>(rule_, Place<PassOf<Rule, P>, P>{*this, r, k, layer},
                                           {x_ + k, y_ + r, step, layer}, entry...);
    }
    cells_.template put_back<PassOf<Rule, P>>(r, layer);
  }

  template <int P>
  __device__ __forceinline__ void run_layers(int step) {
    const auto run_rows = [&](int layer, const auto&... entry) {
      STENCILSIM_UNROLL
      for (int r = 0; r < rows; ++r) run_row<P>(r, step, layer, entry...);
    };
    if constexpr (IsKeyed<PassOf<Rule, P>> && !has_tags<P>) {
      const auto* const entries =
          rule_.layer_table + tag_in(cells_.template held<PassOf<Rule, P>::key>(0).values[0]);
      Cells::for_layers(layers_, [&](int layer) { run_rows(layer, load_unchanging(entries + layer)); });
    } else if constexpr (IsKeyed<PassOf<Rule, P>>) {
      LayerEntries<Rule, V>& entries = entries_[P];
      entries.refresh();
      if (entries.is_empty()) return;
      if (!entries.is_mixed()) {
        return Cells::for_layers(Cells::held_layers > 0 ? Cells::held_layers : layers_, [&](int layer) {
          run_rows(layer, entries.template of_layer<PassOf<Rule, P>::key>(rule_, cells_, layer));
        });
      }
      Cells::for_layers(layers_, run_rows);
    } else {
      Cells::for_layers(layers_, run_rows);
    }
  }

  const Rule& rule_;
  const TileTable& table_;
  Cells& cells_;
  const TileAxes<Rule, V>& axes_;
  int layers_;
  int threads_;
  int x_;
  int y_;
  unsigned thread_ = this_thread();
  LayerEntries<Rule, V> entries_[pass_count<Rule>];
};

}  // namespace stencilsim::cuda
