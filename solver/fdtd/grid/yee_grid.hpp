// Where the field components lie, and what the grid's sides do to them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "solver/fdtd/grid/bloch.hpp"
#include "solver/fdtd/grid/polarization.hpp"
#include "solver/geometry/arrays/interpolation.hpp"
#include "solver/geometry/mesh.hpp"

namespace stencilsim::fdtd {

enum class Wall : std::uint8_t { pml, pec, pmc, periodic };

/// Engines know only periodic grids. An axis with walls stores one node more than it has cells, and the
/// midpoint after that node, between the two walls, stays 0.
struct YeeLine {
  Axis axis;
  std::array<Wall, 2> walls;
  /// The thickness of an absorber, in cells.
  double thickness = 0;
  /// The wall behind an absorber. It holds the main field at 0, since the other kind would amplify.
  Wall backing = Wall::pec;

  [[nodiscard]] int points() const { return axis.cells + (axis.periodic ? 0 : 1); }
  [[nodiscard]] int absorbers() const { return int{walls[0] == Wall::pml} + int{walls[1] == Wall::pml}; }
  /// How deep a position in cells lies in an absorber, from 0 at its face to 1 at the wall behind it.
  [[nodiscard]] double depth(double at) const;
  /// The part of the cell around a point that lies on the grid; 0 on a wall that holds the point at zero.
  [[nodiscard]] double live_share(int index, Stagger stagger) const;
  /// The part of the cell around a point that lies on the grid and outside the absorbers.
  [[nodiscard]] double inner_share(int index, Stagger stagger) const;
  /// Whether the wall at a side (0: low, 1: high), or that behind its absorber, is magnetic.
  [[nodiscard]] bool is_magnetic(int side) const {
    return (walls[side] == Wall::pml ? backing : walls[side]) == Wall::pmc;
  }
  /// The factor, 1 or −1, by which a wall mirrors a field that lies at the midpoints.
  [[nodiscard]] double parity(int side) const { return is_magnetic(side) ? -1 : 1; }
  [[nodiscard]] std::vector<Weighted> around(double position, Stagger stagger) const;
  /// The period in which an index lies; 0 along an axis with walls.
  [[nodiscard]] int period_of(int index) const;
};

struct WeightedPoint {
  int x;
  int y;
  double weight;
  /// For a point beyond a periodic side, x and y are those of its image on the grid, and this says how far
  /// away it is.
  Periods periods = {};
};

struct YeeGrid {
  Mesh mesh;
  std::array<YeeLine, 2> lines;
  Bloch bloch = {};

  [[nodiscard]] Extent points() const { return {lines[0].points(), lines[1].points()}; }
  [[nodiscard]] double live_share(const Component& component, int x, int y) const {
    return lines[0].live_share(x, component.lattice[0]) * lines[1].live_share(y, component.lattice[1]);
  }
  [[nodiscard]] Point position(Lattice lattice, int x, int y) const {
    return {mesh.x().position(x + offset_of(lattice[0])), mesh.y().position(y + offset_of(lattice[1]))};
  }
  [[nodiscard]] bool is_in_absorber(Point position) const {
    return lines[0].depth(mesh.x().in_cells(position[0])) > 0 ||
           lines[1].depth(mesh.y().in_cells(position[1])) > 0;
  }
  /// The point with the largest weight around a position.
  [[nodiscard]] WeightedPoint nearest(const Component& component, Point position) const;
  /// Bilinear weights: how a probe reads a component, and how a source is shared out.
  [[nodiscard]] std::vector<WeightedPoint> around(const Component& component, Point position) const;
};

/// The keys `boundary`, `pml` and `bloch`.
schema::Keys boundary_keys();

YeeGrid read_yee_grid(Value& root, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
