// Where the material is, and how its walls are wetted: the keys `domain` and `contact_angle`.
#pragma once

#include <array>
#include <optional>

#include "solver/geometry/raster/scene.hpp"

namespace stencilsim::cahn_hilliard {

schema::Keys domain_keys();

/// The cosines of the contact angles. That of a wall which is not there is 0.
struct Wetting {
  /// Low and high, along x and y.
  std::array<std::array<double, 2>, 2> sides{};
  double edge = 0;

  [[nodiscard]] double strongest() const;
};

class Domain {
 public:
  Domain(const Value& root, const Mesh& mesh, Diagnostics& diagnostics);

  [[nodiscard]] bool is_whole_grid() const { return scene_.is_empty(); }
  [[nodiscard]] const Wetting& wetting() const { return wetting_; }
  /// Whether its edge runs through the cells. At 90° it follows their faces, as a staircase.
  [[nodiscard]] bool cuts_cells() const { return wetting_.edge != 0; }
  /// Its label is 1.
  [[nodiscard]] const Scene& scene() const { return scene_; }
  /// 1 in the cells that belong. Empty for the whole grid.
  [[nodiscard]] std::optional<LabelGrid> paint(int threads) const;

 private:
  Extent cells_;
  Scene scene_;
  Wetting wetting_;
};

}  // namespace stencilsim::cahn_hilliard
