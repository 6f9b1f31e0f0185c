#include "solver/case/text/words.hpp"

#include <algorithm>

namespace stencilsim {
namespace {

constexpr std::size_t longest_shown = 80;

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn a into b.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min(
          {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost.back().back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string replaced(std::string_view text, std::string_view part, std::string_view by) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(part)) != std::string_view::npos;
       text.remove_prefix(at + part.size()))
    result.append(text.substr(0, at)).append(by);
  return result.append(text);
}

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  return first == std::string_view::npos ? ""
                                         : text.substr(first, text.find_last_not_of(" \t\n") + 1 - first);
}

std::vector<std::string_view> split_words(std::string_view text, std::string_view breaks) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0; (at = text.find_first_not_of(breaks, at)) != std::string_view::npos;
       at += words.back().size())
    words.push_back(text.substr(at, text.find_first_of(breaks, at) - at));
  return words;
}

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool contains_any_of(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

std::string in_quotes(std::string_view text) {
  std::size_t length = std::min(text.size(), longest_shown);
  while (length < text.size() && length > 0 && (text[length] & 0xC0) == 0x80) --length;
  std::string shown(text.substr(0, length));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' '; }, ' ');
  return "'" + shown + (length < text.size() ? "...'" : "'");
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& words) {
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i + 1 < words.size() ? ", " : " or ";
    text += words[i];
  }
  return text;
}

std::optional<std::string> closest(std::string_view word, const std::vector<std::string>& candidates) {
  if (word.size() > longest_shown) return std::nullopt;
  std::optional<std::string> best;
  std::size_t limit = std::max<std::size_t>(word.size() > 1 ? 1 : 0, word.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > longest_shown) continue;
    if (const std::size_t distance = edit_distance(lower_case(word), lower_case(candidate));
        distance < limit) {
      best = candidate;
      limit = distance;
    }
  }
  return best;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t most_listed = 30;
  if (const auto guess = closest(word, candidates)) return "; did you mean " + in_quotes(*guess) + "?";
  return candidates.empty() || candidates.size() > most_listed ? "" : "; expected " + listed(candidates);
}

}  // namespace stencilsim
