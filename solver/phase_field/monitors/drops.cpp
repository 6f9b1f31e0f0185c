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
  last_row_.resize(row.size(), none);
  for (std::size_t x = 0; x < row.size(); ++x) {
    const auto continues = [&](Index part) { return part != none && parts_[part].phase == row[x]; };
    const Index south = last_row_[x];
    Index& own = last_row_[x];
    if (row[x] == rules::Phase::none) {
      own = none;
      continue;
    }
    if (x > 0 && continues(last_row_[x - 1])) {
      own = last_row_[x - 1];
    } else if (!continues(south)) {
      own = std::ssize(parts_);
      parts_.push_back({{row[x], 0, own}, own});
    }
    join(own, south);
    if (x > 0) join(own, last_row_[x - 1]);
    ++parts_[own].cells;
  }
  if (mesh_.x().periodic) join(last_row_.front(), last_row_.back());
  if (first_row_.empty()) first_row_ = last_row_;
}

std::vector<Drops::Drop> Drops::finish() {
  for (std::size_t x = 0; mesh_.y().periodic && x < first_row_.size(); ++x) join(first_row_[x], last_row_[x]);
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
