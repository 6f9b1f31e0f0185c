#include "solver/case/tables/csv_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "solver/case/text/words.hpp"

namespace stencilsim::csv {
namespace {

/// The limit of a spreadsheet.
constexpr std::size_t max_columns = 16384;

/// Whether a cell is an error such as #DIV/0!. That stands for a lost number, so its row is not a comment.
bool is_spreadsheet_error(std::string_view cell) {
  if (cell == "#N/A" || cell == "#NV") return true;
  return cell.size() > 2 && cell[1] >= 'A' && cell[1] <= 'Z' && (cell.back() == '!' || cell.back() == '?');
}

/// The text after the comment mark, if the line is a comment.
std::optional<std::string_view> comment_in(std::string_view line) {
  line = trimmed(line);
  if (!line.starts_with('#') && !line.starts_with('%') && !line.starts_with("//")) return std::nullopt;
  if (is_spreadsheet_error(line.substr(0, line.find_first_of(",;\t ")))) return std::nullopt;
  return line.substr(std::min(line.size(), line.find_first_not_of("#%/")));
}

}  // namespace

std::vector<std::string> Line::cells(char separator) const {
  std::vector<std::string> cells(1);
  bool began_with_quote = false;
  bool is_quoted = false;
  for (char previous = '\0'; const char c : text) {
    const bool is_blank = c == ' ' || c == '\t';
    if (c == '"' && (began_with_quote || cells.back().empty())) {
      if (began_with_quote && !is_quoted && previous == '"') cells.back() += c;
      began_with_quote = true;
      is_quoted = !is_quoted;
    } else if (!is_quoted && (separator == ' ' ? is_blank && !cells.back().empty() : c == separator)) {
      if (cells.size() == max_columns) {
        throw InputError(location, fmt::format("this line has more than {} cells", max_columns));
      }
      cells.emplace_back();
      began_with_quote = false;
    } else if (!is_blank || !cells.back().empty()) {
      cells.back() += c;
    }
    previous = c;
  }
  for (std::string& cell : cells) cell = std::string(trimmed(cell));
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<Line> LineReader::next() {
  while (!rest_.empty()) {
    const std::string_view first_line = rest_.substr(0, rest_.find('\n'));
    const std::optional<std::string_view> comment = comment_in(first_line);
    const std::string_view row = comment ? first_line : rest_.substr(0, length_of_row());
    Line line{comment.value_or(row), place_, comment.has_value()};
    place_.line += 1 + static_cast<int>(std::ranges::count(row, '\n'));
    rest_.remove_prefix(std::min(rest_.size(), row.size() + 1));
    if (line.text.find_first_not_of(" \t,;\"") != std::string_view::npos) return line;
  }
  return std::nullopt;
}

/// The length of the next row, whose quoted cells may span lines. A quote within a cell, as in 5" pipe, opens
/// nothing.
std::size_t LineReader::length_of_row() const {
  bool may_open = true;
  for (std::size_t i = 0; i < rest_.size(); ++i) {
    const char c = rest_[i];
    if (c == '\n') return i;
    if (c == '"' && may_open) {
      i = rest_.find('"', i + 1);
      if (i == std::string_view::npos) throw InputError(place_, "a quote on this line is never closed");
    } else if (c != ' ') {
      may_open = c == ',' || c == ';' || c == '\t';
    }
  }
  return rest_.size();
}

std::optional<double> number_in(std::string cell) {
  if (cell.starts_with(',') || cell.ends_with(',')) return std::nullopt;
  cell = replaced(replaced(cell, ",", "."), "\u2212", "-");
  const char* first = cell.data() + (cell.starts_with('+') && !cell.starts_with("+-") ? 1 : 0);
  double value = 0;
  const auto [end, status] = std::from_chars(first, cell.data() + cell.size(), value);
  return status == std::errc{} && end == cell.data() + cell.size() ? std::optional(value) : std::nullopt;
}

}  // namespace stencilsim::csv
