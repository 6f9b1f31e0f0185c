#include "solver/cahn_hilliard/drops.hpp"

#include <algorithm>

namespace stencilsim::cahn_hilliard {

Drops::Index Drops::first_part(Index part) {
  while (parts_[part].earlier != part) part = parts_[part].earlier = parts_[parts_[part].earlier].earlier;
  return part;
}

void Drops::join(Index a, Index b) {
  if (a == b || a == none || b == none || parts_[a].phase != parts_[b].phase) return;
  a = first_part(a);
  b = first_part(b);
  parts_[std::max(a, b)].earlier = std::min(a, b);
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
      join(own, south);
    } else if (!continues(south)) {
      own = std::ssize(parts_);
      parts_.push_back({{row[x]}, own});
    }
    ++parts_[own].cells;
  }
  if (mesh_.x().periodic) join(last_row_.front(), last_row_.back());
  if (first_row_.empty()) first_row_ = last_row_;
}

std::vector<Drops::Drop> Drops::finish() {
  for (std::size_t x = 0; mesh_.y().periodic && x < first_row_.size(); ++x) join(first_row_[x], last_row_[x]);
  for (Index part = 0; part < std::ssize(parts_); ++part) {
    if (const Index first = first_part(part); first != part) parts_[first].cells += parts_[part].cells;
  }
  std::vector<Drop> drops;
  for (Index part = 0; part < std::ssize(parts_); ++part) {
    if (parts_[part].earlier == part) drops.push_back({parts_[part].phase, parts_[part].cells});
  }
  return drops;
}

}  // namespace stencilsim::cahn_hilliard
