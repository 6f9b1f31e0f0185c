// The text of a CSV file as lines, cells and numbers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "solver/case/text/diagnostics.hpp"

namespace stencilsim::csv {

struct Line {
  /// The text without any comment mark. A quoted cell may hold line ends.
  std::string_view text;
  Location location;
  bool is_comment = false;

  /// The cells, trimmed and unquoted, without the empty ones at the end. The separator ' ' stands for any run
  /// of blanks.
  [[nodiscard]] std::vector<std::string> cells(char separator) const;
};

/// Iterates over the lines that are not empty. A copy of the reader continues from the same place.
class LineReader {
 public:
  LineReader(std::string_view text, Location start) : rest_(text), place_(std::move(start)) {}

  [[nodiscard]] const Location& place() const { return place_; }
  std::optional<Line> next();
  /// Makes this reader stop at the place that `copy`, which has read further, has reached.
  void end_at(const LineReader& copy) { rest_.remove_suffix(copy.rest_.size()); }

 private:
  [[nodiscard]] std::size_t length_of_row() const;

  std::string_view rest_;
  Location place_;
};

/// Parses a cell as a number, with a decimal point or a decimal comma.
std::optional<double> number_in(std::string cell);

}  // namespace stencilsim::csv
