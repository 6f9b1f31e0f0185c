#include "kernels/core/site_index.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace stencilsim {

std::vector<Site> sites_in(const Slab& slab, const std::vector<Site>& sites) {
  std::vector<Site> found;
  for (Site site : sites) {
    for (const Slab::Copy& copy : slab.copies_of({site.y, 1})) {
      site.y = copy.stored_row;
      if (site.action != SiteAction::record || slab.own_as_stored().contains(site.y)) found.push_back(site);
    }
  }
  return found;
}

SiteIndex::SiteIndex(Extent extent, std::vector<Site> sites) : extent_(extent), sites_(std::move(sites)) {
  const Region grid{0, 0, extent.width, extent.height};
  if (!std::ranges::all_of(sites_, [&](const Site& site) { return grid.contains(site.x, site.y); })) {
    throw std::out_of_range("a site lies outside the grid");
  }
  const auto order = [](const Site& site) { return std::tuple(site.y, site.x, site.action, site.field); };
  std::ranges::stable_sort(sites_, {}, order);
  const auto drive_alike = [&](const Site& a, const Site& b) {
    return order(a) == order(b) && a.action != SiteAction::record;
  };
  if (std::ranges::adjacent_find(sites_, drive_alike) != sites_.end())
    throw std::invalid_argument("two sites drive one cell alike; add up their signals");
}

std::vector<Site> SiteIndex::for_tile(Region computed, Region owned) const {
  std::vector<Site> found;
  const auto place = [](const Site& site) { return std::pair(site.y, site.x); };
  const int end = computed.x + computed.width;
  for (int y = computed.y; y < computed.y + computed.height; ++y) {
    const int row = wrapped(y, extent_.height);
    for (int shift = computed.x - wrapped(computed.x, extent_.width); shift < end; shift += extent_.width) {
      auto site = std::ranges::lower_bound(sites_, std::pair(row, computed.x - shift), {}, place);
      for (; site != sites_.end() && site->y == row && site->x + shift < end; ++site) {
        Site image = *site;
        image.x += shift;
        image.y = y;
        if (image.action != SiteAction::record || owned.contains(image.x, y)) found.push_back(image);
      }
    }
  }
  return found;
}

}  // namespace stencilsim
