#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "solver/case/text/diagnostics.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim {

/// A YAML document as it was written, with aliases and merges resolved.
struct Node {
  enum class Kind : std::uint8_t { empty, scalar, list, map };

  Kind kind = Kind::empty;
  Location location;
  std::string text;
  std::vector<Node> children;

  /// The node's key, if it is an entry of a map. An empty key marks a scalar that an override has turned into
  /// a map.
  std::string key;
  Location key_location;

  [[nodiscard]] bool is_none() const { return kind == Kind::scalar && lower_case(text) == "none"; }

  [[nodiscard]] const Node* find(std::string_view name) const {
    const auto found = std::ranges::find(children, name, &Node::key);
    return kind == Kind::map && found != children.end() ? &*found : nullptr;
  }
  [[nodiscard]] Node* find(std::string_view name) {
    const auto found = std::ranges::find(children, name, &Node::key);
    return kind == Kind::map && found != children.end() ? &*found : nullptr;
  }
};

}  // namespace stencilsim
