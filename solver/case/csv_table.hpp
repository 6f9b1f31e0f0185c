#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "solver/case/csv_heading.hpp"

namespace stencilsim {

/// A column that is wanted.
struct CsvColumn {
  /// The first words of headings that mark it, in lower case. Messages use the first, and it wins.
  std::vector<std::string> names;
  /// A heading with a unit of this marks it too.
  Dimension dimension = {};
};

/// The wanted columns, in the order asked for. The numbers are as written: a heading knows their unit.
struct CsvTable {
  struct Row {
    std::vector<double> values;
    Location location;
  };

  std::vector<CsvHeading> headings;
  std::vector<Row> rows;
};

/// A table as a spreadsheet or an instrument saves it: with commas, semicolons, tabs or blanks, decimal
/// points or commas, titles and comments. Columns are found by their headings, and the rest by their order
/// among those that hold numbers. Throws InputError with the line.
CsvTable read_csv_table(const std::filesystem::path& path, const std::vector<CsvColumn>& wanted);

}  // namespace stencilsim
