#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/rules/cahn_hilliard_patterns.hpp"
#include "solver/geometry/mesh.hpp"

namespace stencilsim::cahn_hilliard {

/// Finds the regions of one phase whose cells join across faces. It sees a grid row by row, and keeps none
/// but the first and the last.
class Drops {
 public:
  using Index = std::int64_t;

  struct Drop {
    rules::Phase phase;
    double cells = 0;
    /// It is the same for all that lie in one connected piece of the domain.
    Index piece = 0;
  };

  explicit Drops(const Mesh& mesh) : mesh_(mesh) {}

  void add_row(std::span<const rules::Phase> row);
  /// After the last row: all of them, in the order of their first cells.
  std::vector<Drop> finish();

 private:
  static constexpr Index none = -1;

  /// What has been seen of a drop. It may turn out to belong to an earlier part, as its piece may.
  struct Part : Drop {
    Index earlier;
  };

  /// The earliest to which it is joined through this link.
  Index first_part(Index part, Index Part::* link);
  /// For parts that touch.
  void join(Index a, Index b);

  const Mesh& mesh_;
  std::vector<Part> parts_;
  std::vector<Index> first_row_;
  std::vector<Index> last_row_;
};

}  // namespace stencilsim::cahn_hilliard
