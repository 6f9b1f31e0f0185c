#include "kernels/core/slab.hpp"

#include <stdexcept>

namespace stencilsim {

Slab Slab::part_of(int height, int part, int parts, int halo, int plane) {
  if (parts == 1) return {{0, height}, 0, height, plane};
  if (height / plane < parts)
    throw std::invalid_argument("a grid has fewer rows than the slabs that it is cut into");
  const Rows planes = Rows{0, height / plane}.part(part, parts);
  return {{planes.first * plane, planes.count * plane}, halo, height, plane};
}

std::vector<Slab::Copy> Slab::copies_of(Rows rows) const {
  std::vector<Copy> copies;
  const Rows all = stored();
  for (int shift = all.first - wrapped(all.first, period); shift < all.end(); shift += period) {
    const Rows common = rows & Rows{all.first - shift, all.count};
    if (common.count > 0) copies.push_back({common, common.first + shift - all.first});
  }
  return copies;
}

}  // namespace stencilsim
