// The text of a CSV file as lines, cells and numbers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "solver/case/diagnostics.hpp"

namespace stencilsim::csv {

struct Line {
  /// Without the mark of a comment. A quoted cell may hold line ends.
  std::string_view text;
  Location location;
  bool is_comment = false;

  /// Trimmed and unquoted, without the empty ones at the end. The separator ' ' is any run of blanks.
  [[nodiscard]] std::vector<std::string> cells(char separator) const;
};

/// Goes through the lines that are not empty. A copy goes on from the same place.
class LineReader {
 public:
  LineReader(std::string_view text, const Location& file) : rest_(text), place_{file.source, 1, 1} {}

  std::optional<Line> next();

 private:
  [[nodiscard]] std::size_t length_of_row() const;

  std::string_view rest_;
  Location place_;
};

/// With a decimal point or comma.
std::optional<double> number_in(std::string cell);

}  // namespace stencilsim::csv
