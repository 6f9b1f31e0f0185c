// The cells of a GDSII stream, as the file has them. Lengths are in its database unit.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "solver/geometry/shapes/polygon.hpp"

namespace stencilsim::gds {

/// Says what is wrong with a file, without naming it.
class LayoutError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class PathEnds : std::uint8_t { flush = 0, round = 1, square = 2, extended = 4 };

struct Pen {
  /// A negative width is absolute: it is not magnified with its cell.
  double width = 0;
  PathEnds ends = PathEnds::flush;
  /// How far the path extends beyond its first and its last point, if the ends are `extended`.
  std::array<double, 2> extensions = {};
};

/// A GDSII boundary or box or, if it has a pen, a path.
struct Figure {
  int layer = 0;
  int datatype = 0;
  Corners points = {};
  std::optional<Pen> pen = {};
};

/// A transformation that mirrors about the x axis, magnifies, rotates and shifts, in this order.
struct Pose {
  bool is_mirrored = false;
  double magnification = 1;
  double degrees = 0;
  Point shift = {};
};

/// A cell within another, once or as an array.
struct Placement {
  std::string cell;
  Pose pose = {};
  /// Whether the magnification and the angle ignore those of the enclosing cell.
  bool has_absolute_magnification = false;
  bool has_absolute_angle = false;
  Repeat array = {};
};

struct Cell {
  std::vector<Figure> figures;
  std::vector<Placement> placements;
};

struct Library {
  /// The database unit in user units, and in metres.
  double in_user_units = 0;
  double in_metres = 0;
  std::map<std::string, Cell> cells;
};

/// Parses a GDSII stream, and skips its texts, nodes and properties. Throws LayoutError.
Library parse_library(std::string_view bytes);

}  // namespace stencilsim::gds
