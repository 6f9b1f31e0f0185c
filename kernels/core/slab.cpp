#include "kernels/core/slab.hpp"

#include <stdexcept>

namespace stencilsim {

Slab Slab::part_of(int height, int part, int parts, int halo) {
  if (parts == 1) return whole(height);
  if (height < parts) throw std::invalid_argument("a grid has fewer rows than the slabs that it is cut into");
  return {Rows{0, height}.part(part, parts), halo, height};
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
