#pragma once

#include <vector>

#include "kernels/core/sites.hpp"
#include "kernels/core/slab.hpp"

namespace stencilsim {

/// The sites that a slab needs, at its stored rows. It drives every copy of a cell, and records only its own.
std::vector<Site> sites_in(const Slab& slab, const std::vector<Site>& sites);

/// A grid's sites, in the order in which they act.
class SiteIndex {
 public:
  SiteIndex(Extent extent, std::vector<Site> sites);

  [[nodiscard]] const std::vector<Site>& all() const { return sites_; }

  /// The sites of a tile, row by row, at its unwrapped coordinates. It drives every image of a cell that it
  /// computes, and records only the cells that it owns.
  [[nodiscard]] std::vector<Site> for_tile(Region computed, Region owned) const;

 private:
  Extent extent_;
  std::vector<Site> sites_;
};

}  // namespace stencilsim
