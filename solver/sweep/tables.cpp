#include "solver/sweep/tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

#include "solver/output/csv_reader.hpp"
#include "solver/output/folder.hpp"

namespace stencilsim::sweep {
namespace {

/// True if a spreadsheet would run the text as a formula. A number, or a direction such as -x, is harmless.
bool looks_like_a_formula(const std::string& text) {
  if (text.starts_with('=') || text.starts_with('@')) return true;
  return (text.starts_with('+') || text.starts_with('-')) &&
         text.find_first_of("(|!*/^") != std::string::npos;
}

std::string as_cell(const std::string& text) {
  std::string cell = looks_like_a_formula(text) ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return text.find_first_of(",\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

/// A key that is called like another column is spelt out in full.
std::string titles_around(const Plan& plan, const std::vector<std::string>& columns) {
  std::string titles = "index";
  for (const Axis& axis : plan.axes()) {
    const bool is_taken = axis.key() == "index" || std::ranges::count(columns, axis.key()) > 0;
    titles += ',' + as_cell(is_taken ? plan.long_name(axis) : axis.key());
  }
  return fmt::format("{},{}\n", titles, fmt::join(columns, ","));
}

std::string leading_cells(const Plan& plan, std::size_t index) {
  std::string cells = std::to_string(index);
  for (const std::string& value : plan.cells(index)) cells += ',' + as_cell(value);
  return cells;
}

std::vector<std::string> read_titles(std::istream& table) {
  std::vector<std::string> titles;
  if (std::string line; getline(table, line)) split_csv_line(line, titles);
  return titles;
}

/// Rearranges a run's row under the stacked table's columns, with a blank for each column that the run lacks.
std::string spread_over(const std::vector<std::string>& columns, const std::vector<std::string>& titles,
                        const std::string& row) {
  std::vector<std::string> own;
  split_csv_line(row, own);
  std::vector<std::string> cells(columns.size());
  for (std::size_t i = 0; i < std::min(own.size(), titles.size()); ++i)
    cells.at(std::ranges::find(columns, titles[i]) - columns.begin()) = own[i];
  return fmt::to_string(fmt::join(cells, ","));
}

}  // namespace

void write_index_table(const Destination& destination, const Plan& plan,
                       const std::vector<std::string>& statuses) {
  write_whole_in_pieces(destination, [&](const AddText& add) {
    add(titles_around(plan, {"status"}));
    for (std::size_t index = 0; index < plan.size(); ++index)
      add(fmt::format("{},{}\n", leading_cells(plan, index), statuses[index]));
  });
}

std::vector<std::string> read_statuses(const std::filesystem::path& table) {
  std::vector<std::string> statuses;
  for (CsvReader row(table); row.next();) statuses.push_back(row.text(row.header().size() - 1));
  return statuses;
}

void replace_statuses(const Destination& table, const std::vector<std::string>& statuses) {
  CsvReader row(table.path);
  write_whole_in_pieces(table, [&](const AddText& add) {
    for (const std::string& title : std::span(row.header()).first(row.header().size() - 1))
      add(as_cell(title) + ',');
    add("status\n");
    for (std::size_t index = 0; row.next(); ++index) {
      for (std::size_t i = 0; i + 1 < row.header().size(); ++i) add(as_cell(row.text(i)) + ',');
      add(statuses.at(index) + '\n');
    }
  });
}

std::vector<StackedTable> find_tables(const std::filesystem::path& folder, const std::vector<bool>& chosen) {
  std::vector<StackedTable> tables;
  for (std::size_t index = 0; index < chosen.size(); ++index) {
    if (!chosen[index]) continue;
    for (const std::string& name : Folder::listed_in(folder / file_names::run(index))) {
      if (!name.ends_with(".csv")) continue;
      auto table = std::ranges::find(tables, name, &StackedTable::file);
      if (table == tables.end()) table = tables.insert(table, {name, {}});
      std::ifstream file(folder / file_names::run(index) / name);
      for (const std::string& title : read_titles(file)) {
        if (std::ranges::count(table->columns, title) == 0) table->columns.push_back(title);
      }
    }
  }
  return tables;
}

void write_stacked_table(const Destination& destination, const Plan& plan, const StackedTable& table,
                         const std::vector<bool>& chosen) {
  write_whole_in_pieces(destination, [&](const AddText& add) {
    add(titles_around(plan, table.columns));
    for (std::size_t index = 0; index < chosen.size(); ++index) {
      if (!chosen[index]) continue;
      std::ifstream file(destination.path.parent_path() / file_names::run(index) / table.file);
      const std::vector<std::string> titles = read_titles(file);
      const std::string lead = leading_cells(plan, index) + ',';
      for (std::string row; getline(file, row);) {
        add(lead);
        add(titles == table.columns ? row : spread_over(table.columns, titles, row));
        add("\n");
      }
    }
  });
}

}  // namespace stencilsim::sweep
