// The part of the grid whose materials follow a density.
#pragma once

#include "solver/design/pixel_grid.hpp"
#include "solver/fdtd/materials/palette.hpp"
#include "solver/fdtd/media/material_map.hpp"

namespace stencilsim::fdtd {

/// The keys of `design` that describe the region.
schema::Keys design_region_keys();

/// The scene holds the region as a rectangle of the material with the lower ε, and a density only adds to
/// that. So a point's ε and conductivity are linear in the pixels, and the time step suits every density.
class DesignRegion {
 public:
  /// Adds the rectangle to the scene.
  DesignRegion(const Value& keys, const YeeGrid& grid, Palette& palette, Scene& scene);

  /// Takes the materials that the scene has given. Call it before any of the functions that follow.
  void settle_on(const MaterialMap& painted);

  [[nodiscard]] const design::PixelGrid& pixels() const { return pixels_; }
  [[nodiscard]] const design::Density& initial() const { return initial_; }
  /// The points that the density changes.
  [[nodiscard]] const Window& window() const { return window_; }
  /// Whether a box, in cells, comes within a cell of the region.
  [[nodiscard]] bool is_near(const std::array<Interval, 2>& box) const;
  [[nodiscard]] bool contains(Point position) const;
  [[nodiscard]] Label first_material() const { return labels_[0]; }
  [[nodiscard]] bool has_material(Label label) const { return label == labels_[0] || label == labels_[1]; }
  /// What the density 1 adds to the density 0.
  [[nodiscard]] Constants contrast() const;

  [[nodiscard]] MaterialMap materials_at(const design::Density& density) const;
  /// Materials as uneven as any design may become, for the absorber to be safe with.
  [[nodiscard]] MaterialMap uneven_materials() const;
  /// Adds derivatives by the density at each of the window's points of a component to those by the pixels.
  void add_to_pixels(const Component& component, std::span<const double> by_points,
                     design::Density& by_pixels) const;

 private:
  /// Calls visit(pixel, weight) for the pixels under a point of the window.
  template <class Visit>
  void for_pixels(const Component& component, int i, int j, const Visit& visit) const;

  Value keys_;
  YeeGrid grid_;
  /// In cells.
  std::array<Interval, 2> box_;
  std::array<Label, 2> labels_;
  /// The density of the material in the scene: 0 or 1.
  int painted_density_;
  design::PixelGrid pixels_;
  design::Density initial_;
  std::optional<MaterialMap> painted_;
  Window window_;
  /// By axis, stagger and the window's points: the pixels under the point, with their shares of its cell.
  std::array<std::array<std::vector<std::vector<Weighted>>, 2>, 2> shares_;
};

}  // namespace stencilsim::fdtd
