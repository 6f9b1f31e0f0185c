// Where the field components lie, and what the grid's sides do to them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "solver/case/mesh.hpp"
#include "solver/geometry/interpolation.hpp"

namespace stencilsim::fdtd {

enum class Wall : std::uint8_t { pml, pec, pmc, periodic };

/// Along one axis, a component lies on the nodes or midway between them.
enum class Stagger : std::uint8_t { node, midpoint };

constexpr double offset_of(Stagger stagger) { return stagger == Stagger::node ? 0 : 0.5; }

/// Engines know only periodic grids. An axis with walls stores one node more than it has cells, and the
/// midpoint after that node, between the two walls, stays 0.
struct YeeLine {
  Axis axis;
  std::array<Wall, 2> walls;
  /// Of an absorber, in cells.
  double thickness = 0;

  [[nodiscard]] int points() const { return axis.cells + (axis.periodic ? 0 : 1); }
  /// How deep a point lies in an absorber, from 0 at its face to 1 at the wall behind it.
  [[nodiscard]] double depth(int index, Stagger stagger) const;
  /// The part of the cell around a point that lies on the grid; 0 on a wall that holds the point at zero.
  [[nodiscard]] double live_share(int index, Stagger stagger) const;
  /// The part of it that lies on the grid and outside the absorbers.
  [[nodiscard]] double inner_share(int index, Stagger stagger) const;
  /// What is beyond a wall (0: low, 1: high) at the midpoints, over what is before it.
  [[nodiscard]] double parity(int side) const { return walls[side] == Wall::pmc ? -1 : 1; }
  [[nodiscard]] std::vector<Weighted> around(double position, Stagger stagger) const;
};

struct Component {
  std::string_view name;
  /// In the rule.
  int field;
  bool is_electric;
  std::array<Stagger, 2> stagger;

  [[nodiscard]] Point offset() const { return {offset_of(stagger[0]), offset_of(stagger[1])}; }
};

/// Ez, Hx, Hy.
std::span<const Component> tm_components();

struct WeightedPoint {
  int x;
  int y;
  double weight;
};

struct YeeGrid {
  Mesh mesh;
  std::array<YeeLine, 2> lines;

  [[nodiscard]] Extent points() const { return {lines[0].points(), lines[1].points()}; }
  [[nodiscard]] double live_share(const Component& component, int x, int y) const {
    return lines[0].live_share(x, component.stagger[0]) * lines[1].live_share(y, component.stagger[1]);
  }
  /// Bilinear weights: how a probe reads a component, and how a source is shared out.
  [[nodiscard]] std::vector<WeightedPoint> around(const Component& component, Point position) const;
};

/// `boundary` and `pml`.
schema::Keys boundary_keys();

YeeGrid read_yee_grid(Value& root, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
