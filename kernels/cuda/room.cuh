// A block's work in its tile's room: see room_image.hpp.
#pragma once

#include "kernels/core/launch.hpp"
#include "kernels/cuda/room_image.hpp"
#include "kernels/cuda/shared_layout.cuh"

namespace stencilsim::cuda {

template <class Rule>
__device__ __forceinline__ bool has_room(const Tile& tile) {
  return (has_sites<Rule> || HasNodes<Rule>) && tile.image_length > 0;
}

/// `IsShared` promises that the room lies in shared memory. Its addresses are then cheaper.
template <class Rule, bool IsShared = false>
class Room {
  using Real = typename Rule::Real;

 public:
  /// The room of the tile that the block has loaded.
  __device__ __forceinline__ Room() : Room(SharedLayout<Rule>::room_address()) {
    if constexpr (IsShared) {
      address_.image = in_shared(address_.image);
      address_.values = in_shared(address_.values);
    }
  }

  /// The tile's threads call this. The values come by copy_later(), and are ready after a barrier.
  __device__ __forceinline__ static void load(const Launch<Rule>& launch, const TileTable& table,
                                              const Work& work) {
    const Tile& tile = work.tile;
    const bool is_shared = tile.room_at >= 0;
    const std::byte* const original = table.images + std::int64_t{tile.image} * image_unit;
    std::byte* const copy = SharedLayout<Rule>::stage() + tile.room_at * image_unit;
    Room room({is_shared ? copy : original,
               is_shared ? copy + tile.image_length * image_unit
                         : table.rooms.start + blockIdx.x * table.rooms.block_bytes,
               launch.series.first_step(work.round), 0, launch.series.first_step(work.round + 1) - 1,
               static_cast<short>(tile.warps * warp_lanes), false});
    // The image comes first. Each look into its lists would otherwise be a trip to main memory.
    room.for_items(is_shared ? tile.image_length : 0,
                   [&](int i) { copy_later<image_unit>(copy + i * image_unit, original + i * image_unit); });
    await_copies();
    sync_first_threads(room.address_.threads);
    room.address_.sheet_length = room.header().sheet_length;
    room.address_.has_nodes = room.header().edges.count > 0;
    room.request_values(launch, work.round, is_shared);
    if (this_thread() == 0) SharedLayout<Rule>::room_address() = room.address_;
  }

  [[nodiscard]] __device__ __forceinline__ static ThreadEntry own_entry(const TileTable& table,
                                                                        const Tile& tile) {
    const auto* const end =
        reinterpret_cast<const ThreadEntry*>(table.images + std::int64_t{tile.image} * image_unit);
    return end[static_cast<int>(this_thread()) - tile.warps * warp_lanes];
  }
  [[nodiscard]] __device__ __forceinline__ bool has_nodes() const { return address_.has_nodes; }

  [[nodiscard]] __device__ __forceinline__ bool is_last(int step) const { return step == address_.last_step; }

  [[nodiscard]] __device__ __forceinline__ RoomItem item(ThreadEntry entry, int duty) const {
    const auto* const items = reinterpret_cast<const RoomItem*>(&header() + 1);
    return items[entry.first_item() + __popc(entry.duties_before(duty))];
  }
  [[nodiscard]] __device__ __forceinline__ Real* values() const {
    return reinterpret_cast<Real*>(address_.values);
  }
  /// The values, so shifted that places in the first sheet lead to the sheet of this step.
  [[nodiscard]] __device__ __forceinline__ Real* values_of_step(int step) const {
    return values() + (step - address_.first_step) * address_.sheet_length;
  }

  /// Stores the taps and the nodes' states. The tile's threads call this, after a barrier.
  __device__ __forceinline__ void store(const Launch<Rule>& launch, int round) const {
    const SiteTables<void>& tables = launch.series.tables;
    for_sites(header().taps, launch.series.steps_of(round), [&](Real* value, std::int64_t step, int column) {
      store_past_cache(static_cast<Real*>(tables.taps) + step * tables.tap_count + column, *value);
    });
    if constexpr (HasNodes<Rule>) {
      Real* const states = launch.template out<node_field<Rule>>(round);
      for_states(true, [&](Real* value, std::int64_t state) { store_past_cache(states + state, *value); });
    }
  }

  /// Advances the layers for the coming step. A thread takes a branch, counting from the last thread.
  __device__ __forceinline__ void prepare_branches(const Rule& rule) const {
    const int count = header().layered_branches;
    const auto* const branches = reinterpret_cast<decltype(Rule::branches)>(at(header().branches));
    const auto* const layers = reinterpret_cast<decltype(Rule::layer_table)>(at(header().layers));
    const BranchPlaces* const all_places = at(header().branch_places);
    Real* const totals = values() + header().layer_totals;
#pragma unroll 1
    for (int i = address_.threads - 1 - static_cast<int>(this_thread()); i < count; i += address_.threads) {
      const auto& branch = branches[i];
      totals[i] =
          rule.advance_layers(branch.layers, layers + branch.first_layer, values() + all_places[i].states);
    }
  }

  /// A thread takes a branch.
  template <Features With>
  __device__ __forceinline__ void advance_branches(const Rule& rule) const {
    const auto* const branches = reinterpret_cast<decltype(Rule::branches)>(at(header().branches));
    const BranchPlaces* const all_places = at(header().branch_places);
    const Real* const totals = values() + header().layer_totals;
    const int layered = header().layered_branches;
    Real* const results = values() + header().branch_values;
    for_items(header().branch_places.count, [&](int i) {
      const BranchPlaces places = all_places[i];
      AtEdges<Real> taken;
#pragma unroll
      for (int side = 0; side < NodeEdge::count; ++side) taken[side] = values()[places.taken[side]];
      results[i] = rule.template advance<With>(branches[i], taken, i < layered ? totals[i] : 0,
                                               values()[places.states]);
    });
  }

  /// A thread takes an edge, and adds up what the branches at both its ends give it.
  __device__ __forceinline__ void set_edges() const {
    const int edges = header().edges.count;
    const int length = header().terms.count;
    const int* const places = at(header().edges);
    const auto* const terms = reinterpret_cast<const EdgeTerms<Real>*>(at(header().terms));
    for_items(edges, [&](int edge) {
      Real sums[2]{};
#pragma unroll 1
      for (int first = 0; first < length; first += terms_at_once) {
        EdgeTerms<Real> some[terms_at_once];
        STENCILSIM_UNROLL
        for (int i = 0; i < terms_at_once; ++i) some[i] = terms[(first + i) * edges + edge];
        STENCILSIM_UNROLL
        for (int i = 0; i < 2 * terms_at_once; ++i) {
          const EdgeTerm<Real> term = some[i / 2].of_end[i % 2];
          sums[i % 2] = give(term.weight, values()[term.place], sums[i % 2]);
        }
      }
      values()[places[edge]] = sums[0] + sums[1];
    });
  }

 private:
  __device__ __forceinline__ explicit Room(const RoomAddress& address) : address_(address) {}

  /// The same address, derived so that the compiler sees where it leads.
  __device__ __forceinline__ static std::byte* in_shared(const std::byte* address) {
    return SharedLayout<Rule>::start() + static_cast<int>(address - SharedLayout<Rule>::start());
  }

  [[nodiscard]] __device__ __forceinline__ const RoomHeader& header() const {
    return *reinterpret_cast<const RoomHeader*>(address_.image);
  }
  template <class T>
  [[nodiscard]] __device__ __forceinline__ const T* at(ImageArray<T> array) const {
    return reinterpret_cast<const T*>(address_.image + array.offset);
  }

  __device__ __forceinline__ void request_values(const Launch<Rule>& launch, int round,
                                                 bool is_shared) const {
    const SiteTables<void>& tables = launch.series.tables;
    const auto* const signals = static_cast<const Real*>(tables.signals);
    for_sites(
        header().drives, launch.series.steps_of(round), [&](Real* value, std::int64_t step, int column) {
          if (column >= 0)
            return copy_later<sizeof(Real)>(value, signals + step * tables.signal_count + column, is_shared);
          // Adding this changes no number, not even a zero.
          *value = -Real{0};
        });
    if constexpr (HasNodes<Rule>) {
      const Real* const states = launch.template in<node_field<Rule>>(round);
      for_states(false, [&](Real* value, std::int64_t state) {
        copy_later<sizeof(Real)>(value, states + state, is_shared);
      });
    }
  }

  template <class Visit>
  __device__ __forceinline__ void for_items(int count, const Visit& visit) const {
#pragma unroll 1
    for (int i = static_cast<int>(this_thread()); i < count; i += address_.threads) visit(i);
  }

  /// Calls visit(the site's value in a sheet, that sheet's step, the site's column).
  template <class Visit>
  __device__ __forceinline__ void for_sites(ImageArray<RoomSite> sites, int steps, const Visit& visit) const {
    for_items(sites.count, [&](int i) {
      const RoomSite site = at(sites)[i];
#pragma unroll 1
      for (int step = address_.first_step; step < address_.first_step + steps; ++step)
        visit(values_of_step(step) + site.place, step, site.column);
    });
  }

  /// Calls visit(a state in the room, its index in the field).
  template <class Visit>
  __device__ __forceinline__ void for_states(bool only_owned, const Visit& visit) const {
    const unsigned* const indices = at(header().states);
    const int count = only_owned ? header().owned_states : header().states.count;
    Real* const states = values() + header().state_values;
#pragma unroll 4
    for (int i = static_cast<int>(this_thread()); i < count; i += address_.threads)
      visit(states + i, indices[i]);
  }

  RoomAddress address_;
};

}  // namespace stencilsim::cuda
