#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace stencilsim {

struct Token {
  enum class Kind : std::uint8_t { number, word, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;
  double number = 0;
  std::size_t offset = 0;
};

/// Splits a formula into tokens, of which the last has the kind `end`. Throws FormulaError.
std::vector<Token> split_formula(std::string_view text);

/// The words of a formula that are neither units nor functions; none if it cannot be split.
std::vector<std::string_view> names_in(std::string_view text);

/// Whether a formula could refer to a param of this name.
bool is_formula_name(std::string_view name);

}  // namespace stencilsim
