// One thread's share of a tile that stays in registers for all the steps of a round. Values cross between
// lanes by shuffles and between warps through shared memory. Every index below is a constant once the loops
// are unrolled: a variable one would move the tile to local memory.
#pragma once

#include "kernels/core/launch.hpp"
#include "kernels/cuda/node_room.cuh"
#include "kernels/cuda/shared_layout.cuh"

#define STENCILSIM_UNROLL _Pragma("unroll")

namespace stencilsim::cuda {

template <class Rule, int V>
class RegisterTile {
  using Real = typename Rule::Real;
  using Exchange = EdgeExchange<Rule, V>;
  using Shared = SharedLayout<Rule>;
  static constexpr Features with = Rule::variants[V].features;
  static constexpr int columns = thread_shape<Rule, V>.columns;
  static constexpr int rows = thread_shape<Rule, V>.rows;
  static constexpr bool has_layers = bank_bytes_per_layer<Rule, V> > 0;
  static constexpr bool has_nodes = runs_nodes<Rule, V>;
  /// Whether the tile needs the memory of the stage during its steps.
  static constexpr bool keeps_stage = has_layers || has_nodes;
  using Word = typename Exchange::Word;
  template <int F>
  using Field = FieldOf<Rule, F, with>;

 public:
  __device__ __forceinline__ RegisterTile(const Launch<Rule>& launch, const TileTable& table,
                                          TileQueue& queue)
      : series_(launch.series),
        queue_(queue),
        launch_(launch),
        table_(table),
        bank_(reinterpret_cast<Word*>(V + 1 == variant_count<Rule> && table.spilled_banks != nullptr
                                          ? table.spilled_banks + blockIdx.x * table.bank_bytes
                                          : Shared::stage())) {}

  __device__ __forceinline__ void run() {
    locate();
    if constexpr (has_sites)
      site_entry_ = tile().site_list < 0 ? 0 : table_.sites.thread_entries[tile().site_list + thread_];
    // The last tile's threads may still be storing from where this one's bank or room is.
    if constexpr (keeps_stage) __syncthreads();
    queue_.await_stage();
    if constexpr (has_nodes) load_nodes();
    load();
    // The barrier in there also keeps this tile's edges from those of the last.
    if constexpr (!keeps_stage) queue_.release_stage();
    // The rule sees the rows of the whole grid.
    locate();
    y_ += series_.first_row;
    const int first = series_.first_step(round());
    const int end = series_.first_step(round() + 1);
    // Most tiles of all are bare and without sites, so they get a loop without a branch.
    if (!has_sites || (V == 0 && tile().site_list < 0)) {
      take_steps<false>(first, end);
    } else if constexpr (has_sites) {
      take_steps<true>(first, end);
    }
    queue_.prepare_to_advance();
    locate();
    store();
    if constexpr (has_nodes) store_nodes();
    if constexpr (keeps_stage) queue_.release_stage();
  }

 private:
  static constexpr bool has_sites = std::ranges::any_of(Rule::fields, &FieldSpec::has_sites);

  template <bool WithSites>
  __device__ __forceinline__ void take_steps(int first, int end) {
#pragma unroll 1
    for (int step = first; step < end; ++step) {
      for_constants<pass_count<Rule>>([&]<int P>() {
        run_pass<P>(step);
        if constexpr (WithSites) run_sites<P>(step);
        if constexpr (has_nodes && has_nodes_after<Rule, P>) run_nodes();
      });
    }
  }

  /// Finds this thread's cells. Doing that again after the steps frees registers during them.
  __device__ __forceinline__ void locate() {
    thread_ = this_thread();
    x_ = tile().owned.x - table_.rim.west + lane() * columns;
    y_ = tile().owned.y - table_.rim.south + warp() * rows;
  }

  __device__ __forceinline__ int lane() const { return thread_ % warp_lanes; }
  __device__ __forceinline__ int warp() const { return thread_ / warp_lanes; }
  // The tile and its round are read again where they are needed, which spares registers.
  __device__ __forceinline__ const Tile& tile() const { return queue_.work().tile; }
  __device__ __forceinline__ int round() const { return queue_.work().round; }
  __device__ __forceinline__ Word& edge(int row, int warps_north = 0, int lanes_east = 0) const {
    Word* const own = reinterpret_cast<Word*>(Shared::edges()) + thread_;
    return own[Exchange::guard_words + row * Exchange::row_words + warps_north * warp_lanes + lanes_east];
  }

  template <int F>
  __device__ __forceinline__ Word& banked(int layer, int r) const {
    return bank_[((layer * layered_count<Rule> + F - first_layered<Rule>)*rows + r) * block_threads +
                 thread_];
  }

  enum class Kind { dense, sparse, layered };
  template <int F>
  static constexpr Kind kind_of = Field<F>::layered        ? Kind::layered
                                  : Field<F>::feature == 0 ? Kind::dense
                                                           : Kind::sparse;

  /// Calls visit<F>(r, y) for each row of each loaded field of these kinds.
  template <Kind... Kinds, class Visit>
  __device__ __forceinline__ void for_loaded_rows(const Visit& visit) const {
    const int height = series_.extent.height;
    int y = wrapped(y_, height);
    STENCILSIM_UNROLL
    for (int r = 0; r < rows; ++r, y = y + 1 == height ? 0 : y + 1) {
      for_constants<field_count<Rule>>([&]<int F>() {
        if constexpr (Field<F>::loaded && ((kind_of<F> == Kinds) || ...)) visit.template operator()<F>(r, y);
      });
    }
  }

  /// fetch<F>(values, y, the word so far) gives this thread's word of a row. Layered fields go with the
  /// sparse ones.
  template <Kind... Kinds, class Fetch>
  __device__ __forceinline__ void load_with(const Fetch& fetch) {
    const int now = round();
    if constexpr (has_layers && ((Kinds == Kind::sparse) || ...)) {
#pragma unroll 1
      for (int layer = 0; layer < series_.layers; ++layer) {
        // All loads first: each store to the bank would otherwise wait for its own.
        for_loaded_rows<Kind::layered>([&]<int F>(int r, int y) {
          cells_[F][r] = fetch.template operator()<F>(
              launch_.template in<F>(now) + layer * series_.layer_size, y, banked<F>(layer, r));
        });
        for_loaded_rows<Kind::layered>([&]<int F>(int r, int /*y*/) { banked<F>(layer, r) = cells_[F][r]; });
      }
    }
    for_loaded_rows<Kinds...>([&]<int F>(int r, int y) {
      cells_[F][r] = fetch.template operator()<F>(launch_.template in<F>(now), y, cells_[F][r]);
    });
  }

  __device__ __forceinline__ void load_words(int x) {
    const auto whole_word = [&]<int F>(const Real* values, int y, const Word& /*so_far*/) {
      return load_past_cache<Word>(values + launch_.template index<F>(x, y));
    };
    load_with<Kind::sparse>(whole_word);
    if constexpr (is_hopper_or_later && !keeps_stage && columns == thread_shape<Rule, 0>.columns) {
      if (tile().is_staged != 0) {
        const Word* stage =
            reinterpret_cast<const Word*>(Shared::stage()) + warp() * rows * warp_lanes + lane();
        const int field_words = table_.stage_box.height * warp_lanes;
        return for_loaded_rows<Kind::dense>([&]<int F>(int r, int /*y*/) {
          cells_[F][r] = stage[stage_slot<Rule, F> * field_words + r * warp_lanes];
        });
      }
    }
    load_with<Kind::dense>(whole_word);
  }

  __device__ __forceinline__ void load() {
    const int width = series_.extent.width;
    const int x = wrapped(x_, width);
    if constexpr (columns > 1) {
      if (x % columns != 0 || x + columns > width) return load_cells(x, width);
    }
    load_words(x);
  }

  /// Loads across a seam that splits a word. A loop that shifts each column in keeps the code small.
  __device__ __forceinline__ void load_cells(int x, int width) {
#pragma unroll 1
    for (int k = 0, column = x; k < columns; ++k, column = column + 1 == width ? 0 : column + 1) {
      load_with<Kind::dense, Kind::sparse>([&]<int F>(const Real* values, int y, Word word) {
        STENCILSIM_UNROLL
        for (int i = 1; i < columns; ++i) word.values[i - 1] = word.values[i];
        word.values[columns - 1] = values[launch_.template index<F>(column, y)];
        return word;
      });
    }
  }

  template <int F>
  __device__ __forceinline__ void store_row(int r, int now) const {
    const std::int64_t index = launch_.template index<F>(x_, y_ + r);
    if (launch_.template is_stored<F>(index))
      store_past_cache(launch_.template out<F>(now) + index, cells_[F][r]);
  }

  __device__ __forceinline__ void store_layers(int r, int now) const {
    std::int64_t index = launch_.template index<first_layered<Rule>>(x_, y_ + r);
    if (!launch_.template is_stored<first_layered<Rule>>(index)) return;
#pragma unroll 1
    for (int layer = 0; layer < series_.layers; ++layer, index += series_.layer_size) {
      for_constants<field_count<Rule>, first_layered<Rule>>(
          [&]<int F>() { store_past_cache(launch_.template out<F>(now) + index, banked<F>(layer, r)); });
    }
  }

  /// A word that crosses the grid's east side ends in padding, which nothing reads.
  __device__ __forceinline__ void store() const {
    const Region owned = tile().owned;
    const int now = round();
    if (x_ < owned.x || x_ >= owned.x + owned.width) return;
    // The watch turns NaN with any value that is not finite.
    Real watch = 0;
    STENCILSIM_UNROLL
    for (int r = 0; r < rows; ++r) {
      if (!owns_row(owned, r)) continue;
      for_constants<first_layered<Rule>>([&]<int F>() {
        if constexpr (Field<F>::stored) store_row<F>(r, now);
      });
      if constexpr (has_layers) store_layers(r, now);
      STENCILSIM_UNROLL
      for (int k = 0; k < columns; ++k)
        watch = fused(cells_[watched_field<Rule>][r].values[k], Real{0}, watch);
    }
    if (watch != 0) report_fault(owned, now);
  }

  __device__ __forceinline__ bool owns_row(Region owned, int r) const {
    return y_ + r >= owned.y && y_ + r < owned.y + owned.height;
  }

  __device__ __forceinline__ void report_fault(Region owned, int now) const {
    int first = rows * columns;
    STENCILSIM_UNROLL
    for (int i = rows * columns - 1; i >= 0; --i) {
      const bool is_bad = !isfinite(cells_[watched_field<Rule>][i / columns].values[i % columns]);
      if (is_bad && owns_row(owned, i / columns) && series_.own_rows.contains(y_ + i / columns) &&
          x_ + i % columns < owned.x + owned.width)
        first = i;
    }
    if (first == rows * columns) return;
    const Fault::Key key =
        series_.fault_at(series_.first_step(now + 1), x_ + first % columns, y_ + first / columns);
    // Once all is NaN, an atomic from every thread would take far longer than the launch.
    if (key < *series_.fault) atomicMin(series_.fault, key);
  }

  template <int P>
  __device__ __forceinline__ void share_edges() const {
    using Pass = PassOf<Rule, P>;
    if constexpr (Exchange::template rows_of<P> > 0) {
      if constexpr (Exchange::shares_rows) __syncthreads();
      for_constants<field_count<Rule>>([&]<int F>() {
        constexpr int south = Field<F>::used ? Pass::template rows_south<F> : 0;
        constexpr int north = Field<F>::used ? Pass::template rows_north<F> : 0;
        static_assert(south <= rows && north <= rows, "a pass reaches past the next warp");
        STENCILSIM_UNROLL
        for (int i = 0; i < south + north; ++i) {
          edge(Exchange::template first_row<P, F> + i) = cells_[F][i < south ? rows - south + i : i - south];
        }
      });
      __syncthreads();
    }
  }

  /// Beyond the tile's border, a read finds some other cell's value. What comes of that stays in the rim.
  template <int P>
  struct Place {
    RegisterTile& tile;
    int r;
    int k;

    template <int F, int Dx, int Dy>
    __device__ __forceinline__ Real get() const {
      const int row = r + Dy;
      const int column = (k + Dx) & (columns - 1);
      const int lanes_east = (k + Dx - column) / columns;
      if (row < 0 || row >= rows) {
        constexpr int south = PassOf<Rule, P>::template rows_south<F>;
        const int edge = Exchange::template first_row<P, F> + south + (row < 0 ? row : row - rows);
        return tile.edge(edge, row < 0 ? -1 : 1, lanes_east).values[column];
      }
      const Real value = tile.cells_[F][row].values[column];
      if (lanes_east > 0) return __shfl_down_sync(~0U, value, lanes_east);
      if (lanes_east < 0) return __shfl_up_sync(~0U, value, -lanes_east);
      return value;
    }
    __device__ __forceinline__ auto step_values(int step) const
      requires HasStepValues<Rule>
    {
      return reinterpret_cast<const typename Rule::StepValues*>(
          Shared::step_values())[step - tile.table_.first_step];
    }
    template <int F>
    __device__ __forceinline__ void set(Real value) const {
      tile.cells_[F][r].values[k] = value;
    }
  };

  template <int P>
  __device__ __forceinline__ void run_row(int r, int step, int layer) {
    STENCILSIM_UNROLL
    for (int k = 0; k < columns; ++k) {
      update_cell<PassOf<Rule, P>, with>(launch_.rule, Place<P>{*this, r, k}, {x_ + k, y_ + r, step, layer});
    }
  }

  template <int P>
  __device__ __forceinline__ void run_pass(int step) {
    if constexpr (!is_per_layer<Rule, PassOf<Rule, P>>) {
      share_edges<P>();
      STENCILSIM_UNROLL
      for (int r = 0; r < rows; ++r) run_row<P>(r, step, 0);
    } else if constexpr (has_layers) {
      static_assert(PassOf<Rule, P>::read_count == 0, "a pass over layers reads no other cell");
#pragma unroll 1
      for (int layer = 0; layer < series_.layers; ++layer) {
        STENCILSIM_UNROLL
        for (int r = 0; r < rows; ++r) {
          for_constants<field_count<Rule>, first_layered<Rule>>(
              [&]<int F>() { cells_[F][r] = banked<F>(layer, r); });
          run_row<P>(r, step, layer);
          for_constants<field_count<Rule>, first_layered<Rule>>(
              [&]<int F>() { banked<F>(layer, r) = cells_[F][r]; });
        }
      }
    }
  }

  __device__ __forceinline__ const ThreadSites& sites_of(int field) const {
    const int entry = afresh(site_entry_);
    return table_.sites.records[(entry >> site_fields) + __popc(entry & ((1 << field) - 1))];
  }
  __device__ __forceinline__ const Word* drive_words(const ThreadSites& sites, int step) const {
    const SiteWords& words = table_.sites;
    return reinterpret_cast<const Word*>(static_cast<const Real*>(words.drives) +
                                         ((step - words.first_step) * words.drive_pitch + sites.first_drive));
  }

  /// The sites that act just before nodes lie at their edges, so other variants have none.
  template <int P>
  __device__ __forceinline__ void run_sites(int step) {
    if constexpr (sites_after<Rule, P> != 0 && (has_nodes || !has_nodes_after<Rule, P>)) {
      static_assert(sites_after<Rule, P> < 1 << site_fields, "fields with sites come first");
      if ((site_entry_ & sites_after<Rule, P>) == 0) return;
      for_constants<site_fields>([&]<int F>() {
        if constexpr ((sites_after<Rule, P> >> F & 1) != 0) {
          if ((site_entry_ >> F & 1) != 0) run_sites_of<F>(step);
        }
      });
    }
  }

  template <int F>
  __device__ __forceinline__ void run_sites_of(int step) {
    static_assert(rows <= 16 && rows * columns <= 32, "ThreadSites has a bit for each");
    const ThreadSites sites = sites_of(F);
    if (sites.set_cells != 0) {
      STENCILSIM_UNROLL
      for (int i = 0; i < rows * columns; ++i) {
        if ((sites.set_cells >> i & 1) != 0) cells_[F][i / columns].values[i % columns] = 0;
      }
    }
    if (sites.driven_rows != 0) {
      const Word* drive = drive_words(sites, step);
      STENCILSIM_UNROLL
      for (int r = 0; r < rows; ++r) {
        if ((sites.driven_rows >> r & 1) == 0) continue;
        const Word word = drive[r];
        // The whole block would otherwise wait for memory in each step.
        prefetch(drive + table_.sites.drive_pitch / columns + r);
        STENCILSIM_UNROLL
        for (int k = 0; k < columns; ++k) cells_[F][r].values[k] += word.values[k];
      }
    }
    if (sites.tapped_rows != 0) {
      const SiteWords& words = table_.sites;
      auto* tap = reinterpret_cast<Word*>(static_cast<Real*>(words.taps) +
                                          ((step - words.first_step) * words.tap_pitch + sites.first_tap));
      STENCILSIM_UNROLL
      for (int r = 0; r < rows; ++r) {
        if ((sites.tapped_rows >> r & 1) != 0) store_past_cache(tap + r, cells_[F][r]);
      }
    }
  }

  __device__ __forceinline__ NodeRoom<Rule> room() const {
    return {launch_.rule, table_.nodes, queue_.work().index};
  }

  /// Calls visit(slot, what the nodes take, what they give) for each of this thread's edges that has a node.
  template <class Visit>
  __device__ __forceinline__ void for_edges(const Visit& visit) {
    static_assert(2 * rows * columns <= ThreadEdges::most);
    const auto edges = __builtin_bit_cast(ThreadEdges, afresh(edges_));
    if (edges.bits == 0) return;
    EdgeSlot<Real>* slot = room().slots() + edges.first_slot;
    STENCILSIM_UNROLL
    for (int i = 0; i < rows * columns; ++i) {
      for_constants<2>([&]<int Axis>() {
        constexpr int taken = Rule::Nodes::taken[Axis];
        constexpr int given = Rule::Nodes::given[Axis];
        if ((edges.bits >> (2 * i + Axis) & 1) != 0)
          visit(*slot++, cells_[taken][i / columns].values[i % columns],
                cells_[given][i / columns].values[i % columns]);
      });
    }
  }

  __device__ __forceinline__ void load_nodes() {
    if (table_.nodes.rooms == nullptr || room().is_empty()) return;
    edges_ = __builtin_bit_cast(int, room().own_edges());
    room().load(launch_.template in<node_field<Rule>>(round()));
    // An edge may have a node at one end only, and adding −0 changes no bit.
    for_edges(
        [](EdgeSlot<Real>& slot, Real /*taken*/, Real& /*given*/) { slot = {0, {-Real{0}, -Real{0}}}; });
  }

  __device__ __forceinline__ void run_nodes() {
    if (edges_ == no_nodes) return;
    for_edges([](EdgeSlot<Real>& slot, Real taken, Real& /*given*/) { slot.taken = taken; });
    __syncthreads();
    room().advance();
    __syncthreads();
    for_edges(
        [](EdgeSlot<Real>& slot, Real /*taken*/, Real& given) { given = slot.given[0] + slot.given[1]; });
  }

  __device__ __forceinline__ void store_nodes() const {
    if (edges_ != no_nodes) room().store(launch_.template out<node_field<Rule>>(round()));
  }

  static constexpr int no_nodes = -1;

  const Series& series_;
  TileQueue& queue_;
  Launch<Rule> launch_;
  const TileTable& table_;
  unsigned thread_ = this_thread();
  Word* bank_;
  int x_ = 0;
  int y_ = 0;
  int site_entry_ = 0;
  /// This thread's ThreadEdges, unless the whole tile has no nodes.
  int edges_ = no_nodes;
  Word cells_[field_count<Rule>][rows]{};
};

}  // namespace stencilsim::cuda
