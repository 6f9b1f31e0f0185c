#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace stencilsim::fdtd {

/// Values at some of a grid's points. Threads may change different rows.
template <class T>
class SparseRows {
 public:
  explicit SparseRows(int rows) : rows_(rows) {}

  [[nodiscard]] bool has_row(int y) const { return !rows_[y].columns.empty(); }
  [[nodiscard]] bool is_empty() const {
    return std::ranges::all_of(rows_, [](const Row& row) { return row.columns.empty(); });
  }

  /// Returns null where there is no value.
  [[nodiscard]] const T* find(int x, int y) const {
    const Row& row = rows_[y];
    const std::size_t i = row.place_of(x);
    return row.holds(i, x) ? &row.values[i] : nullptr;
  }

  /// Makes the value if there is none, which invalidates pointers to the others of its row.
  T& operator()(int x, int y) {
    Row& row = rows_[y];
    const std::size_t i = row.place_of(x);
    if (!row.holds(i, x)) {
      row.columns.insert(row.columns.begin() + i, x);
      row.values.emplace(row.values.begin() + i);
    }
    return row.values[i];
  }

  /// The columns of a row's values, in ascending order.
  [[nodiscard]] const std::vector<int>& columns(int y) const { return rows_[y].columns; }

  /// Calls visit(x, y, value), row by row.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int y = 0; y < std::ssize(rows_); ++y) {
      for (std::size_t i = 0; i < rows_[y].columns.size(); ++i)
        visit(rows_[y].columns[i], y, rows_[y].values[i]);
    }
  }

 private:
  struct Row {
    std::vector<int> columns;
    std::vector<T> values;

    [[nodiscard]] std::size_t place_of(int x) const {
      if (columns.empty() || x <= columns.front()) return 0;
      if (x > columns.back()) return columns.size();
      // Only the row's gaps leave the place in doubt, and a graded material has few.
      const auto last = static_cast<int>(columns.size()) - 1;
      return std::lower_bound(columns.begin() + std::max(0, last - (columns.back() - x)),
                              columns.begin() + std::min(last, x - columns.front()), x) -
             columns.begin();
    }
    [[nodiscard]] bool holds(std::size_t place, int x) const {
      return place < columns.size() && columns[place] == x;
    }
  };

  std::vector<Row> rows_;
};

}  // namespace stencilsim::fdtd
