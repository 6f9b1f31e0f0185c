// A CSV file as its picture sees it. The file is read anew for each question, so that no rows are held.
#pragma once

#include <functional>

#include "solver/output/chart.hpp"
#include "solver/output/csv_reader.hpp"
#include "solver/output/formats.hpp"
#include "solver/pictures/figure.hpp"

namespace stencilsim::pictures {

/// A column, on a ruler that covers it.
struct Variable {
  std::size_t column = 0;
  Spread spread;
  Ruler ruler;

  [[nodiscard]] bool varies() const { return spread.low < spread.high; }
  [[nodiscard]] double of(const CsvReader& row) const;
  /// "radius = 2 mm".
  [[nodiscard]] std::string describe(const CsvReader& row) const;
};

class Table {
 public:
  /// A sweep's table begins with `index` and a column for each of its `keys`.
  Table(std::filesystem::path path, std::vector<Quantity> keys);

  void for_each_row(const std::function<void(const CsvReader&)>& visit) const;

  [[nodiscard]] std::optional<std::size_t> find(std::string_view column) const { return head_.find(column); }
  /// The axis's first column, if the table has it. The ruler is logarithmic if the rows are spaced like that.
  [[nodiscard]] std::optional<Variable> variable(const ChartAxis& axis) const;
  /// Those of the swept keys that have several values.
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
    /// Of a swept key: whether some value is no number, and the first of its different values.
    bool has_text = false;
    std::vector<std::string> texts;

    void include(double value, bool begins_run);
    void include_key(const std::string& text, double value);
    [[nodiscard]] bool is_geometric() const;
  };

  [[nodiscard]] Variable variable_at(std::size_t column, const Quantity& quantity, bool logarithmic) const;

  std::filesystem::path path_;
  std::vector<Quantity> keys_;
  CsvReader head_;
  std::vector<Survey> surveys_;
};

}  // namespace stencilsim::pictures
