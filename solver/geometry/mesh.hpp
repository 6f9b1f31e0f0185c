// Where a case's cells lie.
#pragma once

#include <array>
#include <optional>

#include "kernels/core/extent.hpp"
#include "solver/case/schema/schema.hpp"
#include "solver/case/schema/value.hpp"

namespace stencilsim {

using Point = std::array<double, 2>;
using Point3 = std::array<double, 3>;

inline constexpr std::array axis_names{"x", "y", "z"};

/// Positions closer than this, in cells, count as equal: users put things exactly on nodes and edges.
inline constexpr double cell_tolerance = 1e-6;

struct Axis {
  int cells = 1;
  double spacing = 1;
  double origin = 0;
  bool periodic = false;

  [[nodiscard]] double length() const { return cells * spacing; }
  [[nodiscard]] double position(double in_cells) const { return origin + in_cells * spacing; }
  /// Converts a position to cells from the origin. A position within rounding of a node or a cell's centre is
  /// put there exactly.
  [[nodiscard]] double in_cells(double position) const;
};

/// A 3D grid is a stack of planes. Its rows are counted through all of them.
struct Mesh {
  /// The axes x and y.
  std::array<Axis, 2> axes;
  std::optional<Axis> z = {};

  [[nodiscard]] const Axis& x() const { return axes[0]; }
  [[nodiscard]] const Axis& y() const { return axes[1]; }
  [[nodiscard]] int dimensions() const { return z ? 3 : 2; }
  /// Along z, a 2D grid has one periodic cell of the size 1.
  [[nodiscard]] const Axis& axis(int a) const { return a < 2 ? axes[a] : z ? *z : flat; }
  [[nodiscard]] Mesh plane() const { return {axes}; }
  [[nodiscard]] Extent extent() const { return {x().cells, y().cells * axis(2).cells}; }
  /// The rows that a slab keeps together: a whole plane in 3D. See Slab::plane.
  [[nodiscard]] int plane_rows() const { return z ? y().cells : 1; }
  /// A cell's index along an axis.
  [[nodiscard]] int index(int a, int column, int row) const {
    if (a == 0) return column;
    if (!z) return a == 1 ? row : 0;
    return a == 1 ? row % y().cells : row / y().cells;
  }
  [[nodiscard]] Point3 centre(int column, int row) const;

  [[nodiscard]] double cell_area() const { return x().spacing * y().spacing; }
  /// In 2D, a cell's volume is its area, and a face's area is its length.
  [[nodiscard]] double cell_volume() const { return cell_area() * axis(2).spacing; }
  [[nodiscard]] double face_area(int a) const {
    return axis((a + 1) % 3).spacing * axis((a + 2) % 3).spacing;
  }
  /// The squared ratio of the spacings, such as dx²/dy². It is 0 for an axis that the grid lacks.
  [[nodiscard]] double aspect(int a = 1) const {
    return a < dimensions() ? x().spacing / axis(a).spacing * (x().spacing / axis(a).spacing) : 0;
  }
  /// The mesh in words, such as "a grid of 100 x 50 cells".
  [[nodiscard]] std::string describe() const;

  /// Checks that a position lies on the grid, along z too, and returns its x and y.
  [[nodiscard]] Point point_within(const Value& position) const;
  /// Throws InputError for a list that does not have an item for each axis.
  void check_axes(const Value& list) const;
  /// Throws InputError at `key` if the grid is 2D.
  void require_3d(const Value& key, std::string_view problem = "needs a 3D grid") const;
  /// A cell's centre in words, such as "x = 1.5, y = 2.5".
  [[nodiscard]] std::string describe_place(int column, int row) const;

 private:
  static constexpr Axis flat{.periodic = true};
};

schema::Key grid_key();
/// The `boundary` key. `walls` are the model's kinds of side, to which `periodic` is added.
schema::Key boundary_key(std::vector<std::string> walls, const std::string& default_kind, int dimensions = 2);

/// 3 if the grid's size, cells or spacing lists three numbers, and else 2.
int dimensions_of(const Value& grid);

Mesh read_mesh(const Value& grid, const Value& boundary, Diagnostics& diagnostics);

}  // namespace stencilsim
