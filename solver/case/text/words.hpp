// Small helpers for words, and for the wording of messages.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stencilsim {

/// Lowers only ASCII letters, whatever the locale.
std::string lower_case(std::string_view text);

/// The text with every occurrence of `part` replaced.
std::string replaced(std::string_view text, std::string_view part, std::string_view by);

/// The text without blanks and line ends at either end.
std::string_view trimmed(std::string_view text);

/// Splits a text at any of the characters in `breaks`, and drops empty words.
std::vector<std::string_view> split_words(std::string_view text, std::string_view breaks);

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> words);
bool contains_any_of(std::string_view text, std::initializer_list<std::string_view> parts);

/// The user's text in quotes, cut to a readable length and without control characters.
std::string in_quotes(std::string_view text);

/// A count with its noun, as in "1 step" or "2 steps".
std::string counted(std::int64_t count, std::string_view noun);

/// Joins words as "a, b or c".
std::string listed(const std::vector<std::string>& words);

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> closest(std::string_view word, const std::vector<std::string>& candidates);

/// Advice to append to a message: "; did you mean 'x'?", or else "; expected a, b or c" if there are few
/// candidates.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace stencilsim
