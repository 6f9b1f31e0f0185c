// What a model tells of its set-up, for the pictures of its grid.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "solver/output/formats.hpp"
#include "solver/pictures/colours.hpp"

namespace stencilsim::pictures {

/// A rectangle's lower left and upper right corners, or a line's ends.
using Corners = std::array<std::array<double, 2>, 2>;

/// A quantity at a sketch's points, row by row from the lowest. It is NaN where there is none.
struct Plane {
  Quantity quantity;
  std::vector<double> values;
};

/// A source or a monitor.
struct Mark {
  enum class Shape : std::uint8_t { point, line, box };

  std::string name;
  bool is_source = false;
  Shape shape = Shape::point;
  /// Both corners of a point lie at its place.
  Corners corners = {};
};

/// A material, or a part of the grid.
struct Area {
  std::string name;
  /// The colour of an area that no field enters.
  std::optional<Colour> solid = {};
  /// Orders the areas by how darkly they show through a field: a permittivity, say.
  double density = 0;
};

struct Sketch {
  /// The points at which the grid is sampled.
  Scale x;
  Scale y;
  std::string length_unit = "1";
  /// The rectangle that the picture shows. Default: extent().
  std::optional<Corners> bounds = {};

  /// The first area is the background.
  std::vector<Area> areas = {};
  /// For each point, its index among the areas. Empty if all is background.
  std::vector<std::uint16_t> labels = {};
  /// What is shown in place of the areas' colours: a graded permittivity, or an initial field.
  std::optional<Plane> plane = {};
  /// What the absorber leaves free, if there is one.
  std::optional<Corners> interior = {};
  std::vector<Mark> marks = {};
  /// What `x` and `y` are called, in a cut through a volume.
  std::array<std::string, 2> axis_names = {"x", "y"};

  /// The rectangle around the points, with half a step of margin.
  [[nodiscard]] Corners extent() const;
  [[nodiscard]] Corners shown() const { return bounds.value_or(extent()); }
  /// Marks as outside the domain all points where the field is NaN. It serves models without materials.
  void outline_domain(const Plane& field);
};

}  // namespace stencilsim::pictures
