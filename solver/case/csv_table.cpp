#include "solver/case/csv_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <sstream>

#include "solver/case/text_file.hpp"
#include "solver/case/words.hpp"

namespace stencilsim {
namespace {

std::string trimmed(const std::string& cell) {
  const std::size_t first = cell.find_first_not_of(" \t");
  return first == std::string::npos ? "" : cell.substr(first, cell.find_last_not_of(" \t") + 1 - first);
}

/// Without empty cells at the end. Blanks separate only where nothing else does.
std::vector<std::string> split(const std::string& line, char separator) {
  std::vector<std::string> cells(1);
  bool in_quotes = false;
  for (const char c : line) {
    if (c == '"') {
      in_quotes = !in_quotes;
    } else if (c != separator || in_quotes) {
      cells.back() += c;
    } else if (separator != ' ' || !cells.back().empty()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = trimmed(cell);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> number_in(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  const char* first = cell.data() + (cell.starts_with('+') ? 1 : 0);
  double value = 0;
  const auto [end, status] = std::from_chars(first, cell.data() + cell.size(), value);
  return status == std::errc{} && end == cell.data() + cell.size() ? std::optional(value) : std::nullopt;
}

/// Told by the first line of numbers.
char separator_of(const std::string& line) {
  for (const char candidate : {';', '\t', ','}) {
    if (split(line, candidate).size() > 1) return candidate;
  }
  return ' ';
}

/// A line with any number in it is data, so that a damaged first row is not taken for a header.
bool is_data(const std::string& line) {
  const char separator = separator_of(line);
  const std::vector<std::string> cells = split(line, separator);
  const auto is_number = [](const std::string& cell) { return number_in(cell).has_value(); };
  if (separator != ' ') return std::ranges::any_of(cells, is_number);
  // One cell may be all that is left of a row.
  const std::string first = trimmed(line.substr(0, line.find_first_of(",;\t")));
  return first != trimmed(line) ? is_number(first) : cells.size() > 1 && is_number(cells[0]);
}

class RowReader {
 public:
  RowReader(char separator, std::size_t columns) : separator_(separator), columns_(columns) {}

  [[nodiscard]] char separator() const { return separator_; }

  CsvTable::Row read(const std::vector<std::string>& cells, const Location& where) {
    if (cells.size() != columns_) {
      throw InputError(
          where, fmt::format("expected {} columns, not {}{}", columns_, cells.size(),
                             separator_ == ',' ? "; with decimal commas, separate them by semicolons" : ""));
    }
    CsvTable::Row row{{}, where};
    for (const std::string& cell : cells) {
      const std::optional<double> value = number_in(cell);
      if (!value || !std::isfinite(*value))
        throw InputError(where, in_quotes(cell) + " is not a finite number");
      has_points_ = has_points_ || cell.find('.') != std::string::npos;
      has_commas_ = has_commas_ || cell.find(',') != std::string::npos;
      if (has_points_ && has_commas_) {
        throw InputError(where, "the numbers have both points and commas, as in " + in_quotes(cell) +
                                    "; save them without a separator of thousands");
      }
      row.values.push_back(*value);
    }
    return row;
  }

 private:
  char separator_;
  std::size_t columns_;
  bool has_points_ = false;
  bool has_commas_ = false;
};

}  // namespace

CsvTable read_csv_table(const std::filesystem::path& path, std::size_t columns) {
  Location where{std::make_shared<const std::string>(path.string()), 0, 1};
  std::istringstream lines(read_text_file(path));
  CsvTable table;
  std::string header;
  std::optional<RowReader> reader;
  for (std::string line; getline(lines, line);) {
    ++where.line;
    if (line.find_first_not_of(" \t,;\"") == std::string::npos || (reader && trimmed(line).starts_with('#')))
      continue;
    if (!reader && (trimmed(line).starts_with('#') || !is_data(line))) {
      header = line;
      continue;
    }
    if (!reader) reader.emplace(separator_of(line), columns);
    table.rows.push_back(reader->read(split(line, reader->separator()), where));
  }
  if (!reader) throw InputError({where.source}, fmt::format("the file holds no row of {} numbers", columns));
  table.header = split(header, reader->separator());
  return table;
}

}  // namespace stencilsim
