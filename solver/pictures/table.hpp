// A table with the ranges and rulers that its picture needs. It holds no rows of its own.
#pragma once

#include "solver/output/chart.hpp"
#include "solver/output/formats.hpp"
#include "solver/output/table_data.hpp"
#include "solver/pictures/figure.hpp"

namespace stencilsim::pictures {

/// A column, on a ruler that covers it.
struct Variable {
  std::size_t column = 0;
  Spread spread;
  Ruler ruler;

  [[nodiscard]] bool varies() const { return spread.low < spread.high; }
  [[nodiscard]] double of(const TableData::Row& row) const;
  /// The variable's value in a row, as in "radius = 2 mm".
  [[nodiscard]] std::string describe(const TableData::Row& row) const;
};

class Table {
 public:
  /// A sweep's table begins with `index` and a column for each of its `keys`. The data must outlive this.
  Table(const TableData& data, std::vector<Quantity> keys);

  void for_each_row(const TableData::Visit& visit) const { data_.for_each_row(visit); }

  [[nodiscard]] std::optional<std::size_t> find(std::string_view column) const { return data_.find(column); }
  /// The axis's first column, if the table has it. The ruler is logarithmic if the rows are spaced like that.
  [[nodiscard]] std::optional<Variable> variable(const ChartAxis& axis) const;
  /// The swept keys that have several values.
  [[nodiscard]] std::vector<Variable> keys() const;
  /// The number of the run in a sweep.
  [[nodiscard]] Variable run() const { return variable_at(0, {"run", "1"}, false); }
  /// Whether some run of a sweep has several values in this column.
  [[nodiscard]] bool varies_within_a_run(std::size_t column) const { return surveys_[column].varies_in_run; }

 private:
  struct Survey {
    Spread spread;
    double count = 0;
    double sum = 0;
    double sum_of_logarithms = 0;
    double previous = NAN;
    bool varies_in_run = false;
    /// Only for a swept key: whether some value is no number, and the first few of its different values.
    bool has_text = false;
    std::vector<std::string> texts;

    void include(double value, bool begins_run);
    void include_key(const std::string& text, double value);
    [[nodiscard]] bool is_geometric() const;
  };

  [[nodiscard]] Variable variable_at(std::size_t column, const Quantity& quantity, bool logarithmic) const;

  const TableData& data_;
  std::vector<Quantity> keys_;
  std::vector<Survey> surveys_;
};

}  // namespace stencilsim::pictures
