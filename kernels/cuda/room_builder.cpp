#include "kernels/cuda/room_builder.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <tuple>

namespace stencilsim::cuda {
namespace {

template <class Real>
class RoomBuilder {
 public:
  RoomBuilder(const Tile& tile, const TileCosts& costs, const RoomFacts& facts, std::vector<Site> sites,
              std::vector<ListedNode> nodes)
      : facts_(facts),
        owned_(tile.owned),
        computed_(tile.owned.grown(costs.rim())),
        shape_(costs.variants()[tile.variant].thread),
        depth_(costs.tiling().depth),
        sites_(std::move(sites)),
        nodes_(std::move(nodes)),
        entries_(std::size_t{tile.warps} * warp_lanes),
        image_(sizeof header_) {}

  BuiltRoom build() {
    expose_cells();
    add_sites();
    const std::vector<int> node_places = add_states();
    add_edges(add_branches(node_places));
    std::memcpy(image_.data(), &header_, sizeof header_);
    const std::span entries = std::as_bytes(std::span(entries_));
    BuiltRoom room{{entries.begin(), entries.end()},
                   std::ssize(image_),
                   round_up<std::int64_t>(values_ * sizeof(Real), image_unit),
                   !nodes_.empty()};
    room.bytes.insert(room.bytes.end(), image_.begin(), image_.end());
    return room;
  }

 private:
  using Outline = BranchOutline<Real>;

  [[nodiscard]] int thread_at(int x, int y) const {
    return (y - computed_.y) / shape_.rows * warp_lanes + (x - computed_.x) / shape_.columns;
  }
  [[nodiscard]] int place_of(int field, int x, int y) const {
    const ThreadEntry entry = entries_[thread_at(x, y)];
    const int slot = entry.first_slot() + std::popcount(entry.exposed_before(field));
    return slot * slot_length(shape_) + (y - computed_.y) % shape_.rows * shape_.columns +
           (x - computed_.x) % shape_.columns;
  }
  [[nodiscard]] int place_at(const ListedNode& node, int side, const std::array<int, 2>& fields) const {
    const auto [axis, dx, dy] = NodeEdge::on(side);
    return place_of(fields[axis], node.x + dx, node.y + dy);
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
    std::vector<unsigned> exposed(entries_.size());
    std::vector<unsigned> with_sites(entries_.size() / warp_lanes);
    for (const Site& site : sites_) {
      exposed[thread_at(site.x, site.y)] |= 1U << site.field;
      with_sites[thread_at(site.x, site.y) / warp_lanes] |= 1U << site.field;
    }
    for (const ListedNode& node : nodes_) {
      for (int side = 0; side < NodeEdge::count; ++side) {
        const auto [axis, dx, dy] = NodeEdge::on(side);
        exposed[thread_at(node.x + dx, node.y + dy)] |= 1U << facts_.taken[axis] | 1U << facts_.given[axis];
      }
    }
    int slots = 0;
    for (std::size_t thread = 0; thread < entries_.size(); ++thread) {
      entries_[thread] =
          ThreadEntry::of(exposed[thread], with_sites[thread / warp_lanes], !nodes_.empty(), slots);
      slots += std::popcount(exposed[thread]);
    }
    reserve(slots * slot_length(shape_));
  }

  void add_sites() {
    const auto group_of = [&](const Site& site) {
      return std::pair(thread_at(site.x, site.y) / warp_lanes, facts_.first_with_sites[site.field]);
    };
    std::ranges::stable_sort(sites_, {}, [&](const Site& site) {
      return std::tuple(site.action == SiteAction::record, group_of(site), site.field, site.y, site.x,
                        site.action);
    });
    std::vector<RoomSite> list;
    for (const Site& site : sites_) {
      const auto [warp, first_field] = group_of(site);
      WarpSites& group = header_.sites[warp][first_field];
      const bool is_tap = site.action == SiteAction::record;
      int& end = is_tap ? group.end_tap : group.end_drive;
      if (end == 0) (is_tap ? group.first_tap : group.first_drive) = static_cast<int>(list.size());
      const RoomSite added{static_cast<std::uint16_t>(place_of(site.field, site.x, site.y)),
                           site.action == SiteAction::set, site.column};
      // A site that sets comes after one that adds, and replaces it.
      if (added.sets && !list.empty() && list.back().place == added.place) list.pop_back();
      list.push_back(added);
      end = static_cast<int>(list.size());
      if (!is_tap) header_.drive_count = end;
    }
    header_.site_list = append(list);
    header_.signals = reserve(depth_ * header_.drive_count);
  }

  /// Returns the place of each node's states.
  std::vector<int> add_states() {
    std::vector<int> places;
    std::vector<StateRun> runs;
    for (const ListedNode& node : nodes_) {
      places.push_back(reserve(node.state_count));
      const unsigned is_owned = owned_.contains(node.x, node.y) ? 1 : 0;
      if (runs.empty() || runs.back().is_owned != is_owned ||
          runs.back().first_state + runs.back().count != node.first_state)
        runs.push_back({node.first_state, places.back(), 0, is_owned});
      runs.back().count += node.state_count;
    }
    header_.runs = append(runs);
    return places;
  }

  /// Returns the place of each branch's value, node by node.
  std::vector<int> add_branches(const std::vector<int>& node_places) {
    struct Listed {
      int number;
      int branch;
      Outline outline;
      BranchPlaces places;
    };
    std::vector<Listed> listed;
    for (std::size_t n = 0; n < nodes_.size(); ++n) {
      BranchPlaces places{};
      for (int side = 0; side < NodeEdge::count; ++side)
        places.taken[side] = place_at(nodes_[n], side, facts_.taken);
      for (int b = nodes_[n].first_branch; b < nodes_[n].first_branch + nodes_[n].branch_count; ++b) {
        places.states = node_places[n] + outline(b).first_state;
        listed.push_back({static_cast<int>(listed.size()), b, outline(b), places});
      }
    }
    // The lanes of a warp then have equally long loops.
    std::ranges::stable_sort(listed, std::greater(), [](const Listed& one) { return one.outline.layers; });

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
    struct Sum {
      /// The value that pads it. That of a node in the rim would not do, since it may be NaN.
      int padding;
      std::array<std::vector<EdgeTerm<Real>>, 2> ends = {};
    };
    std::map<int, Sum> sums;
    std::size_t longest = 0;
    for (std::size_t number = 0; const ListedNode& node : nodes_) {
      for (int side = 0; side < NodeEdge::count; ++side) {
        Sum& sum =
            sums.try_emplace(place_at(node, side, facts_.given), Sum{value_places[number]}).first->second;
        for (int b = 0; b < node.branch_count; ++b) {
          const Real weight = outline(node.first_branch + b).weights[side];
          if (weight != 0) sum.ends[side % 2].push_back({weight, value_places[number + b]});
        }
        longest = std::max(longest, sum.ends[side % 2].size());
      }
      number += node.branch_count;
    }
    std::vector<int> edges;
    std::vector<EdgeTerm<Real>> terms(2 * longest * sums.size());
    for (const auto& [place, sum] : sums) {
      for (std::size_t i = 0; i < 2 * longest; ++i) {
        const std::vector<EdgeTerm<Real>>& end = sum.ends[i % 2];
        terms[i * sums.size() + edges.size()] =
            i / 2 < end.size() ? end[i / 2] : EdgeTerm<Real>{0, sum.padding};
      }
      edges.push_back(place);
    }
    header_.edges = append(edges);
    header_.terms = {append(terms).offset, static_cast<int>(longest)};
  }

  const RoomFacts& facts_;
  Region owned_;
  Region computed_;
  ThreadShape shape_;
  int depth_;
  std::vector<Site> sites_;
  std::vector<ListedNode> nodes_;
  std::vector<ThreadEntry> entries_;
  RoomHeader header_{};
  std::vector<std::byte> image_;
  int values_ = 0;
};

}  // namespace

BuiltRoom build_room(const Tile& tile, const TileCosts& costs, const RoomFacts& facts, const SiteIndex& sites,
                     const NodeList& nodes) {
  const Region computed = tile.owned.grown(costs.rim());
  std::vector<Site> own_sites = sites.for_tile(computed, tile.owned);
  std::vector<ListedNode> own_nodes = nodes.for_tile(computed);
  if (own_sites.empty() && own_nodes.empty()) return {};
  if (costs.rule().value_bytes == sizeof(float))
    return RoomBuilder<float>(tile, costs, facts, std::move(own_sites), std::move(own_nodes)).build();
  return RoomBuilder<double>(tile, costs, facts, std::move(own_sites), std::move(own_nodes)).build();
}

}  // namespace stencilsim::cuda
