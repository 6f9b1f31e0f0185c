// A block's work in its tile's room: see room_image.hpp.
#pragma once

#include "kernels/core/launch.hpp"
#include "kernels/cuda/room_image.hpp"
#include "kernels/cuda/shared_layout.cuh"

namespace stencilsim::cuda {

template <class Rule>
inline constexpr bool may_have_room = has_sites<Rule> || HasNodes<Rule>;

/// `IsShared` promises that the room lies in shared memory. Its addresses are then cheaper.
template <class Rule, bool IsShared = false>
class Room {
  using Real = typename Rule::Real;

 public:
  /// The room of the tile that the block has loaded.
  __device__ __forceinline__ Room() : Room(SharedLayout<Rule>::room_address()) {
    if constexpr (IsShared) {
      address_.image = as_shared(address_.image);
      address_.values = as_shared(address_.values);
    }
  }

  /// The whole block calls this. The values come by copy_later(), and the room is ready after a barrier.
  __device__ __forceinline__ static void load(const Launch<Rule>& launch, const TileTable& table,
                                              const Work& work) {
    const Tile& tile = work.tile;
    const bool is_shared = tile.room_at >= 0;
    const std::byte* const original = table.images + std::int64_t{tile.image} * image_unit;
    std::byte* const copy = SharedLayout<Rule>::stage() + tile.room_at;
    Room room({is_shared ? copy : original,
               is_shared ? copy + tile.image_length * image_unit
                         : table.rooms.start + blockIdx.x * table.rooms.block_bytes,
               static_cast<int>(blockDim.x), launch.series.first_step(work.round)});
    room.for_items(is_shared ? tile.image_length : 0,
                   [&](int i) { copy_later<image_unit>(copy + i * image_unit, original + i * image_unit); });
    await_copies();
    __syncthreads();
    room.request_values(launch, work.round, is_shared);
    room.address_.threads = tile.warps * warp_lanes;
    if (this_thread() == 0) SharedLayout<Rule>::room_address() = room.address_;
  }

  [[nodiscard]] __device__ __forceinline__ static ThreadEntry own_entry(const TileTable& table,
                                                                        const Tile& tile) {
    const auto* const end =
        reinterpret_cast<const ThreadEntry*>(table.images + std::int64_t{tile.image} * image_unit);
    return end[static_cast<int>(this_thread()) - tile.warps * warp_lanes];
  }
  [[nodiscard]] __device__ __forceinline__ Real* values() const {
    return reinterpret_cast<Real*>(address_.values);
  }

  __device__ __forceinline__ void store(Real* states) const {
    for_states([&](const StateRun& run, int i) {
      if (run.is_owned != 0) store_past_cache(states + run.first_state + i, values()[run.place + i]);
    });
  }

  /// A whole warp calls this, with its cells exposed. Returns whether any were driven.
  __device__ __forceinline__ bool run_sites(int first_field, const SiteTables<void>& tables, int step) const {
    const WarpSites sites = header().sites[this_thread() / warp_lanes][first_field];
    const RoomSite* const list = at(header().site_list);
    const int signals = header().signals + (step - address_.first_step) * header().drive_count;
    __syncwarp();
#pragma unroll 1
    for (int i = sites.first_drive + lane(); i < sites.end_drive; i += warp_lanes) {
      const Real signal = values()[signals + i];
      const RoomSite site = list[i];
      Real& value = values()[site.place];
      value = (site.sets ? Real{0} : value) + signal;
    }
    __syncwarp();
    Real* const row = static_cast<Real*>(tables.taps) + std::int64_t{step} * tables.tap_count;
#pragma unroll 1
    for (int i = sites.first_tap + lane(); i < sites.end_tap; i += warp_lanes) {
      const RoomSite site = list[i];
      store_past_cache(row + site.column, values()[site.place]);
    }
    __syncwarp();
    return uniform(sites.end_drive) > 0;
  }

  /// A thread takes a branch.
  __device__ __forceinline__ void advance_branches(const Rule& rule) const {
    const auto* const branches = reinterpret_cast<decltype(Rule::branches)>(at(header().branches));
    const auto* const layers = reinterpret_cast<decltype(Rule::layer_table)>(at(header().layers));
    const BranchPlaces* const all_places = at(header().branch_places);
    Real* const results = values() + header().branch_values;
    for_items(header().branch_places.count, [&](int i) {
      const auto branch = branches[i];
      const BranchPlaces places = all_places[i];
      AtEdges<Real> taken;
#pragma unroll
      for (int side = 0; side < NodeEdge::count; ++side) taken[side] = values()[places.taken[side]];
      results[i] = rule.advance(branch, layers + branch.first_layer, taken, values() + places.states);
    });
  }

  /// A thread takes an edge, and adds up what the branches at both its ends give it.
  __device__ __forceinline__ void set_edges() const {
    const int edges = header().edges.count;
    const int length = header().terms.count;
    const int* const places = at(header().edges);
    const auto* const terms = reinterpret_cast<const EdgeTerm<Real>*>(at(header().terms));
    for_items(edges, [&](int edge) {
      Real sums[2]{};
#pragma unroll 3
      for (int i = 0; i < length; ++i) {
#pragma unroll
        for (int end = 0; end < 2; ++end) {
          const EdgeTerm<Real> term = terms[(2 * i + end) * edges + edge];
          sums[end] = give(term.weight, values()[term.place], sums[end]);
        }
      }
      values()[places[edge]] = sums[0] + sums[1];
    });
  }

 private:
  __device__ __forceinline__ explicit Room(const RoomAddress& address) : address_(address) {}

  __device__ __forceinline__ static int lane() { return static_cast<int>(this_thread() % warp_lanes); }

  [[nodiscard]] __device__ __forceinline__ const RoomHeader& header() const {
    return *reinterpret_cast<const RoomHeader*>(address_.image);
  }
  template <class T>
  [[nodiscard]] __device__ __forceinline__ const T* at(ImageArray<T> array) const {
    return reinterpret_cast<const T*>(address_.image + array.offset);
  }

  __device__ __forceinline__ void request_values(const Launch<Rule>& launch, int round,
                                                 bool is_shared) const {
    const auto request = [&](int place, const Real* from) {
      copy_later<sizeof(Real)>(values() + place, from, is_shared);
    };
    const SiteTables<void>& tables = launch.series.tables;
    const int count = header().drive_count;
    for_items(count * launch.series.steps_of(round), [&](int i) {
      const std::int64_t step = address_.first_step + i / count;
      request(header().signals + i, static_cast<const Real*>(tables.signals) + step * tables.signal_count +
                                        at(header().site_list)[i % count].column);
    });
    if constexpr (HasNodes<Rule>) {
      const Real* const states = launch.template in<node_field<Rule>>(round);
      for_states([&](const StateRun& run, int i) { request(run.place + i, states + run.first_state + i); });
    }
  }

  template <class Visit>
  __device__ __forceinline__ void for_items(int count, const Visit& visit) const {
#pragma unroll 1
    for (int i = static_cast<int>(this_thread()); i < count; i += address_.threads) visit(i);
  }

  /// A warp takes a run.
  template <class Visit>
  __device__ __forceinline__ void for_states(const Visit& visit) const {
    const StateRun* const runs = at(header().runs);
    for_items(header().runs.count * warp_lanes, [&](int item) {
      const StateRun run = runs[item / warp_lanes];
#pragma unroll 1
      for (int i = lane(); i < static_cast<int>(run.count); i += warp_lanes) visit(run, i);
    });
  }

  RoomAddress address_;
};

}  // namespace stencilsim::cuda
