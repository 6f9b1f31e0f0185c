#include "solver/phase_field/monitors/drops.hpp"

#include <algorithm>

namespace stencilsim::phase_field {

Drops::Index Drops::first_part(Index part, Index Part::* link) {
  while (parts_[part].*link != part) part = parts_[part].*link = parts_[parts_[part].*link].*link;
  return part;
}

void Drops::join(Index a, Index b) {
  if (a == b || a == none || b == none) return;
  const auto join_through = [&](Index Part::* link) {
    const Index first = first_part(a, link);
    const Index second = first_part(b, link);
    parts_[std::max(first, second)].*link = std::min(first, second);
  };
  join_through(&Part::piece);
  if (parts_[a].phase == parts_[b].phase) join_through(&Part::earlier);
}

void Drops::add_row(std::span<const rules::Phase> row) {
  const int plane = mesh_.plane_rows();
  const int width = mesh_.x().cells;
  const int number = rows_++;
  const int y = number % plane;
  last_.resize(row.size() * plane, none);
  Index* const parts = &last_[y * row.size()];
  for (int x = 0; x < width; ++x) {
    // In 2D, the cell that this one replaces is the one to the south.
    const std::array neighbours{x > 0 ? unless_sealed(parts[x - 1], {x, number}, 0) : none,
                                unless_sealed(parts[x], {x, number}, mesh_.dimensions() - 1),
                                y > 0 ? unless_sealed(parts[x - width], {x, number}, 1) : none};
    Index& own = parts[x] = none;
    if (row[x] == rules::Phase::none) continue;
    const auto same = std::ranges::find_if(
        neighbours, [&](Index part) { return part != none && parts_[part].phase == row[x]; });
    own = same != neighbours.end() ? *same : std::ssize(parts_);
    if (same == neighbours.end()) parts_.push_back({{row[x], 0, own}, own});
    for (const Index neighbour : neighbours) join(own, neighbour);
    if (y + 1 == plane && mesh_.y().periodic) join(last_[x], unless_sealed(own, {x, number - y}, 1));
    ++parts_[own].cells;
  }
  if (mesh_.x().periodic) join(parts[0], unless_sealed(parts[width - 1], {0, number}, 0));
  if (rows_ == plane) first_ = last_;
}

std::vector<Drops::Drop> Drops::finish() {
  const int width = mesh_.x().cells;
  const int last_axis = mesh_.dimensions() - 1;
  for (Index i = 0; mesh_.axis(last_axis).periodic && i < std::ssize(first_); ++i) {
    const Walls::Cell cell{static_cast<int>(i % width), static_cast<int>(i / width)};
    join(first_[i], unless_sealed(last_[i], cell, last_axis));
  }
  for (Index part = 0; part < std::ssize(parts_); ++part) {
    if (const Index first = first_part(part, &Part::earlier); first != part)
      parts_[first].cells += parts_[part].cells;
  }
  std::vector<Drop> drops;
  for (Index part = 0; part < std::ssize(parts_); ++part) {
    if (parts_[part].earlier == part)
      drops.push_back({parts_[part].phase, parts_[part].cells, first_part(part, &Part::piece)});
  }
  return drops;
}

}  // namespace stencilsim::phase_field
