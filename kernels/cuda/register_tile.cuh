// One thread's share of a tile that stays in registers for all the steps of a launch. Values cross between
// lanes by shuffles and between warps through shared memory. Every index below is a constant once the loops
// are unrolled: a variable one would move the tile to local memory.
#pragma once

#include "kernels/core/engine.hpp"
#include "kernels/cuda/edge_exchange.cuh"
#include "kernels/cuda/tile_plan.hpp"

#define STENCILSIM_UNROLL _Pragma("unroll")

namespace stencilsim::cuda {

/// A TilePlan on the device.
struct TileTable {
  const Tile* tiles;
  const int* site_starts;
  const Site* sites;
  Margin rim;
  /// Where the tiles' banks lie if there are too many layers for shared memory; otherwise null.
  std::byte* spilled_banks;
  std::int64_t bank_bytes;
};

template <class Rule, int V>
class RegisterTile {
  using Real = typename Rule::Real;
  using Exchange = EdgeExchange<Rule, V>;
  static constexpr Features with = Rule::variants[V].features;
  static constexpr int columns = thread_shape<Rule, V>.columns;
  static constexpr int rows = thread_shape<Rule, V>.rows;
  static constexpr bool has_layers = bank_bytes_per_layer<Rule, V> > 0;
  using Word = Pack<Real, columns>;
  template <int F>
  using Field = FieldOf<Rule, F, with>;

 public:
  __device__ __forceinline__ RegisterTile(const Launch<Rule>& launch, const TileTable& table,
                                          const Tile& tile, void* shared)
      : launch_(launch),
        table_(table),
        tile_(tile),
        edges_(static_cast<typename Exchange::Row*>(shared)),
        bank_(reinterpret_cast<Word*>(table.spilled_banks != nullptr
                                          ? table.spilled_banks + tile.bank * table.bank_bytes
                                          : static_cast<std::byte*>(shared) + edge_bytes<Rule>)),
        x_(tile.owned.x - table.rim.west + lane() * columns),
        y_(tile.owned.y - table.rim.south + warp() * rows) {}

  __device__ __forceinline__ void run() {
    load();
    const bool has_sites = tile_.site_list >= 0;
#pragma unroll 1
    for (int step = launch_.first_step; step < launch_.first_step + launch_.steps; ++step) {
      for_constants<pass_count<Rule>>([&]<int P>() {
        share_edges<P>();
        run_pass<P>(step);
        if (has_sites) run_sites<P>(step);
      });
    }
    store();
  }

 private:
  __device__ __forceinline__ static int lane() { return threadIdx.x % warp_lanes; }
  __device__ __forceinline__ static int warp() { return threadIdx.x / warp_lanes; }

  template <int F>
  __device__ __forceinline__ Word& banked(int layer, int r) const {
    return bank_[((layer * layered_count<Rule> + F - first_layered<Rule>)*rows + r) * block_threads +
                 threadIdx.x];
  }

  /// Calls visit<F>(r, y) for each of the loaded fields that are layered, or are not.
  template <bool Layered, class Visit>
  __device__ __forceinline__ void for_loaded_rows(const Visit& visit) const {
    const int height = launch_.extent.height;
    int y = wrapped(y_, height);
    STENCILSIM_UNROLL
    for (int r = 0; r < rows; ++r, y = y + 1 == height ? 0 : y + 1) {
      for_constants<field_count<Rule>>([&]<int F>() {
        if constexpr (Field<F>::loaded && Field<F>::layered == Layered) visit.template operator()<F>(r, y);
      });
    }
  }

  /// fetch<F>(values, y) gives this thread's word of a row.
  template <class Fetch>
  __device__ __forceinline__ void load_with(const Fetch& fetch) {
    if constexpr (has_layers) {
#pragma unroll 1
      for (int layer = 0; layer < launch_.layers; ++layer) {
        // All loads first: each store to the bank would otherwise wait for its own.
        for_loaded_rows<true>([&]<int F>(int r, int y) {
          cells_[F][r] = fetch.template operator()<F>(launch_.in[F] + layer * launch_.layer_size, y);
        });
        for_loaded_rows<true>([&]<int F>(int r, int /*y*/) { banked<F>(layer, r) = cells_[F][r]; });
      }
    }
    for_loaded_rows<false>(
        [&]<int F>(int r, int y) { cells_[F][r] = fetch.template operator()<F>(launch_.in[F], y); });
  }

  __device__ __forceinline__ void load() {
    const int width = launch_.extent.width;
    const int x = wrapped(x_, width);
    if (x % columns == 0 && x + columns <= width) {
      load_with([&]<int F>(const Real* values, int y) {
        return *reinterpret_cast<const Word*>(values + launch_.template index<F>(x, y));
      });
      return;
    }
    int xs[columns];
    STENCILSIM_UNROLL
    for (int k = 0; k < columns; ++k) xs[k] = k == 0 ? x : (xs[k - 1] + 1 == width ? 0 : xs[k - 1] + 1);
    load_with([&]<int F>(const Real* values, int y) {
      Word word;
      STENCILSIM_UNROLL
      for (int k = 0; k < columns; ++k) word.values[k] = values[launch_.template index<F>(xs[k], y)];
      return word;
    });
  }

  template <int F>
  __device__ __forceinline__ void store_row(int r) const {
    const std::int64_t index = launch_.template index<F>(x_, y_ + r);
    if (!launch_.template is_stored<F>(index)) return;
    if constexpr (Field<F>::layered) {
#pragma unroll 1
      for (int layer = 0; layer < launch_.layers; ++layer) {
        *reinterpret_cast<Word*>(launch_.out[F] + layer * launch_.layer_size + index) = banked<F>(layer, r);
      }
    } else {
      *reinterpret_cast<Word*>(launch_.out[F] + index) = cells_[F][r];
    }
  }

  /// A word that crosses the grid's east side ends in padding, which nothing reads.
  __device__ __forceinline__ void store() const {
    const Region owned = tile_.owned;
    if (x_ < owned.x || x_ >= owned.x + owned.width) return;
    int first_fault = rows * columns;
    STENCILSIM_UNROLL
    for (int r = rows - 1; r >= 0; --r) {
      if (y_ + r < owned.y || y_ + r >= owned.y + owned.height) continue;
      for_constants<field_count<Rule>>([&]<int F>() {
        if constexpr (Field<F>::stored) store_row<F>(r);
      });
      STENCILSIM_UNROLL
      for (int k = columns - 1; k >= 0; --k) {
        const bool is_bad = !isfinite(cells_[watched_field<Rule>][r].values[k]);
        if (is_bad && x_ + k < owned.x + owned.width) first_fault = r * columns + k;
      }
    }
    if (first_fault == rows * columns) return;
    const Fault::Key key = launch_.fault_at(x_ + first_fault % columns, y_ + first_fault / columns);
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
          edges_[Exchange::template first_row<P, F> + i][warp()][lane()] =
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
        const int other = (warp() + (row < 0 ? -1 : 1)) & (block_warps - 1);
        return tile.edges_[edge][other][(lane() + lanes_east) & (warp_lanes - 1)].values[column];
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

  /// A thread works through its sites alone, while its block waits. So the next site is fetched during this
  /// one, and the next step's signal during this step.
  template <int P>
  __device__ __forceinline__ void run_sites(int step) {
    for_constants<field_count<Rule>>([&]<int F>() {
      if constexpr ((sites_after<Rule, P> >> F & 1) != 0) {
        static_assert(F < site_fields, "fields with sites come first");
        const int* range = table_.site_starts + tile_.site_list + threadIdx.x * site_fields + F;
        const int end = range[1];
#pragma unroll 1
        for (int i = range[0]; i < end; ++i) {
          const Site site = table_.sites[i];
          if (i + 1 < end) prefetch(table_.sites + i + 1);
          run_site<F>(site, step);
        }
      }
    });
  }

  __device__ __forceinline__ static void prefetch(const void* address) {
    asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
  }

  template <int F>
  __device__ __forceinline__ void run_site(const Site& site, int step) {
    Real value = 0;
    STENCILSIM_UNROLL
    for (int k = 0; k < columns; ++k) {
      Real in_row = cells_[F][0].values[k];
      STENCILSIM_UNROLL
      for (int r = 1; r < rows; ++r) in_row = r == site.y ? cells_[F][r].values[k] : in_row;
      value = k == site.x ? in_row : value;
    }
    const SiteTables<Real>& tables = launch_.tables;
    value = tables.apply(site, step, value);
    if (site.action == SiteAction::record) return;
    if (step + 1 < launch_.first_step + launch_.steps)
      prefetch(tables.signals + std::int64_t{step + 1} * tables.signal_count + site.column);
    const int chosen = site.y * columns + site.x;
    STENCILSIM_UNROLL
    for (int i = 0; i < rows * columns; ++i) {
      Real& cell = cells_[F][i / columns].values[i % columns];
      cell = i == chosen ? value : cell;
    }
  }

  const Launch<Rule>& launch_;
  const TileTable& table_;
  const Tile& tile_;
  typename Exchange::Row* edges_;
  Word* bank_;
  int x_;
  int y_;
  Word cells_[field_count<Rule>][rows]{};
};

}  // namespace stencilsim::cuda
