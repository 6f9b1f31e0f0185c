#include "solver/geometry/mesh.hpp"

#include <fmt/format.h>

#include <cmath>

namespace stencilsim {
namespace {

constexpr std::array axis_names{"x", "y"};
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

std::string Mesh::describe() const { return fmt::format("a grid of {} x {} cells", x().cells, y().cells); }

Point Mesh::point_within(const Value& position) const {
  const Point point = position.pair();
  for (int a = 0; a < 2; ++a) {
    if (const double at = axes[a].in_cells(point[a]); at < 0 || at > axes[a].cells) {
      position.fail(fmt::format("lies outside the grid: {} is {:.7g}, and the grid spans {:.7g} to {:.7g}",
                                axis_names[a], point[a], axes[a].origin, axes[a].position(axes[a].cells)));
    }
  }
  return point;
}

schema::Key grid_key() {
  using namespace schema;
  const Type length = one_or_pair(number(dimension::length, positive));
  return required(
      "grid",
      record({optional("size", length, "The width and height of the grid."),
              optional("cells", one_or_pair(integer(1, max_cells)), "The number of cells along x and y."),
              optional("spacing", length, "The width and height of a cell."),
              optional("origin", one_or_pair(number(dimension::length)),
                       "The position of the grid's lower left corner. The default is [0, 0]."),
              optional("center", one_or_pair(number(dimension::length)),
                       "The position of the grid's centre, in place of origin.")}),
      "The grid of cells, given by two of size, cells and spacing.");
}

schema::Key boundary_key(std::vector<std::string> walls, const std::string& default_kind) {
  using namespace schema;
  walls.emplace_back("periodic");
  const Type sides = one_or_pair(choice(walls));
  return with_default(
      "boundary",
      record({with_default("x", sides, default_kind, "The boundary condition on the left and right sides."),
              with_default("y", sides, default_kind, "The boundary condition on the bottom and top sides.")},
             {"x", "y"}),
      default_kind, "The boundary conditions: one kind for all sides, or {x: KIND, y: [LOW, HIGH]}.");
}

Mesh read_mesh(const Value& grid, const Value& boundary, Diagnostics& diagnostics) {
  Mesh mesh;
  for (int a = 0; a < 2; ++a)
    mesh.axes[a] = read_axis(grid, a, is_periodic(boundary[axis_names[a]]), diagnostics);
  return mesh;
}

}  // namespace stencilsim
