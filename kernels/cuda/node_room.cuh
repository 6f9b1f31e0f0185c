// A block's work on the nodes of its tile. A few neighbouring lanes take a node, and each of those a branch.
#pragma once

#include "kernels/cuda/shared_layout.cuh"

namespace stencilsim::cuda {

/// A barrier has to lie between any two of load(), advance() and store().
template <class Rule>
class NodeRoom {
  using Real = typename Rule::Real;
  static constexpr int node_lanes = 8;
  static constexpr int batch = 12;

 public:
  __device__ __forceinline__ NodeRoom(const Rule& rule, const NodeTable& table, int tile)
      : rule_(rule),
        table_(table),
        room_(table.rooms[tile]),
        values_(reinterpret_cast<Real*>(room_.shared_at >= 0
                                            ? SharedLayout<Rule>::stage() + room_.shared_at
                                            : table.spilled_rooms + blockIdx.x * table.room_bytes)) {}

  [[nodiscard]] __device__ __forceinline__ bool is_empty() const {
    return room_.first_node == room_.end_node;
  }
  [[nodiscard]] __device__ __forceinline__ ThreadEdges own_edges() const {
    return table_.thread_edges[room_.first_thread + this_thread()];
  }
  [[nodiscard]] __device__ __forceinline__ EdgeSlot<Real>* slots() const {
    return reinterpret_cast<EdgeSlot<Real>*>(values_);
  }

  __device__ __forceinline__ void load(const Real* states) const {
    for_own_nodes([&](const RoomNode node) {
#pragma unroll 1
      for (int first = member(); first < node.state_count; first += batch * node_lanes) {
        // All loads first: each store to the room would otherwise wait for its own.
        Real loaded[batch]{};
        for_batch(node, first, [&](int i, int state) {
          loaded[i] = load_past_cache<Real>(states + node.first_state + state);
        });
        for_batch(node, first, [&](int i, int state) { values_[node.place + state] = loaded[i]; });
      }
    });
  }
  __device__ __forceinline__ void store(Real* states) const {
    for_own_nodes([&](const RoomNode node) {
#pragma unroll 1
      for (int state = member(); node.is_owned != 0 && state < node.state_count; state += node_lanes)
        store_past_cache(states + node.first_state + state, values_[node.place + state]);
    });
  }

  /// From what the slots have taken to what they are given.
  __device__ __forceinline__ void advance() const {
    for_own_nodes([&](const RoomNode& node) { advance(node); });
  }

 private:
  __device__ __forceinline__ static int member() { return static_cast<int>(this_thread() % node_lanes); }

  template <class Visit>
  __device__ __forceinline__ void for_own_nodes(const Visit& visit) const {
#pragma unroll 1
    for (unsigned n = room_.first_node + this_thread() / node_lanes;
         n < static_cast<unsigned>(room_.end_node); n += blockDim.x / node_lanes)
      visit(table_.nodes[n]);
  }

  template <class Visit>
  __device__ __forceinline__ static void for_batch(const RoomNode& node, int first, const Visit& visit) {
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      if (first + i * node_lanes < node.state_count) visit(i, first + i * node_lanes);
    }
  }

  /// The first four lanes then each add up what one edge is given, in the order of the branches.
  __device__ __forceinline__ void advance(const RoomNode& node) const {
    const unsigned lanes = ((1U << node_lanes) - 1) << (this_thread() % warp_lanes - member());
    const int side = member() % NodeEdge::count;
    const auto* branch = rule_.branches + node.first_branch;
    Real given = 0;
#pragma unroll 1
    for (int left = node.branch_count; left > 0; left -= node_lanes, branch += node_lanes) {
      Real value = 0;
      if (member() < left) {
        AtEdges<Real> taken;
#pragma unroll
        for (int s = 0; s < NodeEdge::count; ++s) taken[s] = slots()[node.slots[s]].taken;
        const auto own = branch[member()];
        value = rule_.advance(own, taken, values_ + node.place + own.first_state);
      }
#pragma unroll
      for (int b = 0; b < node_lanes; ++b) {
        const Real of_branch = __shfl_sync(lanes, value, b, node_lanes);
        if (b < left) given = branch[b].give(side, of_branch, given);
      }
    }
    if (member() == side) slots()[node.slots[side]].given[side % 2] = given;
  }

  const Rule& rule_;
  const NodeTable& table_;
  Room room_;
  Real* values_;
};

}  // namespace stencilsim::cuda
