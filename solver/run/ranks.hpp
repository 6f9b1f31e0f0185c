// What the ranks of a run settle among themselves, beyond the team's own sums.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "kernels/core/team.hpp"
#include "solver/output/archive.hpp"

namespace stencilsim {

/// Counts the ranks whose value equals this rank's, itself included. All ranks call it.
template <class T>
int count_ranks_with(const T& own, Team& team) {
  const std::vector<T> all = team.joined(std::span<const T>(&own, 1));
  std::vector<double> counts(team.size());
  for (std::size_t rank = 0; rank < all.size(); ++rank)
    counts[rank] = static_cast<double>(std::ranges::count(all, all[rank]));
  team.add_up(counts);
  return static_cast<int>(counts[team.rank()]);
}

/// Stores or loads each rank's own terms of some sums, since going on from the totals would round
/// differently. The terms are loaded only on as many ranks as stored them. Returns true if they were loaded.
inline bool serialize_own_terms(const Archive& archive, const std::string& sums, Team& team,
                                std::span<double> own) {
  const std::string name = sums + "_on_" + std::to_string(team.size()) + "_ranks";
  if (team.size() == 1 || (archive.is_loading() && !archive.has_part(name))) return false;
  // Pairs of a place among all ranks' terms and a value: few ranks add to any one sum.
  const std::size_t first = team.rank() * own.size();
  std::vector<double> pairs;
  if (!archive.is_loading()) {
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (own[i] != 0) pairs.insert(pairs.end(), {static_cast<double>(first + i), own[i]});
    }
    pairs = team.joined<double>(pairs);
  }
  archive.serialize(name, pairs);
  if (!archive.is_loading()) return false;
  std::ranges::fill(own, 0);
  for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
    const auto place = static_cast<std::size_t>(pairs[i]);
    if (place >= first && place < first + own.size()) own[place - first] = pairs[i + 1];
  }
  return true;
}

}  // namespace stencilsim
