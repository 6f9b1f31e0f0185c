#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/rules/cahn_hilliard_patterns.hpp"
#include "solver/case/mesh.hpp"

namespace stencilsim::cahn_hilliard {

/// Finds the regions of one phase whose cells join across faces. It sees a grid row by row, and keeps none
/// but the first and the last.
class Drops {
 public:
  struct Drop {
    rules::Phase phase;
    double cells = 0;
  };

  explicit Drops(const Mesh& mesh) : mesh_(mesh) {}

  void add_row(std::span<const rules::Phase> row);
  /// After the last row: all of them, in the order of their first cells.
  std::vector<Drop> finish();

 private:
  using Index = std::int64_t;
  static constexpr Index none = -1;

  /// What has been seen of a drop. It may turn out to belong to an earlier part.
  struct Part : Drop {
    Index earlier;
  };

  Index first_part(Index part);
  /// If both are of one phase.
  void join(Index a, Index b);

  const Mesh& mesh_;
  std::vector<Part> parts_;
  std::vector<Index> first_row_;
  std::vector<Index> last_row_;
};

}  // namespace stencilsim::cahn_hilliard
