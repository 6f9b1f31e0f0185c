#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "solver/case/diagnostics.hpp"

namespace stencilsim {

struct CsvTable {
  struct Row {
    std::vector<double> values;
    Location location;
  };

  /// The cells of the last line of text before the numbers, if there is one.
  std::vector<std::string> header;
  std::vector<Row> rows;
};

/// A table of numbers as a spreadsheet saves it: with commas, semicolons, tabs or blanks, and with decimal
/// commas where commas do not separate. Throws InputError with the line.
CsvTable read_csv_table(const std::filesystem::path& path, std::size_t columns);

}  // namespace stencilsim
