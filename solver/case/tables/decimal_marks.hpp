#pragma once

#include <optional>
#include <string>

#include "solver/case/text/diagnostics.hpp"

namespace stencilsim::csv {

/// Tells a decimal comma from a thousands separator, by looking at all numbers of a table.
class DecimalMarks {
 public:
  void add(const std::string& cell, const Location& where);
  /// Throws if the commas remain ambiguous. In a table separated by semicolons they count as decimal.
  void check(char separator) const;

 private:
  bool has_points_ = false;
  bool has_commas_ = false;
  bool has_decimal_comma_ = false;
  std::optional<InputError> doubt_;
};

}  // namespace stencilsim::csv
