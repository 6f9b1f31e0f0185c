#include "solver/output/table_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace stencilsim {
namespace {

class RowOfNumbers final : public TableData::Row {
 public:
  explicit RowOfNumbers(std::span<const double> cells) : cells_(cells) {}

  [[nodiscard]] double number(std::size_t column) const override { return cells_[column]; }
  [[nodiscard]] std::string text(std::size_t column) const override { return fmt::to_string(cells_[column]); }

 private:
  std::span<const double> cells_;
};

}  // namespace

std::optional<std::size_t> TableData::find(std::string_view column) const {
  const auto found = std::find(columns_.rbegin(), columns_.rend(), column);
  if (found == columns_.rend()) return std::nullopt;
  return columns_.rend() - found - 1;
}

void MemoryTable::append(std::span<const double> values) {
  // Adding 0 drops the sign of a zero, which depends on the tiling.
  for (const double value : values) values_.push_back(value + 0.0);
}

std::vector<double> MemoryTable::column(const std::string& name) const {
  const std::optional<std::size_t> index = find(name);
  if (!index) throw std::out_of_range(fmt::format("the table has no column '{}'", name));
  std::vector<double> cells;
  for (std::size_t i = *index; i < values_.size(); i += columns().size()) cells.push_back(values_[i]);
  return cells;
}

void MemoryTable::for_each_row(const Visit& visit) const {
  const std::size_t width = columns().size();
  for (std::size_t first = 0; first < values_.size(); first += width)
    visit(RowOfNumbers(values().subspan(first, width)));
}

}  // namespace stencilsim
