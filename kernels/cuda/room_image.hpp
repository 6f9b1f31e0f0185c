// A tile's sites and nodes work in a room of shared memory.
//
// A thread cannot index its registers. So one that has sites, or edges of nodes, *exposes* those fields: it
// copies all its cells of them into the room, where any thread can work on them, and takes them back.
//
// A room begins with its image, which the host has made and which never changes. The rest holds values: the
// exposed cells, the round's signals, the nodes' states and the branches' values. A *place* is an index into
// those. A block's registers hold fewer than 2¹⁶ cells, so the place of an exposed one has 16 bits.
#pragma once

#include <cstdint>

#include "kernels/core/nodes.hpp"
#include "kernels/cuda/tuning.hpp"

namespace stencilsim::cuda {

inline constexpr int image_unit = 16;
/// Only a rule's first fields can have sites, or lie at the edges of nodes.
inline constexpr int site_fields = 5;

/// A slot holds a thread's cells of one field. An odd number of words keeps the lanes in different banks.
constexpr int slot_length(ThreadShape shape) { return (shape.rows | 1) * shape.columns; }

/// What a thread does in its tile's room. The compiler would keep bit-fields in a register for each byte.
struct ThreadEntry {
  unsigned bits = 0;

  static constexpr ThreadEntry of(unsigned exposed, unsigned with_sites, bool has_nodes,
                                  unsigned first_slot) {
    return {exposed | with_sites << site_fields | (first_slot << 1 | (has_nodes ? 1 : 0)) << 2 * site_fields};
  }
  /// The slots of the fields that it exposes follow one another.
  [[nodiscard]] constexpr bool exposes(int field) const { return (bits >> field & 1) != 0; }
  [[nodiscard]] constexpr unsigned exposed_before(int field) const { return bits & ((1U << field) - 1); }
  [[nodiscard]] constexpr int first_slot() const { return static_cast<int>(bits >> (2 * site_fields + 1)); }
  /// Whether its warp has sites in any of these fields.
  [[nodiscard]] constexpr bool has_sites_in(unsigned fields) const {
    return (bits & fields << site_fields) != 0;
  }
  [[nodiscard]] constexpr bool has_nodes() const { return (bits >> 2 * site_fields & 1) != 0; }
};

/// An array in an image.
template <class T>
struct alignas(8) ImageArray {
  /// In bytes from the image's start.
  int offset = 0;
  int count = 0;
};

struct alignas(8) RoomSite {
  std::uint16_t place;
  /// Whether the signal replaces the value.
  bool sets;
  /// In the table of signals, or of taps.
  int column;
};

/// The sites of one warp that act after one pass, as indices into the image's list.
struct alignas(16) WarpSites {
  int first_drive = 0;
  int end_drive = 0;
  int first_tap = 0;
  int end_tap = 0;
};

/// States of nodes that lie side by side, both in their field and in the room.
struct alignas(16) StateRun {
  std::int64_t first_state;
  int place;
  unsigned count : 31;
  unsigned is_owned : 1;
};

/// Where a branch finds what it takes at each side, and its states.
struct alignas(16) BranchPlaces {
  std::uint16_t taken[NodeEdge::count];
  int states;
};

template <class Real>
struct alignas(2 * sizeof(Real)) EdgeTerm {
  Real weight;
  /// The place of a branch's value.
  int place;
};

/// The start of an image. The tile's ThreadEntries lie just before it, and are not copied.
struct alignas(16) RoomHeader {
  /// By warp, and by the first field that has sites after the pass.
  WarpSites sites[block_warps][site_fields];
  /// The drives, and then the taps.
  ImageArray<RoomSite> site_list;
  int drive_count;
  /// The place where the signals begin, by [step of the round][drive].
  int signals;
  ImageArray<StateRun> runs;
  /// Copies of the rule's branches, those with the most layers first, and of their layers.
  ImageArray<std::byte> branches;
  ImageArray<std::byte> layers;
  ImageArray<BranchPlaces> branch_places;
  /// The place of each edge that the nodes set.
  ImageArray<int> edges;
  /// EdgeTerms, by [term][end of the edge][edge]. The count is that of the terms of one end, and shorter sums
  /// are padded with weights of 0.
  ImageArray<std::byte> terms;
  /// The place of the first branch's value.
  int branch_values;
};

}  // namespace stencilsim::cuda
