#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "solver/case/tables/csv_layout.hpp"

namespace stencilsim {

/// Describes a column to read.
struct CsvColumn {
  /// The name in messages. If several headings fit the column equally well, one with this name wins.
  std::string name;
  /// How surely a heading belongs to this column: the higher the surer, and 0 if it does not.
  std::function<int(const CsvHeading&)> fit;
};

/// The wanted columns, in the order asked for. The numbers are as written: a heading knows their unit.
struct CsvColumns {
  struct Row {
    std::vector<double> values;
    Location location;
  };

  /// Each column's index in the whole table.
  std::vector<std::size_t> indices;
  std::vector<CsvHeading> headings;
  std::vector<Row> rows;
};

/// A table as a spreadsheet or an instrument saves it: with commas, semicolons, tabs or blanks, decimal
/// points or commas, titles and comments. Throws InputError with the line.
class CsvTable {
 public:
  using Cells = std::vector<std::string>;

  CsvTable(const std::string& text, const std::filesystem::path& source, csv::Search search);

  [[nodiscard]] const csv::Layout& layout() const { return layout_; }
  /// A column's heading, which is empty if the column has none.
  [[nodiscard]] CsvHeading heading(std::size_t column) const;
  /// The columns that hold any number, each with the location of its first number.
  [[nodiscard]] std::map<std::size_t, Location> columns_of_numbers() const;
  void for_rows(const std::function<void(const Cells&, const Location&)>& visit) const;

  /// Reads the wanted columns. Each is found by its heading or, failing that, by its order among the columns
  /// that hold numbers.
  [[nodiscard]] CsvColumns read(const std::vector<CsvColumn>& wanted) const;

  /// Ends this table at the next header row, if there is one, and returns the table that begins there.
  std::optional<CsvTable> split_off_next();

 private:
  [[nodiscard]] std::string_view comma_advice() const;
  [[nodiscard]] std::optional<std::size_t> headed_column(const CsvColumn& wanted) const;
  [[nodiscard]] std::vector<std::size_t> choose_columns(const std::vector<CsvColumn>& wanted) const;

  /// The file's text, shared because lines_ and layout_ point into it.
  std::shared_ptr<const std::string> text_;
  csv::Search search_;
  csv::LineReader lines_;
  csv::Layout layout_;
};

}  // namespace stencilsim
