#include "solver/case/yaml/overrides.hpp"

#include <fmt/format.h>

#include <charconv>
#include <sstream>
#include <utility>

#include "solver/case/yaml/reader.hpp"

namespace stencilsim {
namespace {

constexpr std::size_t longest_path = 64;

/// Whether a list's item has this `name`. An item without one goes by its `type`.
bool is_named(const Node& item, const std::string& name) {
  if (const Node* own = item.find("name")) return own->text == name;
  const Node* type = item.find("type");
  return type != nullptr && lower_case(type->text) == name;
}

std::optional<std::size_t> as_index(const std::string& step) {
  std::size_t index = 0;
  const auto [end, status] = std::from_chars(step.data(), step.data() + step.size(), index);
  return status == std::errc{} && end == step.data() + step.size() ? std::optional(index) : std::nullopt;
}

Node& item_of(Node& list, const std::string& step, const Location& where) {
  std::vector<Node>& items = list.children;
  if (const std::optional<std::size_t> index = as_index(step)) {
    if (*index == items.size()) items.push_back({.location = where});
    if (*index < items.size()) return items[*index];
    throw InputError(where, fmt::format("{} has no item {}: it has {}, counted from 0", in_quotes(list.key),
                                        step, items.size()));
  }
  const auto named = [&](const Node& item) { return is_named(item, step); };
  if (const auto count = std::ranges::count_if(items, named); count != 1) {
    throw InputError(
        where, fmt::format("{} has {} item named {}; give its index, counted from 0", in_quotes(list.key),
                           count == 0 ? "no" : "more than one", in_quotes(step)));
  }
  return *std::ranges::find_if(items, named);
}

Node& child_of(Node& parent, const std::string& step, const Location& where) {
  if (parent.kind == Node::Kind::empty || parent.is_none()) {
    parent.kind = as_index(step) ? Node::Kind::list : Node::Kind::map;
  } else if (parent.kind == Node::Kind::scalar) {
    // Keep the scalar as an entry without a key: `boundary: pec` with boundary.x=pml must keep pec for y.
    parent.children = {Node{.kind = Node::Kind::scalar, .location = parent.location, .text = parent.text}};
    parent.kind = Node::Kind::map;
  }
  parent.text.clear();
  if (parent.kind == Node::Kind::list) return item_of(parent, step, where);
  if (Node* entry = parent.find(step)) return *entry;
  return parent.children.emplace_back(Node{.location = where, .key = step, .key_location = where});
}

/// Whether an override's key is a param. Throws for a bare word that is neither a param nor a key of the
/// case, since it may be a misspelt param.
bool names_param(const Node& root, const std::string& key, const std::vector<std::string>& top_keys,
                 const Location& where) {
  const Node* params = root.find("params");
  if (params == nullptr || key.find('.') != std::string::npos) return false;
  if (params->find(key) != nullptr) return true;
  if (std::ranges::count(top_keys, key) > 0) return false;
  std::vector<std::string> names = top_keys;
  for (const Node& param : params->children) names.push_back(param.key);
  throw InputError(where,
                   fmt::format("{} is neither a param nor a key{}", in_quotes(key), suggestion(key, names)));
}

std::vector<std::string> path_of(const std::string& key, const Location& where) {
  std::vector<std::string> path;
  std::istringstream steps(key.substr(key.starts_with('.') ? 1 : 0) + '.');
  for (std::string step; getline(steps, step, '.');) path.push_back(step);
  if (path.size() > longest_path || std::ranges::count(path, "") > 0) {
    throw InputError(where, "the key must be a param or a dotted path, such as grid.spacing");
  }
  return path;
}

}  // namespace

void apply_override(Node& root, const std::string& assignment, const std::vector<std::string>& top_keys,
                    Diagnostics& diagnostics) {
  const Location where{std::make_shared<const std::string>("the override " + in_quotes(assignment))};
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) throw InputError(where, "expected KEY=VALUE");
  Node value = read_yaml_value(assignment.substr(equals + 1), where, diagnostics);
  if (value.kind == Node::Kind::empty) throw InputError(where, "there is no value after '='");
  const std::string key = assignment.substr(0, equals);
  Node* target = &root;
  for (const std::string& step :
       path_of(names_param(root, key, top_keys, where) ? "params." + key : key, where)) {
    target = &child_of(*target, step, where);
  }
  value.key = std::move(target->key);
  value.key_location = where;
  *target = std::move(value);
}

}  // namespace stencilsim
