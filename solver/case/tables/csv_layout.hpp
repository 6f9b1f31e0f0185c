// Where a table begins in a CSV file, what separates its cells and what stands over them.
#pragma once

#include <functional>
#include <vector>

#include "solver/case/tables/csv_heading.hpp"
#include "solver/case/tables/csv_lines.hpp"

namespace stencilsim::csv {

/// What a table is known by.
struct Search {
  /// For messages: "time and value".
  std::string contents;
  /// Tells its header from titles.
  std::function<bool(const CsvHeading&)> knows;
  /// How many numbers its rows have unless a header says otherwise. The least is 2.
  std::ptrdiff_t columns = 2;
};

struct Layout {
  char separator = ',';
  /// None if there is no header row.
  std::vector<CsvHeading> headings;
  /// The titles and comments above the table.
  std::vector<Line> remarks;
  int first_row_line = 0;
};

Layout find_layout(LineReader lines, const Search& search);

/// Whether a line among the rows of a table begins another.
bool is_further_header(const Line& line, char separator, const Search& search);

}  // namespace stencilsim::csv
