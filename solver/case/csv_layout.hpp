// Where a table begins in a CSV file, what separates its cells and what stands over them.
#pragma once

#include <vector>

#include "solver/case/csv_lines.hpp"
#include "solver/case/csv_table.hpp"

namespace stencilsim::csv {

struct Layout {
  char separator = ',';
  /// None if there is no header row.
  std::vector<CsvHeading> headings;
  int first_row_line = 0;
};

Layout find_layout(LineReader lines, const std::vector<CsvColumn>& wanted, const Location& file);

}  // namespace stencilsim::csv
