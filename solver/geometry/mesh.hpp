// Where a case's cells lie.
#pragma once

#include <array>

#include "kernels/core/extent.hpp"
#include "solver/case/schema/schema.hpp"
#include "solver/case/schema/value.hpp"

namespace stencilsim {

using Point = std::array<double, 2>;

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

struct Mesh {
  std::array<Axis, 2> axes;

  [[nodiscard]] const Axis& x() const { return axes[0]; }
  [[nodiscard]] const Axis& y() const { return axes[1]; }
  [[nodiscard]] Extent extent() const { return {x().cells, y().cells}; }
  [[nodiscard]] double cell_area() const { return x().spacing * y().spacing; }
  /// The squared ratio of the spacings, dx²/dy².
  [[nodiscard]] double aspect() const { return x().spacing / y().spacing * (x().spacing / y().spacing); }
  /// The mesh in words, such as "a grid of 100 x 50 cells".
  [[nodiscard]] std::string describe() const;

  /// Reads a position, which must lie on the grid.
  [[nodiscard]] Point point_within(const Value& position) const;
};

schema::Key grid_key();
/// The `boundary` key. `walls` are the model's kinds of side, to which `periodic` is added.
schema::Key boundary_key(std::vector<std::string> walls, const std::string& default_kind);

Mesh read_mesh(const Value& grid, const Value& boundary, Diagnostics& diagnostics);

}  // namespace stencilsim
