#include "kernels/core/node_list.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace stencilsim {

NodeList::NodeList(Extent extent, std::vector<ListedNode> nodes) : extent_(extent), nodes_(std::move(nodes)) {
  if (nodes_.empty()) return;
  const auto place = [](const ListedNode& node) { return std::pair(node.y, node.x); };
  std::ranges::sort(nodes_, {}, place);
  if (std::ranges::adjacent_find(nodes_, {}, place) != nodes_.end())
    throw std::invalid_argument("a node is listed twice");
  row_starts_.resize(extent.height + 1);
  for (std::int64_t states = 0; ListedNode & node : nodes_) {
    if (!Region{0, 0, extent.width, extent.height}.contains(node.x, node.y))
      throw std::out_of_range("a node lies outside the grid");
    node.first_state = states;
    states += node.state_count;
    ++row_starts_[node.y + 1];
  }
  std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
}

std::span<const ListedNode> NodeList::in_row(int y) const {
  if (nodes_.empty()) return {};
  const int row = wrapped(y, extent_.height);
  return {nodes_.begin() + row_starts_[row], nodes_.begin() + row_starts_[row + 1]};
}

bool NodeList::contains(int x, int y) const {
  return !nodes_.empty() &&
         std::ranges::binary_search(in_row(y), wrapped(x, extent_.width), {}, &ListedNode::x);
}

std::int64_t NodeList::states_before(int row) const {
  if (nodes_.empty() || row_starts_[row] == 0) return 0;
  const ListedNode& last = nodes_[row_starts_[row] - 1];
  return last.first_state + last.state_count;
}

NodeList NodeList::slice(Rows rows) const {
  std::vector<ListedNode> found;
  for (int y = 0; y < rows.count && !nodes_.empty(); ++y) {
    for (const ListedNode& node : in_row(rows.first + y)) found.emplace_back(node).y = y;
  }
  return {{extent_.width, rows.count}, std::move(found)};
}

std::vector<ListedNode> NodeList::for_tile(Region computed) const {
  std::vector<ListedNode> found;
  const int first = computed.x + 1;
  const int end = computed.x + computed.width;
  for (int y = computed.y + 1; y < computed.y + computed.height && !nodes_.empty(); ++y) {
    const std::span<const ListedNode> row = in_row(y);
    for (int shift = first - wrapped(first, extent_.width); shift < end; shift += extent_.width) {
      auto node = std::ranges::lower_bound(row, first - shift, {}, &ListedNode::x);
      for (; node != row.end() && node->x + shift < end; ++node) {
        ListedNode& image = found.emplace_back(*node);
        image.x += shift;
        image.y = y;
      }
    }
  }
  return found;
}

}  // namespace stencilsim
