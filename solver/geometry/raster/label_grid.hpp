#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace stencilsim {

using Label = std::uint16_t;

/// A label for each point of a grid. Stretches of one label take next to no memory, so that every rank can
/// know the whole geometry. Threads may change different rows.
class LabelGrid {
 public:
  explicit LabelGrid(int rows) : rows_(rows) {}

  Label operator()(int x, int y) const {
    const Row& row = rows_[y];
    const Stretch stretch = row.stretches[x / stretch_length];
    return stretch >= 0 ? row.mixed[stretch + x % stretch_length] : static_cast<Label>(~stretch);
  }

  /// Calls visit(first, end, label) for each longest run of one label in a row of this width.
  template <class Visit>
  void for_runs(int y, int width, const Visit& visit) const {
    int first = 0;
    Label label = (*this)(0, y);
    for (int x = 0; x < width; x += rows_[y].stretches[x / stretch_length] < 0 ? stretch_length : 1) {
      if ((*this)(x, y) == label) continue;
      visit(first, x, label);
      first = x;
      label = (*this)(x, y);
    }
    visit(first, width, label);
  }

  /// Sets a whole row. Call it only once for each row.
  void set_row(int y, std::span<const Label> labels) {
    Row& row = rows_[y];
    for (std::size_t x = 0; x < labels.size(); x += stretch_length) {
      const auto part = labels.subspan(x, std::min<std::size_t>(stretch_length, labels.size() - x));
      row.stretches.push_back(~Stretch{part.front()});
      if (std::ranges::count(part, part.front()) < std::ssize(part))
        std::ranges::copy(part, spell_out(row, row.stretches.back()));
    }
    row.mixed.shrink_to_fit();
  }

  /// Takes over all rows of another grid, from row `first` on.
  void set_rows(int first, LabelGrid rows) { std::ranges::move(rows.rows_, rows_.begin() + first); }

  void set(int x, int y, Label label) {
    Row& row = rows_[y];
    spell_out(row, row.stretches[x / stretch_length])[x % stretch_length] = label;
  }

 private:
  static constexpr int stretch_length = 64;
  /// The index at which a stretch's labels begin in `mixed` or, if they are all equal, the bitwise complement
  /// of that label.
  using Stretch = std::int32_t;

  struct Row {
    std::vector<Stretch> stretches;
    std::vector<Label> mixed;
  };

  static Label* spell_out(Row& row, Stretch& stretch) {
    if (stretch < 0) {
      row.mixed.resize(row.mixed.size() + stretch_length, static_cast<Label>(~stretch));
      stretch = static_cast<Stretch>(row.mixed.size()) - stretch_length;
    }
    return &row.mixed[stretch];
  }

  std::vector<Row> rows_;
};

}  // namespace stencilsim
