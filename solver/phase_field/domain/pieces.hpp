// The separate pieces of a domain, between which no material can pass.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "solver/phase_field/domain/walls.hpp"

namespace stencilsim::phase_field {

class DomainPieces {
 public:
  DomainPieces(const Mesh& mesh, const Walls& walls);

  [[nodiscard]] int count() const { return static_cast<int>(capacities_.size()); }
  /// The number of a cell's piece, or −1 if the cell holds no material.
  [[nodiscard]] int of(int x, int y) const { return labels_[std::int64_t{y} * extent_.width + x]; }
  /// The mean of value(x, y) in each piece, weighted by the cells' capacities.
  [[nodiscard]] std::vector<double> means(const std::function<double(int x, int y)>& value) const;

 private:
  const Walls& walls_;
  Extent extent_;
  std::vector<int> labels_;
  std::vector<double> capacities_;
};

}  // namespace stencilsim::phase_field
