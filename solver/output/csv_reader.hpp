#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stencilsim {

/// Reads back a table that stencilsim wrote, and holds only one row of it.
class CsvReader {
 public:
  /// Throws OutputError if the file cannot be opened.
  explicit CsvReader(const std::filesystem::path& path);

  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  /// The last of that name, since a swept key may be called like one of the monitor's columns.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view column) const;

  /// Goes to the next whole row, if there is one.
  bool next();
  [[nodiscard]] const std::string& text(std::size_t column) const { return cells_[column]; }
  /// NaN for what is no number.
  [[nodiscard]] double number(std::size_t column) const;

 private:
  bool read_cells();

  std::ifstream file_;
  std::string line_;
  std::vector<std::string> header_;
  std::vector<std::string> cells_;
};

}  // namespace stencilsim
