// A table as plots and the closing lines see it, wherever its rows lie.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace stencilsim {

/// Rows are only visited, so a table may be larger than memory.
class TableData {
 public:
  class Row {
   public:
    virtual ~Row() = default;
    /// NaN if the cell is no number.
    [[nodiscard]] virtual double number(std::size_t column) const = 0;
    /// Cells other than numbers occur only among a sweep's keys.
    [[nodiscard]] virtual std::string text(std::size_t column) const = 0;
  };
  using Visit = std::function<void(const Row&)>;

  virtual ~TableData() = default;

  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  /// Finds the last column of that name, since a swept key may be called like one of the monitor's columns.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view column) const;
  virtual void for_each_row(const Visit& visit) const = 0;

 protected:
  explicit TableData(std::vector<std::string> columns) : columns_(std::move(columns)) {}

 private:
  std::vector<std::string> columns_;
};

/// A table in memory. It holds the numbers that its CSV file would read back as.
class MemoryTable final : public TableData {
 public:
  explicit MemoryTable(std::vector<std::string> columns) : TableData(std::move(columns)) {}

  /// Takes whole rows, one after another.
  void append(std::span<const double> values);

  /// All cells, row after row.
  [[nodiscard]] std::span<const double> values() const { return values_; }
  /// Throws std::out_of_range if the table has no such column.
  [[nodiscard]] std::vector<double> column(const std::string& name) const;
  void for_each_row(const Visit& visit) const override;

 private:
  std::vector<double> values_;
};

}  // namespace stencilsim
