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
  LineReader(std::string_view text, Location start) : rest_(text), place_(std::move(start)) {}

  [[nodiscard]] const Location& place() const { return place_; }
  std::optional<Line> next();
  /// Leaves out what a copy that has gone further has yet to read.
  void end_at(const LineReader& copy) { rest_.remove_suffix(copy.rest_.size()); }

 private:
  [[nodiscard]] std::size_t length_of_row() const;

  std::string_view rest_;
  Location place_;
};

/// With a decimal point or comma.
std::optional<double> number_in(std::string cell);

}  // namespace stencilsim::csv
