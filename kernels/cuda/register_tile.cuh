// One thread's share of a tile that stays in registers for all the steps of a round. Values cross between
// lanes by shuffles and between warps through shared memory. Every index below is a constant once the loops
// are unrolled: a variable one would move the tile to local memory.
#pragma once

#include "kernels/core/engine.hpp"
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
  using Word = Pack<Real, columns>;
  template <int F>
  using Field = FieldOf<Rule, F, with>;

 public:
  __device__ __forceinline__ RegisterTile(const Series<Rule>& series, const TileTable& table)
      : series_(series),
        launch_(series.whole),
        table_(table),
        bank_(reinterpret_cast<Word*>(table.spilled_banks != nullptr
                                          ? table.spilled_banks + tile().bank * table.bank_bytes
                                          : Shared::stage())),
        x_(tile().owned.x - table.rim.west + lane() * columns),
        y_(tile().owned.y - table.rim.south + warp() * rows) {}

  __device__ __forceinline__ void run(const TileQueue& queue) {
    if constexpr (has_sites)
      site_entry_ = tile().site_list < 0 ? 0 : table_.sites.thread_entries[tile().site_list + thread_];
    load();
    queue.look_ahead(!has_layers);
    const int first = series_.first_step(round());
    const int end = series_.first_step(round() + 1);
    // Most tiles of all are bare and without sites, so they get a loop without a branch.
    if (!has_sites || (V == 0 && tile().site_list < 0)) {
      take_steps<false>(first, end);
    } else if constexpr (has_sites) {
      if (site_entry_ != 0) fetch_drives_early(first, end);
      take_steps<true>(first, end);
    }
    store();
  }

 private:
  static constexpr bool has_sites = std::ranges::any_of(Rule::fields, &FieldSpec::has_sites);

  template <bool WithSites>
  __device__ __forceinline__ void take_steps(int first, int end) {
#pragma unroll 1
    for (int step = first; step < end; ++step) {
      for_constants<pass_count<Rule>>([&]<int P>() {
        share_edges<P>();
        run_pass<P>(step);
        if constexpr (WithSites) run_sites<P>(step);
      });
    }
  }

  /// What follows from the result is worked out where it is used. The compiler would otherwise do so once,
  /// before a loop, and then spill it for lack of registers.
  __device__ __forceinline__ static int afresh(int value) {
    asm volatile("" : "+r"(value));
    return value;
  }
  __device__ __forceinline__ static int this_thread() {
    int thread = 0;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
    return thread;
  }

  __device__ __forceinline__ int lane() const { return thread_ % warp_lanes; }
  __device__ __forceinline__ int warp() const { return thread_ / warp_lanes; }
  // They are read again where they are needed, which spares registers.
  __device__ __forceinline__ static const Tile& tile() { return Shared::desk().now.tile; }
  __device__ __forceinline__ static int round() { return Shared::desk().now.round; }
  __device__ __forceinline__ static typename Exchange::Row* edges() {
    return reinterpret_cast<typename Exchange::Row*>(Shared::edges());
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
    const int height = launch_.extent.height;
    int y = wrapped(y_, height);
    STENCILSIM_UNROLL
    for (int r = 0; r < rows; ++r, y = y + 1 == height ? 0 : y + 1) {
      for_constants<field_count<Rule>>([&]<int F>() {
        if constexpr (Field<F>::loaded && ((kind_of<F> == Kinds) || ...)) visit.template operator()<F>(r, y);
      });
    }
  }

  /// fetch<F>(values, y) gives this thread's word of a row. Layered fields go with the sparse ones.
  template <Kind... Kinds, class Fetch>
  __device__ __forceinline__ void load_with(const Fetch& fetch) {
    const int now = round();
    if constexpr (has_layers && ((Kinds == Kind::sparse) || ...)) {
#pragma unroll 1
      for (int layer = 0; layer < launch_.layers; ++layer) {
        // All loads first: each store to the bank would otherwise wait for its own.
        for_loaded_rows<Kind::layered>([&]<int F>(int r, int y) {
          cells_[F][r] =
              fetch.template operator()<F>(series_.template in<F>(now) + layer * launch_.layer_size, y);
        });
        for_loaded_rows<Kind::layered>([&]<int F>(int r, int /*y*/) { banked<F>(layer, r) = cells_[F][r]; });
      }
    }
    for_loaded_rows<Kinds...>([&]<int F>(int r, int y) {
      cells_[F][r] = fetch.template operator()<F>(series_.template in<F>(now), y);
    });
  }

  __device__ __forceinline__ void load_words(int x) {
    const auto whole_word = [&]<int F>(const Real* values, int y) {
      return *reinterpret_cast<const Word*>(values + launch_.template index<F>(x, y));
    };
    load_with<Kind::sparse>(whole_word);
    if constexpr (has_copy_engine && !has_layers && columns == thread_shape<Rule, 0>.columns) {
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
    const int width = launch_.extent.width;
    const int x = wrapped(x_, width);
    if (x % columns == 0 && x + columns <= width) return load_words(x);
    int xs[columns];
    STENCILSIM_UNROLL
    for (int k = 0; k < columns; ++k) xs[k] = k == 0 ? x : (xs[k - 1] + 1 == width ? 0 : xs[k - 1] + 1);
    load_with<Kind::dense, Kind::sparse>([&]<int F>(const Real* values, int y) {
      Word word;
      STENCILSIM_UNROLL
      for (int k = 0; k < columns; ++k) word.values[k] = values[launch_.template index<F>(xs[k], y)];
      return word;
    });
  }

  template <int F>
  __device__ __forceinline__ void store_row(int r, int now) const {
    const std::int64_t index = launch_.template index<F>(x_, y_ + r);
    if (!launch_.template is_stored<F>(index)) return;
    if constexpr (Field<F>::layered) {
#pragma unroll 1
      for (int layer = 0; layer < launch_.layers; ++layer) {
        *reinterpret_cast<Word*>(series_.template out<F>(now) + layer * launch_.layer_size + index) =
            banked<F>(layer, r);
      }
    } else {
      *reinterpret_cast<Word*>(series_.template out<F>(now) + index) = cells_[F][r];
    }
  }

  /// A word that crosses the grid's east side ends in padding, which nothing reads.
  __device__ __forceinline__ void store() const {
    const Region owned = tile().owned;
    const int now = round();
    if (x_ < owned.x || x_ >= owned.x + owned.width) return;
    // It turns NaN with any value that is not finite.
    Real watch = 0;
    STENCILSIM_UNROLL
    for (int r = 0; r < rows; ++r) {
      if (!owns_row(owned, r)) continue;
      for_constants<field_count<Rule>>([&]<int F>() {
        if constexpr (Field<F>::stored) store_row<F>(r, now);
      });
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
      if (is_bad && owns_row(owned, i / columns) && x_ + i % columns < owned.x + owned.width) first = i;
    }
    if (first == rows * columns) return;
    const Fault::Key key =
        Fault{series_.first_step(now + 1), x_ + first % columns, y_ + first / columns}.key();
    // Once all is NaN, an atomic from every thread would take far longer than the launch.
    if (key < *launch_.fault) atomicMin(launch_.fault, key);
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
          edges()[Exchange::template first_row<P, F> + i][warp()][lane()] =
              cells_[F][i < south ? rows - south + i : i - south];
        }
      });
      __syncthreads();
    }
  }

  /// Beyond the tile's border it finds some other cell's value. What comes of that stays in the rim.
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
        const int other = (tile.warp() + (row < 0 ? -1 : 1)) & (block_warps - 1);
        return edges()[edge][other][(tile.lane() + lanes_east) & (warp_lanes - 1)].values[column];
      }
      const Real value = tile.cells_[F][row].values[column];
      if (lanes_east > 0) return __shfl_down_sync(~0U, value, lanes_east);
      if (lanes_east < 0) return __shfl_up_sync(~0U, value, -lanes_east);
      return value;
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
      STENCILSIM_UNROLL
      for (int r = 0; r < rows; ++r) run_row<P>(r, step, 0);
    } else if constexpr (has_layers) {
#pragma unroll 1
      for (int layer = 0; layer < launch_.layers; ++layer) {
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

  /// The whole block would otherwise wait for memory in each step.
  __device__ __forceinline__ void fetch_drives_early(int first, int end) const {
#pragma unroll 1
    for (int field = 0; field < site_fields; ++field) {
      if ((site_entry_ >> field & 1) == 0) continue;
      const ThreadSites sites = sites_of(field);
#pragma unroll 1
      for (int r = 0; r < rows; ++r) {
        if ((sites.driven_rows >> r & 1) == 0) continue;
#pragma unroll 1
        for (int step = first; step < end; ++step)
          asm volatile("prefetch.global.L1 [%0];" ::"l"(drive_words(sites, step) + r));
      }
    }
  }

  template <int P>
  __device__ __forceinline__ void run_sites(int step) {
    if constexpr (sites_after<Rule, P> != 0) {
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
        if ((sites.tapped_rows >> r & 1) != 0) tap[r] = cells_[F][r];
      }
    }
  }

  const Series<Rule>& series_;
  const Launch<Rule>& launch_;
  const TileTable& table_;
  unsigned thread_ = this_thread();
  Word* bank_;
  int x_;
  int y_;
  int site_entry_ = 0;
  Word cells_[field_count<Rule>][rows]{};
};

}  // namespace stencilsim::cuda
