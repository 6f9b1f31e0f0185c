#include "solver/case/tables/csv_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/case/tables/decimal_marks.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim {

CsvTable::CsvTable(const std::string& text, const std::filesystem::path& source, csv::Search search)
    : text_(std::make_shared<const std::string>(replaced(text, "\u00A0", " "))),
      search_(std::move(search)),
      lines_(*text_, {std::make_shared<const std::string>(source.string()), 1, 1}),
      layout_(csv::find_layout(lines_, search_)) {}

CsvHeading CsvTable::heading(std::size_t column) const {
  return column < layout_.headings.size() ? layout_.headings[column] : CsvHeading{};
}

void CsvTable::for_rows(const std::function<void(const Cells&, const Location&)>& visit) const {
  csv::LineReader lines = lines_;
  while (const std::optional<csv::Line> line = lines.next()) {
    if (!line->is_comment && line->location.line >= layout_.first_row_line)
      visit(line->cells(layout_.separator), line->location);
  }
}

std::string_view CsvTable::comma_advice() const {
  return layout_.separator == ',' ? ". With decimal commas, separate the columns by semicolons" : "";
}

std::map<std::size_t, Location> CsvTable::columns_of_numbers() const {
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

CsvColumns CsvTable::read(const std::vector<CsvColumn>& wanted) const {
  const std::vector<std::size_t> columns = choose_columns(wanted);
  CsvColumns table{.indices = columns};
  for (const std::size_t column : columns) table.headings.push_back(heading(column));
  csv::DecimalMarks marks;
  for_rows([&](const Cells& cells, const Location& where) {
    CsvColumns::Row& row = table.rows.emplace_back(std::vector<double>{}, where);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::string cell = columns[i] < cells.size() ? cells[columns[i]] : "";
      const std::optional<double> value = csv::number_in(cell);
      if (!value || !std::isfinite(*value)) {
        throw InputError(
            where, fmt::format("column {} ({}) {}; mend the row, or begin it with '#' to skip it",
                               columns[i] + 1, wanted[i].name,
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

std::optional<CsvTable> CsvTable::split_off_next() {
  csv::LineReader rest = lines_;
  for (csv::LineReader lines = rest; const std::optional<csv::Line> line = lines.next(); rest = lines) {
    if (line->location.line <= layout_.first_row_line ||
        !is_further_header(*line, layout_.separator, search_))
      continue;
    CsvTable next = *this;
    next.lines_ = rest;
    next.layout_ = csv::find_layout(rest, search_);
    lines_.end_at(rest);
    return next;
  }
  return std::nullopt;
}

/// The column whose heading fits best, if any fits. Throws if two fit equally well.
std::optional<std::size_t> CsvTable::headed_column(const CsvColumn& wanted) const {
  const auto rank = [&](const CsvHeading& heading) {
    return std::tuple(wanted.fit(heading), heading.name() == wanted.name,
                      lower_case(heading.title()) == wanted.name);
  };
  const std::vector<CsvHeading>& headings = layout_.headings;
  const auto best = std::ranges::max_element(headings, {}, rank);
  if (best == headings.end() || wanted.fit(*best) == 0) return std::nullopt;
  if (const auto rival = std::ranges::find(best + 1, headings.end(), rank(*best), rank);
      rival != headings.end()) {
    best->fail(fmt::format("and {} could both be the {}; head only the one to use '{}'",
                           in_quotes(rival->title()), wanted.name, wanted.name));
  }
  return best - headings.begin();
}

std::vector<std::size_t> CsvTable::choose_columns(const std::vector<CsvColumn>& wanted) const {
  std::map<std::size_t, Location> spare = columns_of_numbers();
  std::vector<std::optional<std::size_t>> headed;
  std::vector<std::string> unheaded;
  for (const CsvColumn& column : wanted) {
    const std::optional<std::size_t> found = headed_column(column);
    if (found && std::ranges::count(headed, found) > 0)
      layout_.headings[*found].fail("fits two of the columns that are needed; rename it");
    headed.push_back(found);
    if (found) spare.erase(*found);
    if (!found) unheaded.push_back(in_quotes(column.name));
  }
  // pandas and R number the rows in a first column without a heading.
  if (spare.size() > unheaded.size() && !layout_.headings.empty() && layout_.headings[0].title().empty())
    spare.erase(0);
  if (!unheaded.empty() && spare.size() > unheaded.size()) {
    const auto& [column, where] = *spare.rbegin();
    throw InputError(where, fmt::format("column {} makes more columns of numbers than the {} needed; "
                                        "delete the others, or say which to use with the heading{} {}{}",
                                        column + 1, wanted.size(), unheaded.size() > 1 ? "s" : "",
                                        fmt::join(unheaded, ", "), comma_advice()));
  }
  if (spare.size() < unheaded.size())
    throw InputError(layout_.headings.at(0).location(), "no column is left for the " + unheaded.front());
  std::vector<std::size_t> columns;
  for (const std::optional<std::size_t> column : headed)
    columns.push_back(column ? *column : spare.extract(spare.begin()).key());
  return columns;
}

}  // namespace stencilsim
