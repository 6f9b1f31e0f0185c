#include "solver/case/formula/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "solver/case/formula/unit_check.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim {
namespace {

constexpr std::size_t max_characters = 10'000;
constexpr std::string_view unicode_minus = "\u2212";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Every byte beyond ASCII counts as a letter, for µ and for params such as λ.
bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) != 0;
}

bool continues_word(char c) { return is_letter(c) || is_digit(c); }

Token number_at(std::string_view rest) {
  Token token{Token::Kind::number, {}};
  const auto [end, status] = std::from_chars(rest.data(), rest.data() + rest.size(), token.number);
  token.text = rest.substr(0, end - rest.data());
  if (status != std::errc{})
    throw FormulaError(fmt::format("the number {} is out of range", in_quotes(token.text)));
  return token;
}

/// A word may have a dot before a letter, as MONITOR.COLUMN does.
Token word_at(std::string_view rest, bool after_number) {
  const auto has_dot = [&](std::size_t at) {
    return rest[at] == '.' && at + 1 < rest.size() && is_letter(rest[at + 1]);
  };
  std::size_t length = 0;
  while (length < rest.size() && (continues_word(rest[length]) || has_dot(length))) ++length;
  if (after_number && rest.substr(length - 1).starts_with("S/m")) length += 2;
  return {Token::Kind::word, rest.substr(0, length)};
}

Token token_at(std::string_view rest, bool after_number) {
  if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) return number_at(rest);
  if (lower_case(rest.substr(0, 4)) == ".inf") return {Token::Kind::number, rest.substr(0, 4), HUGE_VAL};
  if (rest.starts_with(unicode_minus)) throw FormulaError("it has a typographic minus (U+2212); write '-'");
  if (is_letter(rest[0])) return word_at(rest, after_number);
  constexpr std::array<std::string_view, 17> symbols{"**", "<=", ">=", "==", "!=", "+", "-", "*", "/",
                                                     "^",  "<",  ">",  "(",  ")",  ",", "?", ":"};
  for (const std::string_view symbol : symbols) {
    if (rest.starts_with(symbol)) return {Token::Kind::symbol, rest.substr(0, symbol.size())};
  }
  throw FormulaError(fmt::format("it cannot be read from {} on", in_quotes(rest)));
}

}  // namespace

std::vector<Token> split_formula(std::string_view text) {
  if (text.size() > max_characters)
    throw FormulaError(fmt::format("it is longer than {} characters", max_characters));
  std::vector<Token> tokens;
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t\n", at)) != std::string_view::npos;) {
    try {
      tokens.push_back(
          token_at(text.substr(at), !tokens.empty() && tokens.back().kind == Token::Kind::number));
    } catch (FormulaError& error) {
      error.offset = at;
      throw;
    }
    tokens.back().offset = at;
    at += tokens.back().text.size();
  }
  tokens.push_back({.offset = text.size()});
  return tokens;
}

std::vector<std::string_view> names_in(std::string_view text) {
  std::vector<Token> tokens;
  try {
    tokens = split_formula(text);
  } catch (const FormulaError&) {
    return {};  // The error is reported when the formula is parsed.
  }
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const bool is_unit = i > 0 && tokens[i - 1].kind == Token::Kind::number;
    if (tokens[i].kind == Token::Kind::word && !is_unit && tokens[i + 1].text != "(")
      names.push_back(tokens[i].text);
  }
  return names;
}

bool is_formula_name(std::string_view name) {
  return !name.empty() && is_letter(name[0]) && std::ranges::all_of(name, continues_word) && name != "and" &&
         name != "or" && name != "not";
}

}  // namespace stencilsim
