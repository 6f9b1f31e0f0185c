#include "solver/fdtd/grid/yee_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/core/portable.hpp"

namespace stencilsim::fdtd {
namespace {

constexpr int usual_absorber_cells = 10;

Wall read_wall(const Value& kind) {
  if (kind.is("pml")) return Wall::pml;
  if (kind.is("pec")) return Wall::pec;
  return kind.is("pmc") ? Wall::pmc : Wall::periodic;
}

double read_thickness(const Value& pml, const Axis& axis) {
  const Value* given = pml.one_of({"cells", "thickness"});
  if (given == nullptr) return usual_absorber_cells;
  return given->key() == "cells" ? given->number() : axis.in_cells(axis.origin + given->number());
}

YeeLine read_line(const Value& root, const Axis& axis, const char* name) {
  const Value& sides = root["boundary"][name];
  YeeLine line{axis,
               {read_wall(sides.part(0)), read_wall(sides.part(1))},
               read_thickness(root["pml"], axis),
               root["polarization"].is("tm") ? Wall::pec : Wall::pmc};
  const int absorbers = line.absorbers();
  if (absorbers > 0 && line.thickness < 1)
    root["pml"].fail(fmt::format("is thinner than one cell along {}", name));
  if (absorbers * line.thickness >= axis.cells) {
    (root["pml"].is_given() ? root["pml"] : root["grid"])
        .fail(fmt::format(
            "leaves no room along {}: the absorber lies inside the grid, and takes {:.6g} of its {} cells",
            name, absorbers * line.thickness, axis.cells));
  }
  return line;
}

}  // namespace

double YeeLine::depth(double at) const {
  const double low = walls[0] == Wall::pml ? thickness - at : 0;
  const double high = walls[1] == Wall::pml ? at - (axis.cells - thickness) : 0;
  return at > axis.cells || std::max(low, high) <= 0 ? 0 : std::max(low, high) / thickness;
}

double YeeLine::live_share(int index, Stagger stagger) const {
  if (axis.periodic) return 1;
  if (stagger == Stagger::midpoint) return index < axis.cells ? 1 : 0;
  if (index > 0 && index < axis.cells) return 1;
  return is_magnetic(index == 0 ? 0 : 1) ? 0.5 : 0;
}

double YeeLine::inner_share(int index, Stagger stagger) const {
  if (axis.periodic) return 1;
  const double at = index + offset_of(stagger);
  const double low = walls[0] == Wall::pml ? thickness : 0;
  const double high = axis.cells - (walls[1] == Wall::pml ? thickness : 0);
  return std::max(0.0, std::min(at + 0.5, high) - std::max(at - 0.5, low));
}

std::vector<Weighted> YeeLine::around(double position, Stagger stagger) const {
  return stagger == Stagger::node ? between_nodes(axis, position)
                                  : between_centers(axis, position, {parity(0), parity(1)});
}

int YeeLine::period_of(int index) const {
  return axis.periodic ? (index - wrapped(index, axis.cells)) / axis.cells : 0;
}

WeightedPoint YeeGrid::nearest(const Component& component, Point position) const {
  return std::ranges::max(around(component, position), {},
                          [](const WeightedPoint& point) { return std::abs(point.weight); });
}

std::vector<WeightedPoint> YeeGrid::around(const Component& component, Point position) const {
  const std::vector<Weighted> columns = lines[0].around(position[0], component.lattice[0]);
  const std::vector<Weighted> rows = lines[1].around(position[1], component.lattice[1]);
  const auto period = [&](int a, int nth) {
    const double at = std::clamp<double>(mesh.axes[a].in_cells(position[a]), 0, mesh.axes[a].cells);
    return lines[a].period_of(static_cast<int>(std::floor(at - offset_of(component.lattice[a]))) + nth);
  };
  std::vector<WeightedPoint> found;
  for (int j = 0; j < std::ssize(rows); ++j) {
    for (int i = 0; i < std::ssize(columns); ++i)
      found.push_back({columns[i].index,
                       rows[j].index,
                       columns[i].weight * rows[j].weight,
                       {period(0, i), period(1, j)}});
  }
  return found;
}

schema::Keys boundary_keys() {
  using namespace schema;
  return {boundary_key({"pml", "pec", "pmc"}, "pml"),
          with_default("pml",
                       record({optional("cells", integer(1, longest_side),
                                        "The absorber's thickness in cells; the default is 10."),
                               optional("thickness", number(dimension::length, positive),
                                        "The absorber's thickness as a length, in place of cells.")}),
                       "{}", "The absorber (a CPML), which lies inside the grid."),
          bloch_key()};
}

YeeGrid read_yee_grid(Value& root, Diagnostics& diagnostics) {
  if (dimensions_of(root["grid"]) == 3)
    root["grid"].fail(
        "is 3D, since it lists three numbers, but 'model: fdtd' is 2D only. Write decimals with a point");
  const Mesh mesh = read_mesh(root["grid"], root["boundary"], diagnostics);
  const YeeGrid grid{mesh,
                     {read_line(root, mesh.x(), "x"), read_line(root, mesh.y(), "y")},
                     read_bloch(root["bloch"], mesh)};
  const auto has_absorber = [](const YeeLine& line) { return line.absorbers() > 0; };
  // A stored case spells out the default.
  if (std::ranges::none_of(grid.lines, has_absorber) && grid.lines[0].thickness != usual_absorber_cells)
    root["pml"].warn(diagnostics, "has no effect, since no side is an absorber");
  if (!root["pml"]["cells"] && !root["pml"]["thickness"])
    root["pml"].assume("cells", std::to_string(usual_absorber_cells));
  return grid;
}

}  // namespace stencilsim::fdtd
