#include "solver/case/yaml/limits.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stencilsim::yaml_limits {
namespace {

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

/// Calls visit(index, previous) for each character outside comments and quotes. `previous` is the last one
/// before it that is not a blank.
template <class Visit>
void for_bare_characters(std::string_view text, const Visit& visit) {
  char previous = '\n';
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == ' ' || c == '\t') continue;
    if (c == '#' && (i == 0 || is_one_of(text[i - 1], " \t\n"))) {
      i = std::min(text.find('\n', i), text.size()) - 1;
    } else if ((c == '"' || c == '\'') && is_one_of(previous, "\n:,-[{'")) {
      for (++i; i < text.size() && text[i] != c;) i += c == '"' && text[i] == '\\' ? 2 : 1;
    } else {
      visit(i, previous);
    }
    previous = c;
  }
}

}  // namespace

InputError too_deep(const Location& where) {
  return {where, fmt::format("this is nested more than {} levels deep", nesting)};
}

InputError too_large(const Location& where) {
  return {where, "the case holds more than a million values or 64 MiB, with its aliases written out"};
}

void check_at_a_glance(std::string_view text, const Location& whole, bool has_lines) {
  const auto line_of = [&](std::size_t index) {
    return has_lines ? Location{whole.source,
                                1 + static_cast<int>(std::ranges::count(text.substr(0, index), '\n')), 1}
                     : whole;
  };
  std::size_t depth = 0;
  std::size_t items = 0;
  std::size_t keys = 0;
  for_bare_characters(text, [&](std::size_t i, char previous) {
    const char c = text[i];
    if ((c == '[' || c == '{') && ++depth > nesting) throw too_deep(line_of(i));
    if ((c == ']' || c == '}') && depth > 0) --depth;
    if (depth > 0 ? c == ',' : c == '-' && previous == '\n') ++items;
    if (c == ':') ++keys;
    if (std::max(items, keys) > values) throw too_large(line_of(i));
  });
}

}  // namespace stencilsim::yaml_limits
