#include "solver/fdtd/stepping/equal_cells.hpp"

namespace stencilsim::fdtd {

EqualCells::EqualCells(const Setup& setup, const BlochAxis& stored)
    : space_(setup.space), common_changes_(stored.points + 1) {
  for (int i = 0; i < stored.size(); ++i) columns_.push_back(stored.point(i));
  for (int x = 1; x < stored.points; ++x) common_changes_[x] = space_.absorber.may_change_at(x) ? 1 : 0;
  const auto single_out = [&](int x) { common_changes_[x] = common_changes_[x + 1] = 1; };
  single_out(0);
  single_out(stored.points - 1);
  for (const Source& source : setup.sources) {
    if (source.is_hard) single_out(source.feeds.front().point.x);
  }
}

std::vector<EqualCells::Run> EqualCells::runs(int y) const {
  std::vector<char> changes = common_changes_;
  for (const int row : {y - 1, y, y + 1})
    space_.materials.mark_changes(wrapped(row, space_.grid.points().height), changes);
  const auto is_like_previous = [&](int stored) {
    const int x = columns_[stored];
    return x == columns_[stored - 1] + 1 && (changes[x - 1] | changes[x] | changes[x + 1]) == 0;
  };
  const auto width = static_cast<int>(columns_.size());
  std::vector<Run> found;
  for (int first = 0; first < width; first = found.back().end) {
    int end = first + 1;
    while (end < width && is_like_previous(end)) ++end;
    found.push_back({first, end, columns_[first]});
  }
  return found;
}

}  // namespace stencilsim::fdtd
