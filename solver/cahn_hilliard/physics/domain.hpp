// Where the material is, and how its walls are wetted: the keys `domain` and `contact_angle`.
#pragma once

#include <array>
#include <optional>

#include "solver/geometry/raster/scene.hpp"

namespace stencilsim::cahn_hilliard {

schema::Keys domain_keys();

/// The cosines of the contact angles, with 0 wherever there is no wall.
struct Wetting {
  /// The grid's sides, indexed by axis and then by low or high end.
  std::array<std::array<double, 2>, 2> sides{};
  double edge = 0;

  [[nodiscard]] double strongest() const;
};

class Domain {
 public:
  Domain(const Value& root, const Mesh& mesh, Diagnostics& diagnostics);

  [[nodiscard]] bool is_whole_grid() const { return scene_.is_empty(); }
  [[nodiscard]] const Wetting& wetting() const { return wetting_; }
  /// Whether the domain's edge cuts through cells. At a contact angle of 90° it follows their faces, as a
  /// staircase.
  [[nodiscard]] bool cuts_cells() const { return wetting_.edge != 0; }
  /// The domain's shapes. The label is 1 inside the domain, and 0 outside.
  [[nodiscard]] const Scene& scene() const { return scene_; }
  /// A mask that is 1 in the cells whose centres lie in the domain. Empty if the domain is the whole grid.
  [[nodiscard]] std::optional<LabelGrid> paint(int threads) const;

 private:
  Extent cells_;
  Scene scene_;
  Wetting wetting_;
};

}  // namespace stencilsim::cahn_hilliard
