// A matrix in CSV or between blanks, with or without labels on its rows and columns.
#include <fmt/format.h>

#include <algorithm>

#include "solver/case/tables/csv_table.hpp"
#include "solver/case/tables/decimal_marks.hpp"
#include "solver/case/text/text_file.hpp"
#include "solver/case/text/words.hpp"
#include "solver/geometry/arrays/array_axes.hpp"

namespace stencilsim {
namespace {

using Cells = CsvTable::Cells;

/// Whether the cells count up from `first` after a common stem, as in 0, 1, 2 or V1, V2, V3.
bool are_numbered(std::span<const std::string> cells, const std::string& stem, std::size_t first) {
  return std::ranges::all_of(cells,
                             [&](const std::string& cell) { return cell == stem + std::to_string(first++); });
}

/// Whether the rows have labels in a first column, as R writes them. Headings that do more than number the
/// columns belong to a list of points, and are refused.
bool has_row_labels(const csv::Layout& layout, std::size_t columns) {
  Cells titles;
  for (const CsvHeading& heading : layout.headings) titles.push_back(heading.title());
  if (titles.size() != columns) return false;
  const std::string stem = titles.back().substr(0, titles.back().find_last_not_of("0123456789") + 1);
  const auto number_columns = [&](std::span<const std::string> cells) {
    return are_numbered(cells, stem, 0) || are_numbered(cells, stem, 1);
  };
  if (number_columns(titles)) return false;
  if ((titles[0].empty() || columns > 2) && number_columns(std::span(titles).subspan(1))) return true;
  const CsvHeading& first = layout.headings[0];
  const bool is_comment = std::ranges::any_of(layout.remarks, [&](const csv::Line& line) {
    return line.is_comment && line.location.line == first.location().line;
  });
  if (is_comment && first.name() != "x" && first.name() != "y") return false;
  first.fail(
      "names a column, but an array is a matrix: a line for each y, and a column for each x. If this is a "
      "title, begin it with '#'");
}

/// Whether a cell could be the corner of a table with coordinates, and not a damaged number. An empty cell
/// needs more than two coordinates beside it, since two are always evenly spaced and so prove nothing.
bool could_be_corner(const std::string& cell, std::size_t columns) {
  if (cell.empty()) return columns > 3;
  const std::string name = lower_case(cell);
  return name[0] >= 'a' && name[0] <= 'z' && name.find_first_of("0123456789") == std::string::npos &&
         !csv::number_in(cell) && !is_any_of(name, {"na", "n/a"});
}

class MatrixReader {
 public:
  Pixels read(const CsvTable& table) {
    std::vector<Row> top;
    table.for_rows([&](const Cells& cells, const Location& where) {
      if (top.size() < 2) top.push_back({cells, where});
    });
    find_columns(table.layout(), top.front(), top.back());
    table.for_rows([&](const Cells& cells, const Location& where) {
      if (!has_coordinates() || where.line != top.front().location.line) add_row(cells, where);
    });
    marks_.check(table.layout().separator);
    if (values_.empty()) throw ArrayFileError("it has no row of numbers below its headings");
    check_first_row(top.front());
    const Extent extent{static_cast<int>(width_), static_cast<int>(values_.size() / width_)};
    return oriented({extent, std::move(values_), {}}, false, down_, across_);
  }

 private:
  struct Row {
    Cells cells;
    Location location;
  };

  [[nodiscard]] bool has_coordinates() const { return !across_.coordinates.empty(); }

  /// Finds the columns that hold values. pandas and xarray write coordinates above and to the left of them,
  /// and in the corner nothing or the rows' name.
  void find_columns(const csv::Layout& layout, const Row& first, const Row& second) {
    const auto margin_of = [](const Row& row) -> std::size_t {
      return std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin();
    };
    const std::size_t margin = std::min(margin_of(first), margin_of(second));
    const std::string corner = margin < first.cells.size() ? first.cells[margin] : "";
    const bool has_labels = has_row_labels(layout, first.cells.size());
    const bool has_corner = !has_labels && could_be_corner(corner, first.cells.size() - margin);
    first_column_ = has_labels ? 1 : margin + (has_corner ? 1 : 0);
    width_ = std::max(first.cells.size(), first_column_ + 1) - first_column_;
    if (!has_corner) return;
    down_.name = corner.substr(0, corner.find_first_of("/\\"));
    for (std::size_t i = 0; i < width_; ++i)
      across_.coordinates.push_back(number_at(first.cells, first_column_ + i, first.location));
    if (std::ranges::adjacent_find(across_.coordinates) != across_.coordinates.end())
      throw InputError(
          first.location,
          "this row begins without a number, but holds no coordinates; write nan where a value is missing");
  }

  void add_row(const Cells& cells, const Location& where) {
    if (cells.size() > first_column_ + width_)
      throw InputError(where, fmt::format("this row is longer than the first, which has {} columns",
                                          first_column_ + width_));
    if (has_coordinates()) down_.coordinates.push_back(number_at(cells, first_column_ - 1, where));
    for (std::size_t i = 0; i < width_; ++i) values_.push_back(number_at(cells, first_column_ + i, where));
  }

  double number_at(const Cells& cells, std::size_t column, const Location& where) {
    const std::string cell = column < cells.size() ? cells[column] : "";
    const std::optional<double> number = csv::number_in(cell);
    if (!number) {
      throw InputError(
          where,
          fmt::format("column {} {}; write nan where a value is missing", column + 1,
                      cell.empty() ? "is empty" : "has " + in_quotes(cell) + ", which is not a number"));
    }
    marks_.add(cell, where);
    return *number;
  }

  /// Refuses a first row that may be column numbers, which pandas writes even where it does not number the
  /// rows.
  void check_first_row(const Row& first) const {
    const auto& [cells, where] = first;
    if (width_ < 4 || values_.size() == width_ || !are_numbered(cells, "", 0)) return;
    const auto second = std::span(values_).subspan(width_, width_);
    if (std::ranges::adjacent_find(second, [](double a, double b) { return b != a + 1; }) == second.end())
      return;
    throw InputError(
        where,
        "this row may number the columns; if so delete it, and if it holds values, write its 0 as 0.0");
  }

  std::size_t first_column_ = 0;
  std::size_t width_ = 0;
  std::vector<double> values_;
  StoredAxis down_;
  StoredAxis across_;
  csv::DecimalMarks marks_;
};

}  // namespace

Pixels read_text_array(const std::filesystem::path& path) {
  constexpr std::size_t most_mebibytes = 256;
  const auto knows_none = [](const CsvHeading& /*heading*/) { return false; };
  const CsvTable table(read_text_file(path, most_mebibytes), path, {"a matrix", knows_none});
  return MatrixReader().read(table);
}

}  // namespace stencilsim
