// A tile's sites and nodes work in a room of shared memory, since a thread cannot index its registers.
//
// A room begins with its image, which the host has made and which never changes. The rest holds values, and a
// *place* is an index into those.
//
// For sites, each step of the round has a *sheet* of values, in which a thread has whole rows of its cells.
// It adds rows to a field that is driven, and leaves there the rows that are tapped. The sheets are filled
// before the round and read after it, so a step waits for no look-up.
//
// A thread with edges of nodes *exposes* their fields: it copies all its cells of them into the room, where
// any thread can work on them, and takes them back. A block's registers hold fewer than 2¹⁶ values, so the
// place of an exposed one has 16 bits.
#pragma once

#include <cstdint>

#include "kernels/core/nodes.hpp"
#include "kernels/cuda/tuning.hpp"

namespace stencilsim::cuda {

inline constexpr int image_unit = 16;
/// Only a rule's first fields can have sites.
inline constexpr int site_fields = 5;

/// What a thread may have to do in a room. Each duty has a RoomItem.
struct Duty {
  static constexpr int drive(int field) { return field; }
  static constexpr int tap(int field) { return site_fields + field; }
  static constexpr int expose = 2 * site_fields;
  static constexpr int count = expose + 1;
};

/// A thread's duties. The compiler would keep bit-fields in a register for each byte.
struct ThreadEntry {
  unsigned bits = 0;

  /// `duties` has a bit for each.
  static constexpr ThreadEntry of(unsigned duties, unsigned first_item) {
    return {duties | first_item << Duty::count};
  }
  [[nodiscard]] constexpr bool has(int duty) const { return (bits >> duty & 1) != 0; }
  [[nodiscard]] constexpr bool has_sites_in(unsigned fields) const {
    return (bits & (fields << Duty::drive(0) | fields << Duty::tap(0))) != 0;
  }
  /// The items of its duties follow one another.
  [[nodiscard]] constexpr int first_item() const { return static_cast<int>(bits >> Duty::count); }
  [[nodiscard]] constexpr unsigned duties_before(int duty) const { return bits & ((1U << duty) - 1); }
};

/// Where a thread does one duty.
struct alignas(16) RoomItem {
  /// The place of its first cell, in the first sheet or among the exposed ones, as if it had all rows there.
  int place = 0;
  /// A bit for each of its rows that a sheet has.
  unsigned rows = 0;
  /// A bit for each cell whose value the signal replaces.
  unsigned sets = 0;
};

/// A thread exposes the taken fields, and then the given ones.
inline constexpr int exposed_fields = 4;
/// An odd number of words for each thread keeps the lanes in different banks.
constexpr int exposed_length(ThreadShape shape) { return (exposed_fields * shape.rows + 1) * shape.columns; }

/// An array in an image.
template <class T>
struct alignas(8) ImageArray {
  /// In bytes from the image's start.
  int offset = 0;
  int count = 0;
};

struct alignas(8) RoomSite {
  /// In the first sheet.
  int place;
  /// In the table of signals, or of taps. It is negative for a cell that only shares a row with driven ones.
  int column;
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

/// A term for each end of an edge.
template <class Real>
struct alignas(16) EdgeTerms {
  EdgeTerm<Real> of_end[2];
};

/// How many of those a thread loads before it waits for any.
inline constexpr int terms_at_once = 2;

/// The start of an image. The RoomItems follow it. The tile's ThreadEntries lie just before it, and are not
/// copied.
struct alignas(16) RoomHeader {
  ImageArray<RoomSite> drives;
  ImageArray<RoomSite> taps;
  int sheet_length;
  /// The place of the first node's states.
  int state_values;
  /// The index in their field of each of the nodes' states. Those that the tile owns come first.
  ImageArray<unsigned> states;
  int owned_states;
  /// The place of the first branch's value.
  int branch_values;
  /// How many branches have layers, and the place of the first one's total of them.
  int layered_branches;
  int layer_totals;
  /// Copies of the rule's branches, those with the most layers first, and of their layers.
  ImageArray<std::byte> branches;
  ImageArray<std::byte> layers;
  ImageArray<BranchPlaces> branch_places;
  /// The place of each edge that the nodes set.
  ImageArray<int> edges;
  /// EdgeTerms, by [term][edge]. The count is that of the terms of one end: a multiple of
  /// terms_at_once, to which sums are padded with weights of 0.
  ImageArray<std::byte> terms;
};

}  // namespace stencilsim::cuda
