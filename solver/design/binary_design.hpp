#pragma once

#include <array>
#include <span>

#include "solver/design/pixel_grid.hpp"

namespace stencilsim::design {

/// Pixels that are solid or void, and which of them are too narrow. A pixel is wide enough if it lies in, or
/// touches, a disc of the grid's `feature` whose pixels are all of its kind, and is no spike: it has a
/// neighbour of its kind along x, and one along y.
class BinaryDesign {
 public:
  /// Pixels above ½ are solid. The mirrors' images of a pixel follow the first of them.
  BinaryDesign(const PixelGrid& grid, const Density& density);

  [[nodiscard]] Density density() const { return {is_solid_.begin(), is_solid_.end()}; }
  [[nodiscard]] const std::vector<std::vector<int>>& orbits() const { return orbits_; }
  /// Whether a pixel has a neighbour of the other kind, or lies at the edge of the grid.
  [[nodiscard]] bool is_on_outline(int pixel) const;

  /// Changes pixels until none is too narrow.
  void repair();
  /// Flips these pixels, unless that would make any too narrow. Returns whether it did.
  bool try_flipping(std::span<const int> pixels);

 private:
  using Offset = std::array<int, 2>;

  /// The discs are named by the lower left corner of their box, which may lie outside the grid.
  [[nodiscard]] int disc_index(int x, int y) const;
  void count_in(Offset corner, bool kind, int change);
  void flip(int pixel);
  [[nodiscard]] bool is_narrow(int pixel) const;
  [[nodiscard]] std::vector<int> narrow_pixels(bool kind) const;
  void widen_solid();

  PixelGrid grid_;
  std::vector<std::vector<int>> orbits_;
  Offset diameter_;
  /// The pixels of a disc, from its corner.
  std::vector<Offset> disc_;
  std::vector<bool> is_solid_;
  /// For void and for solid: how many such pixels each disc holds, and how many discs of only that kind
  /// cover each pixel.
  std::array<std::vector<int>, 2> in_disc_;
  std::array<std::vector<int>, 2> covers_;
};

}  // namespace stencilsim::design
