#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "solver/fdtd/materials/averaging.hpp"
#include "solver/fdtd/materials/palette.hpp"

namespace stencilsim::fdtd {

/// A label for each point of one lattice, and constants for the few that differ from their material's.
class LatticeMap {
 public:
  LatticeMap(LabelGrid labels, int rows) : labels_(std::move(labels)), rows_(rows) {}

  [[nodiscard]] Label label(int x, int y) const { return labels_(x, y) % max_labels; }
  [[nodiscard]] bool has_own(int x, int y) const { return labels_(x, y) >= max_labels; }

  [[nodiscard]] std::optional<Constants> own(int x, int y) const {
    if (!has_own(x, y)) return std::nullopt;
    const Entry& entry = *std::ranges::lower_bound(rows_[y], x, {}, &Entry::x);
    return Constants{entry.epsilon, entry.conductivity, entry.mu, entry.coupling};
  }

  /// Once for a point. Threads may set different rows. Out of order, a row needs sort_row() afterwards.
  void set_own(int x, int y, const Constants& constants) {
    labels_.set(x, y, labels_(x, y) | max_labels);
    rows_[y].push_back(
        {constants.epsilon, constants.conductivity, constants.mu, static_cast<float>(constants.coupling), x});
  }
  void sort_row(int y) { std::ranges::sort(rows_[y], {}, &Entry::x); }

 private:
  struct Entry {
    double epsilon;
    double conductivity;
    double mu;
    float coupling;
    int x;
  };

  LabelGrid labels_;
  std::vector<std::vector<Entry>> rows_;
};

}  // namespace stencilsim::fdtd
