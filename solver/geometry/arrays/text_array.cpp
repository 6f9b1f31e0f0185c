// A matrix in CSV or between blanks, with or without labels on its rows and columns.
#include <fmt/format.h>

#include <algorithm>

#include "solver/case/tables/csv_table.hpp"
#include "solver/case/tables/decimal_marks.hpp"
#include "solver/case/text/text_file.hpp"
#include "solver/case/text/words.hpp"
#include "solver/geometry/arrays/array_axes.hpp"
#include "solver/geometry/arrays/stray_coordinates.hpp"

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

/// Whether the last headings end in digits, as V1, V2, V3 do, which mark the columns as values.
bool has_numbered_columns(const csv::Layout& layout) {
  const auto is_numbered = [](const CsvHeading& heading) {
    return heading.title().find_last_not_of("0123456789") + 1 < heading.title().size();
  };
  return layout.headings.size() > 1 && std::ranges::all_of(std::span(layout.headings).last(2), is_numbered);
}

/// Whether a cell could be the corner of a table with coordinates, and not a damaged number. An empty cell
/// needs more than two coordinates beside it, since two are always evenly spaced and so prove nothing.
bool could_be_corner(const std::string& cell, std::size_t columns) {
  if (cell.empty()) return columns > 3;
  const std::string name = lower_case(cell);
  return name[0] >= 'a' && name[0] <= 'z' && name.find_first_of("0123456789") == std::string::npos &&
         !csv::number_in(cell) && !is_any_of(name, {"na", "n/a"});
}

/// The word after one of the keys in a line above the matrix, as in "ncols 8" or "# Value units: %".
std::optional<std::string> setting_in(const csv::Layout& layout,
                                      std::initializer_list<std::string_view> keys) {
  for (const csv::Line& remark : layout.remarks) {
    const std::string text = lower_case(remark.text);
    const std::vector<std::string_view> words = split_words(text, " \t:=");
    if (words.size() >= 2 && is_any_of(words.end()[-2], keys)) return std::string(words.back());
  }
  return std::nullopt;
}

std::optional<double> number_set_in(const csv::Layout& layout, std::initializer_list<std::string_view> keys) {
  return csv::number_in(setting_in(layout, keys).value_or(""));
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
    const Extent extent{static_cast<int>(width_), static_cast<int>(values_.size() / width_)};
    Pixels matrix{extent, std::move(values_), {}};
    const csv::Layout& layout = table.layout();
    // ESRI's and GRASS's ASCII grids begin with their northern row.
    if (number_set_in(layout, {"yllcorner", "yllcenter", "north"}) &&
        number_set_in(layout, {"ncols", "cols"})) {
      if (number_set_in(layout, {"ncols", "cols"}) != extent.width ||
          number_set_in(layout, {"nrows", "rows"}) != extent.height)
        throw ArrayFileError(fmt::format("it has {} rows of {} numbers, which is not what its header says",
                                         extent.height, extent.width));
      for (int row = 0; row < extent.height; ++row) down_.coordinates.push_back(-row);
    } else if (!has_coordinates() && !has_numbered_columns(layout)) {
      refuse_stray_coordinates(matrix, top.front());
    }
    const std::optional<double> missing = number_set_in(layout, {"nodata_value", "nodata", "null"});
    const double divisor = is_percent(setting_in(layout, {"unit", "units"}).value_or("")) ? 100 : 1;
    for (double& value : matrix.values) value = value == missing ? NAN : value / divisor;
    return oriented(std::move(matrix), false, {down_, across_});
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

  /// Refuses numbers that may be coordinates, which pandas writes along one side alone if it is told to leave
  /// out the other.
  static void refuse_stray_coordinates(const Pixels& matrix, const Row& first) {
    const auto refuse = [&](std::string_view problem) {
      throw InputError(
          first.location,
          fmt::format("{}. If all the numbers are values, head the columns V1, V2, ...", problem));
    };
    if (lists_points(matrix)) {
      refuse(
          "the first two columns look like the x and y of a list of points, but an array is a matrix: a line "
          "for each y, and a column for each x");
    }
    const bool in_row = begins_with_coordinates(matrix, false);
    const bool in_column = begins_with_coordinates(matrix, true);
    if (in_row && in_column)
      refuse("the first row and column may hold coordinates; if so leave their corner empty");
    if (in_row) refuse("this row may number the columns or hold their coordinates; if so delete it");
    if (in_column) refuse("the first column may number the rows or hold their coordinates; if so delete it");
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
