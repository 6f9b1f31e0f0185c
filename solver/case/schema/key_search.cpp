#include "solver/case/schema/key_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "solver/case/text/diagnostics.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim::schema {
namespace {

/// The keys that one more step of a path can reach. A variant's keys are reached with or without its name.
std::vector<FoundKey> keys_below(const FoundKey& parent) {
  const Type* holder = holder_of_keys(parent.key.type);
  if (holder == nullptr) return {};
  const std::string prefix = parent.path.empty() ? "" : parent.path + '.';
  std::vector<FoundKey> below;
  for (const Key& key : holder->keys) {
    below.push_back({prefix + key.name, key, holder->tag});
    if (holder->form == Type::Form::tagged)
      std::ranges::move(keys_below(below.back()), std::back_inserter(below));
  }
  if (holder->form == Type::Form::tagged) {
    const Type choice{.form = Type::Form::choice, .keys = holder->keys};
    const std::string help = "The choice that decides which other keys apply.";
    below.push_back(
        {prefix + holder->tag, holder->default_tag.empty()
                                   ? required(holder->tag, choice, help)
                                   : with_default(holder->tag, choice, holder->default_tag, help)});
  }
  return below;
}

/// Whether a step of a path is a list's index or a user's name in a map. Such a step leads to the same keys
/// as the list or map does.
bool picks_item(const Type& type, const std::string& step) {
  if (type.form == Type::Form::named) return true;
  if (type.form == Type::Form::list) return step.find_first_not_of("0123456789") == std::string::npos;
  return std::ranges::any_of(type.parts, [&](const Type& part) { return picks_item(part, step); });
}

/// The shortest paths below `from` that lead to a key of this name.
std::vector<std::string> paths_to(const std::string& name, const FoundKey& from) {
  std::vector<FoundKey> level = keys_below(from);
  std::set<std::string> paths;
  while (paths.empty() && !level.empty()) {
    std::vector<FoundKey> next;
    for (const FoundKey& found : level) {
      if (found.key.name == name) paths.insert(found.path);
      if (found.tag.empty()) std::ranges::move(keys_below(found), std::back_inserter(next));
    }
    level = std::move(next);
  }
  return {paths.begin(), paths.end()};
}

[[noreturn]] void no_such_key(const std::string& step, const std::string& within,
                              const std::vector<FoundKey>& parents) {
  std::set<std::string> names;
  std::vector<std::string> deeper;
  for (const FoundKey& parent : parents) {
    for (const FoundKey& found : keys_below(parent)) names.insert(found.key.name);
    std::ranges::move(paths_to(step, parent), std::back_inserter(deeper));
  }
  constexpr std::size_t most_shown = 4;
  deeper.resize(std::min(deeper.size(), most_shown));
  const std::string advice = deeper.empty() ? suggestion(step, {names.begin(), names.end()})
                                            : "; did you mean " + listed(deeper) + "?";
  throw InputError({}, fmt::format("there is no key {}{}{}{}", in_quotes(step), within.empty() ? "" : " in ",
                                   within, advice.empty() ? "; 'stencilsim keys' lists them" : advice));
}

}  // namespace

const Type* holder_of_keys(const Type& type) {
  if (type.form == Type::Form::record || type.form == Type::Form::tagged) return &type;
  for (const Type& part : type.parts) {
    if (const Type* holder = holder_of_keys(part)) return holder;
  }
  return nullptr;
}

std::vector<FoundKey> find_keys(const Type& table, const std::string& path) {
  std::vector<FoundKey> found{{"", {.type = table}}};
  std::string walked;
  bool has_picked_item = false;
  std::istringstream steps(lower_case(path));
  for (std::string step; getline(steps, step, '.');) {
    if (step.empty()) continue;
    std::vector<FoundKey> next;
    for (const FoundKey& parent : found) {
      std::ranges::copy_if(keys_below(parent), std::back_inserter(next),
                           [&](const FoundKey& below) { return below.key.name == step; });
    }
    const bool may_pick_item = next.empty() && !has_picked_item;
    if (may_pick_item) {
      std::ranges::copy_if(found, std::back_inserter(next),
                           [&](const FoundKey& parent) { return picks_item(parent.key.type, step); });
    }
    if (next.empty()) no_such_key(step, walked, found);
    has_picked_item = may_pick_item;
    found = std::move(next);
    walked += (walked.empty() ? "" : ".") + step;
  }
  return found;
}

}  // namespace stencilsim::schema
