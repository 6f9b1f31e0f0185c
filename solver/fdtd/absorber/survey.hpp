// What the absorber needs to know of the geometry.
#pragma once

#include <functional>
#include <vector>

#include "solver/fdtd/media/material_map.hpp"

namespace stencilsim::fdtd {

/// `side` is 0 at the low end of an axis and 1 at the high end. A side's rows run along that axis, into the
/// absorber.
class Survey {
 public:
  Survey(const MaterialMap& map, const YeeGrid& grid);

  /// Whether nothing changes along this axis.
  [[nodiscard]] bool is_extruded(int axis) const { return is_extruded_[axis]; }
  /// Whether some permittivity may be negative at some frequency.
  [[nodiscard]] bool has_resonant_poles() const;
  /// Whether there are only layers across this axis, and each is denser than the last, so that none guides.
  [[nodiscard]] bool is_stepped_one_way(int axis) const;

  /// The stretch of one material without poles that extends inward from a side's wall.
  struct Clearing {
    int cells;
    double index;
  };
  [[nodiscard]] Clearing clearing(int axis, int side) const;

  /// Whether any row changes within a side's absorber.
  [[nodiscard]] bool changes_with_depth(int axis, int side) const;
  /// Whether a crystal with turned axes reaches into a side's absorber.
  [[nodiscard]] bool has_turned_crystal(int axis, int side) const;
  /// Whether more than one flat surface enters a side's absorber. A wall or a period repeats a surface.
  [[nodiscard]] bool has_films(int axis, int side) const;
  /// The rows in which the outline of metal, or of a material that resonates near the band, changes within a
  /// side's absorber.
  [[nodiscard]] std::vector<int> rows_with_metal_edge(int axis, int side) const;

 private:
  /// A range of a component's points along an axis, including the last.
  struct Run {
    int first;
    int last;
  };

  [[nodiscard]] Medium at(const Component& component, int axis, int index, int row) const;
  /// The points of a component whose medium matters: those that no wall holds at 0.
  [[nodiscard]] Run live(const Component& component, int axis) const;
  [[nodiscard]] Run absorbing(const Component& component, int axis, int side) const;
  [[nodiscard]] bool is_constant(const Component& component, int axis, Run run, int row,
                                 int stride = 1) const;
  [[nodiscard]] bool has_metal(const Medium& medium) const {
    return map_.is_metal(medium) || medium.open != 1;
  }
  [[nodiscard]] bool is_constant_along(int axis, int stride) const;
  using RowTest = std::function<bool(const Component& component, Run absorbing, int row)>;
  /// The rows whose points in a side's absorber pass a test, once for each component that does.
  [[nodiscard]] std::vector<int> rows_where(int axis, int side, const RowTest& test) const;

  const MaterialMap& map_;
  const YeeGrid& grid_;
  /// The components to inspect: E, and also H if μ varies or metal may cut its cells.
  std::vector<Component> components_;
  std::array<bool, 2> is_extruded_{};
};

}  // namespace stencilsim::fdtd
