#include "solver/case/differences.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/case/text/words.hpp"

namespace stencilsim {
namespace {

bool is_same_scalar(const Value& before, const Value& now) {
  if (before.content() != now.content()) return false;
  if (now.content() != Value::Content::number)
    return now.content() == Value::Content::file || before.text() == now.text();
  return before.formula().is_same_as(now.formula());
}

std::string meaning_of(const Value& value) {
  if (!value) return "not set";
  if (value.kind() != Value::Kind::scalar)
    return fmt::format("a {} of {}", value.kind() == Value::Kind::list ? "list" : "mapping",
                       value.items().size());
  const bool is_number = value.content() == Value::Content::number && value.formula().is_constant();
  return is_number ? fmt::format("{}", value.number()) : in_quotes(value.text());
}

}  // namespace

std::optional<Difference> first_difference(const Value& before, const Value& now,
                                           const std::function<bool(const Value&)>& is_ignored) {
  if (is_ignored && is_ignored(now)) return std::nullopt;
  Difference here{now.path(), meaning_of(before), meaning_of(now)};
  if (before.kind() != now.kind()) return here;
  for (std::size_t i = 0; i < std::min(before.members().size(), now.members().size()); ++i) {
    if (auto difference = first_difference(before.members()[i], now.members()[i], is_ignored))
      return difference;
  }
  if (now.kind() == Value::Kind::scalar)
    return is_same_scalar(before, now) ? std::nullopt : std::optional(here);
  for (std::size_t i = 0; i < now.items().size(); ++i) {
    const Value& item = now.items()[i];
    // The user's own names may come in any order.
    const auto match =
        now.kind() == Value::Kind::list
            ? before.items().begin() + std::min(std::ssize(before.items()), static_cast<std::ptrdiff_t>(i))
            : std::ranges::find(before.items(), item.key(), &Value::key);
    if (match == before.items().end()) return Difference{item.path(), "not set", meaning_of(item)};
    if (auto difference = first_difference(*match, item, is_ignored)) return difference;
  }
  return before.items().size() == now.items().size() ? std::nullopt : std::optional(here);
}

void for_each_file(const Value& root, const std::function<void(const Value&)>& visit) {
  if (root.kind() == Value::Kind::scalar && root.content() == Value::Content::file) visit(root);
  for (const Value& item : root.items()) for_each_file(item, visit);
}

}  // namespace stencilsim
