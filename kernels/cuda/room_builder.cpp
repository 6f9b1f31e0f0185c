#include "kernels/cuda/room_builder.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <stdexcept>
#include <utility>

namespace stencilsim::cuda {
namespace {

template <class Real>
class RoomBuilder {
 public:
  RoomBuilder(const Tile& tile, const TileCosts& costs, const RoomFacts& facts, std::vector<Site> sites,
              std::vector<ListedNode> nodes)
      : facts_(facts),
        owned_(tile.owned),
        first_column_(tile.first_column()),
        first_row_(tile.first_row()),
        shape_(costs.variants()[tile.variant].thread),
        depth_(costs.tiling().depth),
        sites_(std::move(sites)),
        nodes_(std::move(nodes)),
        threads_(tile.warps * warp_lanes) {}

  BuiltRoom build() {
    expose_cells();
    lay_out_sheets();
    const std::vector<ThreadEntry> entries = add_items();
    add_sites();
    const std::vector<int> node_places = add_states();
    add_edges(add_branches(node_places));
    std::memcpy(image_.data(), &header_, sizeof header_);
    const std::span entry_bytes = std::as_bytes(std::span(entries));
    BuiltRoom room{{entry_bytes.begin(), entry_bytes.end()},
                   std::ssize(image_),
                   round_up<std::int64_t>(values_ * sizeof(Real), image_unit),
                   !nodes_.empty()};
    room.bytes.insert(room.bytes.end(), image_.begin(), image_.end());
    return room;
  }

 private:
  using Outline = BranchOutline<Real>;
  /// A thread and a duty.
  using ItemKey = std::pair<int, int>;
  /// The first of the two exposed fields of each kind.
  enum Exposed { taken = 0, given = 2 };

  [[nodiscard]] int thread_at(int x, int y) const {
    return (y - first_row_) / shape_.rows * warp_lanes + (x - first_column_) / shape_.columns;
  }
  /// The number of a cell among those of its thread.
  [[nodiscard]] int cell_at(int x, int y) const {
    return (y - first_row_) % shape_.rows * shape_.columns + (x - first_column_) % shape_.columns;
  }
  [[nodiscard]] ItemKey key_of(const Site& site) const {
    return {thread_at(site.x, site.y),
            site.action == SiteAction::record ? Duty::tap(site.field) : Duty::drive(site.field)};
  }
  [[nodiscard]] int place_at(const ListedNode& node, int side, Exposed which) const {
    const auto [axis, dx, dy] = NodeEdge::on(side);
    return items_.at({thread_at(node.x + dx, node.y + dy), Duty::expose}).place +
           (which + axis) * shape_.rows * shape_.columns + cell_at(node.x + dx, node.y + dy);
  }
  [[nodiscard]] Outline outline(int branch) const { return facts_.outline<Real>(branch); }

  /// Returns the place of the first.
  int reserve(int values) { return std::exchange(values_, values_ + values); }

  template <class T>
  ImageArray<T> append(const std::vector<T>& items) {
    const ImageArray<T> array{static_cast<int>(image_.size()), static_cast<int>(items.size())};
    const std::span bytes = std::as_bytes(std::span(items));
    image_.insert(image_.end(), bytes.begin(), bytes.end());
    image_.resize(round_up<std::size_t>(image_.size(), image_unit));
    return array;
  }

  void expose_cells() {
    for (const ListedNode& node : nodes_) {
      for (int side = 0; side < NodeEdge::count; ++side) {
        const auto [axis, dx, dy] = NodeEdge::on(side);
        items_[{thread_at(node.x + dx, node.y + dy), Duty::expose}];
      }
    }
    for (auto& [key, item] : items_) item.place = reserve(exposed_length(shape_));
  }

  /// Gives each thread its rows from the first with a site to the last.
  void lay_out_sheets() {
    for (const Site& site : sites_) {
      RoomItem& item = items_[key_of(site)];
      const int cell = cell_at(site.x, site.y);
      item.rows |= 1U << cell / shape_.columns;
      if (site.action == SiteAction::set) item.sets |= 1U << cell;
    }
    const int start = values_;
    for (int duty = 0; duty < Duty::expose; ++duty) {
      for (auto& [key, item] : items_) {
        if (key.second != duty) continue;
        const int first = std::countr_zero(item.rows);
        const int count = std::bit_width(item.rows) - first;
        item.rows = ((1U << count) - 1) << first;
        item.place = reserve(count * shape_.columns) - first * shape_.columns;
      }
      if (duty + 1 == Duty::tap(0)) driven_ = {start, values_};
    }
    header_.sheet_length = values_ - start;
    reserve((depth_ - 1) * header_.sheet_length);
  }

  std::vector<ThreadEntry> add_items() {
    std::vector<ThreadEntry> entries(threads_);
    std::vector<RoomItem> items;
    for (const auto& [key, item] : items_) {
      ThreadEntry& entry = entries[key.first];
      entry.bits |= ThreadEntry::of(1U << key.second, entry.bits == 0 ? items.size() : 0).bits;
      items.push_back(item);
    }
    append(items);
    return entries;
  }

  void add_sites() {
    std::vector<RoomSite> drives;
    std::vector<RoomSite> taps;
    for (int place = driven_.first; place < driven_.second; ++place) drives.push_back({place, -1});
    // A site that sets comes after one that adds, and replaces it.
    std::ranges::stable_sort(sites_, {}, &Site::action);
    for (const Site& site : sites_) {
      const RoomSite added{items_.at(key_of(site)).place + cell_at(site.x, site.y), site.column};
      (site.action == SiteAction::record ? taps.emplace_back() : drives[added.place - driven_.first]) = added;
    }
    header_.drives = append(drives);
    header_.taps = append(taps);
  }

  /// Returns the place of each node's states.
  std::vector<int> add_states() {
    std::vector<int> places(nodes_.size());
    std::vector<unsigned> indices;
    header_.state_values = values_;
    for (const bool is_owned : {true, false}) {
      for (std::size_t n = 0; n < nodes_.size(); ++n) {
        const ListedNode& node = nodes_[n];
        if (owned_.contains(node.x, node.y) != is_owned) continue;
        if (!std::in_range<unsigned>(node.first_state + node.state_count))
          throw std::length_error("the grid's nodes have too many states for a GPU");
        places[n] = reserve(node.state_count);
        for (int i = 0; i < node.state_count; ++i) indices.push_back(node.first_state + i);
      }
      if (is_owned) header_.owned_states = static_cast<int>(indices.size());
    }
    header_.states = append(indices);
    return places;
  }

  /// Returns the place of each branch's value, node by node.
  std::vector<int> add_branches(const std::vector<int>& node_places) {
    struct Listed {
      int number;
      int branch;
      Outline outline;
      BranchPlaces places;
      /// How many before it have as many layers, and their states in the same bank of shared memory.
      int rivals;
    };
    std::vector<Listed> listed;
    std::map<std::pair<int, int>, int> in_bank;
    for (std::size_t n = 0; n < nodes_.size(); ++n) {
      BranchPlaces places{};
      for (int side = 0; side < NodeEdge::count; ++side)
        places.taken[side] = place_at(nodes_[n], side, taken);
      for (int b = nodes_[n].first_branch; b < nodes_[n].first_branch + nodes_[n].branch_count; ++b) {
        places.states = node_places[n] + outline(b).first_state;
        listed.push_back({static_cast<int>(listed.size()), b, outline(b), places,
                          in_bank[{outline(b).layers, places.states % warp_lanes}]++});
      }
    }
    // The lanes of a warp then have equally long loops, and few bank conflicts.
    std::ranges::stable_sort(listed, {},
                             [](const Listed& one) { return std::pair(-one.outline.layers, one.rivals); });

    std::vector<int> value_places(listed.size());
    std::vector<std::byte> branches;
    std::vector<BranchPlaces> places;
    Layers layers;
    header_.branch_values = values_;
    for (const Listed& one : listed) {
      value_places[one.number] = reserve(1);
      const unsigned first_layer = copy_layers(one.outline, layers);
      const std::span record = facts_.branches.records(one.branch);
      std::byte* const copy = &*branches.insert(branches.end(), record.begin(), record.end());
      std::memcpy(copy + offsetof(Outline, first_layer), &first_layer, sizeof first_layer);
      places.push_back(one.places);
    }
    header_.layered_branches = static_cast<int>(
        std::ranges::count_if(listed, [](const Listed& one) { return one.outline.layers > 0; }));
    header_.layer_totals = reserve(header_.layered_branches);
    header_.branches = append(branches);
    header_.layers = append(layers.bytes);
    header_.branch_places = append(places);
    return value_places;
  }

  struct Layers {
    std::vector<std::byte> bytes;
    /// From a range in the rule's table to where its copy begins.
    std::map<std::pair<unsigned, int>, unsigned> copies;
  };

  unsigned copy_layers(const Outline& branch, Layers& layers) const {
    if (branch.layers == 0) return 0;
    const std::size_t record_bytes = facts_.layers.record_bytes;
    const auto [copy, is_new] =
        layers.copies.try_emplace({branch.first_layer, branch.layers}, layers.bytes.size() / record_bytes);
    if (is_new) {
      const std::span records = facts_.layers.records(branch.first_layer, branch.layers);
      layers.bytes.insert(layers.bytes.end(), records.begin(), records.end());
      // An odd number of records keeps the lanes in different banks.
      if (branch.layers % 2 == 0) layers.bytes.resize(layers.bytes.size() + record_bytes);
    }
    return copy->second;
  }

  void add_edges(const std::vector<int>& value_places) {
    // By the edge's place, the terms of its two ends.
    std::map<int, std::array<std::vector<EdgeTerm<Real>>, 2>> sums;
    std::size_t longest = 0;
    for (std::size_t number = 0; const ListedNode& node : nodes_) {
      for (int side = 0; side < NodeEdge::count; ++side) {
        std::vector<EdgeTerm<Real>>& end = sums[place_at(node, side, given)][side % 2];
        for (int b = 0; b < node.branch_count; ++b) {
          const Real weight = outline(node.first_branch + b).weights[side];
          if (weight != 0) end.push_back({weight, value_places[number + b]});
        }
        longest = std::max(longest, end.size());
      }
      number += node.branch_count;
    }
    longest = round_up<std::size_t>(longest, terms_at_once);
    std::vector<int> edges;
    std::vector<EdgeTerm<Real>> terms(2 * longest * sums.size());
    for (const auto& [place, ends] : sums) {
      for (std::size_t i = 0; i < 2 * longest; ++i) {
        const std::vector<EdgeTerm<Real>>& end = ends[i % 2];
        // What is taken at the edge pads its sum. A branch's value would not do: one in the rim may be NaN.
        terms[2 * (i / 2 * sums.size() + edges.size()) + i % 2] =
            i / 2 < end.size() ? end[i / 2] : EdgeTerm<Real>{0, place - given * shape_.rows * shape_.columns};
      }
      edges.push_back(place);
    }
    header_.edges = append(edges);
    header_.terms = {append(terms).offset, static_cast<int>(longest)};
  }

  const RoomFacts& facts_;
  Region owned_;
  int first_column_;
  int first_row_;
  ThreadShape shape_;
  int depth_;
  std::vector<Site> sites_;
  std::vector<ListedNode> nodes_;
  int threads_;
  std::map<ItemKey, RoomItem> items_;
  /// Where the driven rows of the first sheet begin and end.
  std::pair<int, int> driven_;
  RoomHeader header_{};
  std::vector<std::byte> image_ = std::vector<std::byte>(sizeof header_);
  int values_ = 0;
};

}  // namespace

std::vector<ListedNode> nodes_of(const Tile& tile, const TileCosts& costs, const NodeList& nodes) {
  const Region needed = costs.needed_by(tile);
  const Region whole = tile.owned.grown(costs.rim());
  // A node on the west or the south wall has an edge beyond it.
  return nodes.for_tile(
      needed.grown({.west = whole.x < needed.x ? 1 : 0, .south = whole.y < needed.y ? 1 : 0}));
}

BuiltRoom build_room(const Tile& tile, const TileCosts& costs, const RoomFacts& facts, const SiteIndex& sites,
                     const NodeList& nodes) {
  std::vector<Site> own_sites = sites.for_tile(costs.needed_by(tile), tile.owned);
  std::vector<ListedNode> own_nodes = nodes_of(tile, costs, nodes);
  if (own_sites.empty() && own_nodes.empty()) return {};
  if (!costs.variants()[tile.variant].thread.serves_sites())
    throw std::logic_error("the tiles were planned without their sites");
  if (costs.rule().value_bytes == sizeof(float))
    return RoomBuilder<float>(tile, costs, facts, std::move(own_sites), std::move(own_nodes)).build();
  return RoomBuilder<double>(tile, costs, facts, std::move(own_sites), std::move(own_nodes)).build();
}

}  // namespace stencilsim::cuda
