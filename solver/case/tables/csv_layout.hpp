// Where a table begins in a CSV file, what separates its cells and what stands over them.
#pragma once

#include <functional>
#include <vector>

#include "solver/case/tables/csv_heading.hpp"
#include "solver/case/tables/csv_lines.hpp"

namespace stencilsim::csv {

/// Describes the table to look for.
struct Search {
  /// What the table holds, for messages, such as "time and value".
  std::string contents;
  /// Whether a heading names an expected column. This tells the header row from lines of title.
  std::function<bool(const CsvHeading&)> knows;
  /// How many numbers a row has, unless a header says otherwise. At least 2.
  std::ptrdiff_t columns = 2;
};

struct Layout {
  char separator = ',';
  /// Empty if there is no header row.
  std::vector<CsvHeading> headings;
  /// The titles and comments above the table.
  std::vector<Line> remarks;
  int first_row_line = 0;
};

Layout find_layout(LineReader lines, const Search& search);

/// Whether a line among a table's rows is the header of another table.
bool is_further_header(const Line& line, char separator, const Search& search);

}  // namespace stencilsim::csv
