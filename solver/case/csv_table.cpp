#include "solver/case/csv_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "solver/case/csv_layout.hpp"
#include "solver/case/text_file.hpp"
#include "solver/case/words.hpp"

namespace stencilsim {
namespace {

using Cells = std::vector<std::string>;

/// Tells a decimal comma from one that separates thousands, by all numbers of a table.
class DecimalMarks {
 public:
  void add(const std::string& cell, const Location& where) {
    const std::size_t comma = cell.find(',');
    has_points_ = has_points_ || cell.find('.') != std::string::npos;
    has_commas_ = has_commas_ || comma != std::string::npos;
    if (has_points_ && has_commas_) {
      throw InputError(where, "the numbers have both points and commas, as in " + in_quotes(cell) +
                                  "; save them without a separator of thousands");
    }
    if (comma == std::string::npos) return;
    const std::size_t first = cell.find_first_of("0123456789");
    const bool may_be_thousands = cell[first] != '0' && comma - first <= 3 && cell.size() == comma + 4 &&
                                  cell.find_first_of("eE") == std::string::npos;
    has_decimal_comma_ = has_decimal_comma_ || !may_be_thousands;
    if (!doubt_) {
      doubt_.emplace(where, "the comma in " + in_quotes(cell) +
                                " may mark decimals or thousands; save the numbers with decimal points only");
    }
  }

  /// Semicolons separate where commas are decimal.
  void check(char separator) const {
    if (doubt_ && !has_decimal_comma_ && separator != ';') throw InputError(*doubt_);
  }

 private:
  bool has_points_ = false;
  bool has_commas_ = false;
  bool has_decimal_comma_ = false;
  std::optional<InputError> doubt_;
};

class TableReader {
 public:
  TableReader(std::string_view text, const Location& file, const std::vector<CsvColumn>& wanted)
      : lines_(text, file), layout_(csv::find_layout(lines_, wanted, file)), wanted_(wanted) {}

  [[nodiscard]] CsvTable read() const {
    const std::vector<std::size_t> columns = choose_columns();
    CsvTable table;
    for (const std::size_t column : columns)
      table.headings.push_back(column < layout_.headings.size() ? layout_.headings[column] : CsvHeading{});
    DecimalMarks marks;
    for_rows([&](const Cells& cells, const Location& where) {
      CsvTable::Row& row = table.rows.emplace_back(std::vector<double>{}, where);
      for (std::size_t i = 0; i < columns.size(); ++i) {
        const std::string cell = columns[i] < cells.size() ? cells[columns[i]] : "";
        const std::optional<double> value = csv::number_in(cell);
        if (!value || !std::isfinite(*value)) {
          throw InputError(
              where, fmt::format("column {} ({}) {}; mend the row, or begin it with '#' to skip it",
                                 columns[i] + 1, wanted_[i].names.front(),
                                 cell.empty() ? "is empty"
                                              : "has " + in_quotes(cell) + ", which is not a finite number"));
        }
        marks.add(cell, where);
        row.values.push_back(*value);
      }
    });
    marks.check(layout_.separator);
    return table;
  }

 private:
  void for_rows(const std::function<void(const Cells&, const Location&)>& visit) const {
    csv::LineReader lines = lines_;
    while (const std::optional<csv::Line> line = lines.next()) {
      if (!line->is_comment && line->location.line >= layout_.first_row_line)
        visit(line->cells(layout_.separator), line->location);
    }
  }

  [[nodiscard]] std::string_view comma_advice() const {
    return layout_.separator == ',' ? ". With decimal commas, separate the columns by semicolons" : "";
  }

  /// The columns that hold any number, with the place of their first.
  [[nodiscard]] std::map<std::size_t, Location> columns_of_numbers() const {
    const std::size_t headed = layout_.headings.size();
    std::map<std::size_t, Location> columns;
    for_rows([&](const Cells& cells, const Location& where) {
      for (std::size_t i = 0; i < cells.size(); ++i) {
        if (columns.contains(i) || !csv::number_in(cells[i])) continue;
        if (headed > 0 && i >= headed) {
          throw InputError(where, fmt::format("column {} has a number but no heading; head or delete it{}",
                                              i + 1, comma_advice()));
        }
        columns.emplace(i, where);
      }
    });
    return columns;
  }

  /// The one column whose heading marks it, if any.
  [[nodiscard]] std::optional<std::size_t> headed_column(const CsvColumn& wanted) const {
    const std::string& name = wanted.names.front();
    const auto fit = [&](const CsvHeading& heading) {
      if (lower_case(heading.title()) == name) return 4;
      if (heading.name() == name) return 3;
      if (std::ranges::count(wanted.names, heading.name()) > 0) return 2;
      return heading.has_unit_of(wanted.dimension) ? 1 : 0;
    };
    const std::vector<CsvHeading>& headings = layout_.headings;
    const auto best = std::ranges::max_element(headings, {}, fit);
    if (best == headings.end() || fit(*best) == 0) return std::nullopt;
    if (const auto rival = std::ranges::find(best + 1, headings.end(), fit(*best), fit);
        rival != headings.end()) {
      best->fail(fmt::format("and {} could both be the {}; head only the one to use '{}'",
                             in_quotes(rival->title()), name, name));
    }
    return best - headings.begin();
  }

  [[nodiscard]] std::vector<std::size_t> choose_columns() const {
    std::map<std::size_t, Location> spare = columns_of_numbers();
    std::vector<std::optional<std::size_t>> headed;
    std::vector<std::string> unheaded;
    for (const CsvColumn& column : wanted_) {
      const std::optional<std::size_t> found = headed_column(column);
      if (found && std::ranges::count(headed, found) > 0)
        layout_.headings[*found].fail("fits two of the columns that are needed; rename it");
      headed.push_back(found);
      if (found) spare.erase(*found);
      if (!found) unheaded.push_back(in_quotes(column.names.front()));
    }
    // pandas and R number the rows in a first column without a heading.
    if (spare.size() > unheaded.size() && !layout_.headings.empty() && layout_.headings[0].title().empty())
      spare.erase(0);
    if (!unheaded.empty() && spare.size() > unheaded.size()) {
      const auto& [column, where] = *spare.rbegin();
      throw InputError(where, fmt::format("column {} makes more columns of numbers than the {} needed; "
                                          "delete the others, or say which to use with the heading{} {}{}",
                                          column + 1, wanted_.size(), unheaded.size() > 1 ? "s" : "",
                                          fmt::join(unheaded, ", "), comma_advice()));
    }
    // A full row has enough numbers, so the spare columns do not run out.
    std::vector<std::size_t> columns;
    for (const std::optional<std::size_t> column : headed)
      columns.push_back(column ? *column : spare.extract(spare.begin()).key());
    return columns;
  }

  csv::LineReader lines_;
  csv::Layout layout_;
  const std::vector<CsvColumn>& wanted_;
};

}  // namespace

CsvTable read_csv_table(const std::filesystem::path& path, const std::vector<CsvColumn>& wanted) {
  const std::string text = replaced(read_text_file(path), "\u00A0", " ");
  return TableReader(text, {std::make_shared<const std::string>(path.string())}, wanted).read();
}

}  // namespace stencilsim
