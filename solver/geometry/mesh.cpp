#include "solver/geometry/mesh.hpp"

#include <fmt/format.h>

#include <cmath>

namespace stencilsim {
namespace {

/// One less than the longest side, since an FDTD grid with walls stores one more node than it has cells.
constexpr int max_cells = longest_side - 1;

bool is_periodic(const Value& sides) {
  if (sides.part(0).is("periodic") != sides.part(1).is("periodic"))
    sides.fail("must be periodic on both sides or on neither");
  return sides.part(0).is("periodic");
}

void fit_cells(Axis& axis, const Value& grid, int index, Diagnostics& diagnostics) {
  const double size = grid["size"].part(index).number();
  const double exact = size / axis.spacing;
  const double whole = std::max(1.0, std::ceil(exact - cell_tolerance));
  if (whole > max_cells)
    grid.fail(
        fmt::format("would have {:.6g} cells along {}; the most is {}", whole, axis_names[index], max_cells));
  axis.cells = static_cast<int>(whole);
  if (std::abs(exact - whole) <= cell_tolerance) return;
  if (axis.periodic) axis.spacing = size / axis.cells;
  diagnostics.note(fmt::format("grid.size is {:.7g} cells along {}; using {} cells, with {} {:.7g}", exact,
                               axis_names[index], axis.cells, axis.periodic ? "the spacing" : "the size",
                               axis.periodic ? axis.spacing : axis.length()));
}

Axis read_axis(const Value& grid, int index, bool periodic, Diagnostics& diagnostics) {
  const Value& size = grid["size"];
  const Value& cells = grid["cells"];
  const Value& spacing = grid["spacing"];
  if (int{bool(size)} + int{bool(cells)} + int{bool(spacing)} != 2)
    grid.fail("needs exactly two of size, cells and spacing");
  Axis axis{.periodic = periodic};
  if (cells) axis.cells = static_cast<int>(cells.part(index).integer());
  axis.spacing = spacing ? spacing.part(index).number() : size.part(index).number() / axis.cells;
  if (!cells) fit_cells(axis, grid, index, diagnostics);
  if (const Value* anchor = grid.one_of({"origin", "center"})) {
    axis.origin = anchor->part(index).number() - (anchor->key() == "center" ? axis.length() / 2 : 0);
  }
  // Positions must be accurate to cell_tolerance, and the spacing's square must neither overflow nor
  // underflow.
  if (!std::isnormal(axis.spacing * axis.spacing) || std::abs(axis.origin) > 1e9 * axis.spacing) {
    grid.fail("has a spacing that is too large or too small to compute with, or lies too far from 0 for it");
  }
  return axis;
}

}  // namespace

double Axis::in_cells(double position) const {
  const double exact = (position - origin) / spacing;
  const double nearest = std::round(2 * exact) / 2;
  return std::abs(exact - nearest) <= cell_tolerance ? nearest : exact;
}

Point3 Mesh::centre(int column, int row) const {
  return {x().position(column + 0.5), y().position(index(1, column, row) + 0.5),
          axis(2).position(index(2, column, row) + 0.5)};
}

std::string Mesh::describe() const {
  return fmt::format("a grid of {} x {}{} cells", x().cells, y().cells,
                     z ? fmt::format(" x {}", z->cells) : "");
}

std::string Mesh::describe_place(int column, int row) const {
  const Point3 place = centre(column, row);
  return fmt::format("x = {:.6g}, y = {:.6g}{}", place[0], place[1],
                     z ? fmt::format(", z = {:.6g}", place[2]) : "");
}

void Mesh::check_axes(const Value& list) const {
  if (list.kind() != Value::Kind::list || std::ssize(list.items()) == dimensions()) return;
  list.fail(fmt::format("has {} items, but the grid is {}D{}", list.items().size(), dimensions(),
                        z ? "" : "; write decimals with a point, and quote a formula that has a comma"));
}

void Mesh::require_3d(const Value& key, std::string_view problem) const {
  if (!z)
    key.fail(fmt::format("{}, and this one is 2D; give grid.size, cells or spacing three numbers", problem));
}

Point Mesh::point_within(const Value& position) const {
  check_axes(position);
  for (int a = 0; a < dimensions(); ++a) {
    const Axis& along = axis(a);
    const double place = position.part(a).number();
    if (const double at = along.in_cells(place); at < 0 || at > along.cells) {
      position.fail(fmt::format("lies outside the grid: {} is {:.7g}, and the grid spans {:.7g} to {:.7g}",
                                axis_names[a], place, along.origin, along.position(along.cells)));
    }
  }
  return position.pair();
}

schema::Key grid_key() {
  using namespace schema;
  const Type length = one_or_for_each_axis(number(dimension::length, positive));
  return required("grid",
                  record({optional("size", length, "The lengths of the grid along x, y and, in 3D, z."),
                          optional("cells", one_or_for_each_axis(integer(1, max_cells)),
                                   "The number of cells along each axis."),
                          optional("spacing", length, "The lengths of a cell."),
                          optional("origin", one_or_for_each_axis(number(dimension::length)),
                                   "The position of the grid's lowest corner. The default is 0."),
                          optional("center", one_or_for_each_axis(number(dimension::length)),
                                   "The position of the grid's centre, in place of origin.")}),
                  "The grid of cells, given by two of size, cells and spacing. For phase fields, it is 3D if "
                  "one of those lists three numbers.");
}

schema::Key boundary_key(std::vector<std::string> walls, const std::string& default_kind, int dimensions) {
  using namespace schema;
  walls.emplace_back("periodic");
  const Type sides = one_or_pair(choice(walls));
  constexpr std::array places{"the left and right sides", "the bottom and top sides",
                              "the two ends of z, on a 3D grid"};
  Keys axes;
  for (int a = 0; a < dimensions; ++a)
    axes.push_back(with_default(axis_names[a], sides, default_kind,
                                fmt::format("The boundary condition on {}.", places[a])));
  return with_default("boundary", record(axes, names_of(axes)), default_kind,
                      "The boundary conditions: one kind for all sides, or {x: KIND, y: [LOW, HIGH]}.");
}

int dimensions_of(const Value& grid) {
  return std::ranges::any_of(std::array{"size", "cells", "spacing"},
                             [&](const char* key) { return grid[key].items().size() == 3; })
             ? 3
             : 2;
}

Mesh read_mesh(const Value& grid, const Value& boundary, Diagnostics& diagnostics) {
  Mesh mesh;
  if (dimensions_of(grid) == 3) mesh.z.emplace();
  for (const Value& key : grid.items()) mesh.check_axes(key);
  for (int a = 0; a < mesh.dimensions(); ++a)
    (a < 2 ? mesh.axes[a] : mesh.z.emplace()) =
        read_axis(grid, a, is_periodic(boundary[axis_names[a]]), diagnostics);
  // The cells of a plane are counted in 32 bits.
  constexpr double most_in_plane = 2e9;
  if (mesh.z && (1.0 * mesh.y().cells * mesh.z->cells > max_cells ||
                 (mesh.x().cells + 32.0) * mesh.y().cells > most_in_plane))
    grid.fail(fmt::format(
        "is too large: the cells along y times those along z may be {} at most, and a plane may have {:.0g}",
        max_cells, most_in_plane));
  return mesh;
}

}  // namespace stencilsim
