#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "solver/output/table_data.hpp"

namespace stencilsim {

/// Splits a line that stencilsim wrote into `cells`, whose memory is used again.
void split_csv_line(std::string_view line, std::vector<std::string>& cells);

/// Reads back a table that stencilsim wrote, and holds only one row of it.
class CsvReader final : public TableData::Row {
 public:
  /// Throws OutputError if the file cannot be opened.
  explicit CsvReader(const std::filesystem::path& path);

  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }

  /// Goes to the next whole row, if there is one.
  bool next();
  [[nodiscard]] std::string text(std::size_t column) const override { return cells_[column]; }
  [[nodiscard]] double number(std::size_t column) const override;

 private:
  bool read_cells();

  std::ifstream file_;
  std::string line_;
  std::vector<std::string> header_;
  std::vector<std::string> cells_;
};

/// A table in a CSV file that stencilsim wrote. Each visit reads the file again, so no rows are held.
class StoredTable final : public TableData {
 public:
  /// Throws OutputError if the file cannot be opened.
  explicit StoredTable(const std::filesystem::path& path)
      : TableData(CsvReader(path).header()), path_(path) {}

  void for_each_row(const Visit& visit) const override {
    for (CsvReader row(path_); row.next();) visit(row);
  }

 private:
  std::filesystem::path path_;
};

}  // namespace stencilsim
