// A picture as data, in the units of what it shows. Only draw() needs Cairo.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "kernels/core/extent.hpp"
#include "solver/output/destination.hpp"
#include "solver/pictures/colours.hpp"
#include "solver/pictures/ruler.hpp"

namespace stencilsim::pictures {

using Point = std::array<double, 2>;

struct Pen {
  enum class Style : std::uint8_t {
    line,
    line_with_dots,
    dashes,
    /// A line for each pair of points.
    segments,
    dots,
    diamonds,
    /// Dots on lines from the bottom.
    stems,
    /// Arrows that point up, for values beyond the axis.
    arrows,
    area,
    /// An area that lets what is under it show.
    veil
  };

  Colour colour = ink;
  Style style = Style::line;
  double width = 2;
};

/// A point that is not finite leaves a gap.
struct Curve {
  Pen pen;
  std::vector<Point> points;
};

/// Text beside a point.
struct Tag {
  std::string text;
  Point place;
  Colour colour = ink;
};

struct LegendEntry {
  std::string text;
  Pen pen;
};

struct ColourBar {
  Ruler ruler;
  const ColourMap* map = &ColourMap::sequential();
  /// Whether some values lie beyond the first end, and beyond the last.
  std::array<bool, 2> is_exceeded = {};

  Colour operator()(double value) const { return std::isnan(value) ? blank : (*map)(ruler.fraction(value)); }
};

struct Raster {
  Extent size;
  /// Row by row, from the corner `from` to the corner `to`.
  std::vector<Colour> pixels;
  Point from;
  Point to;
};

struct Panel {
  enum class Shape : std::uint8_t {
    plot,
    /// A unit is equally long on both axes, unless that would leave only a sliver.
    map,
    /// x is the angle in degrees, and y the radius.
    polar
  };

  Shape shape = Shape::plot;
  std::string title = {};
  Ruler x = {};
  Ruler y = {};
  std::optional<Raster> raster = {};
  std::vector<Curve> curves = {};
  std::vector<Tag> tags = {};
  std::optional<ColourBar> bar = {};
  std::vector<LegendEntry> legend = {};
  /// Written across the middle, if there is nothing else to see.
  std::string remark = {};
  /// False for an axis whose numbers a neighbouring panel shows.
  bool labels_x = true;
  bool labels_y = true;
  /// The part of its place's width and height that it takes, from the lower left corner.
  std::array<double, 2> fill = {1, 1};
};

struct Figure {
  std::string title;
  /// The panels, row by row. All have the shape of the first.
  std::vector<Panel> panels = {};
  int columns = 1;
  /// The most pixels for each panel, in a figure of many small ones. Each row and column then gets only the
  /// margins that it needs.
  std::optional<Extent> tile = {};

  /// Leaves the numbers of x to the lowest panel of each column.
  void share_x() {
    for (std::size_t i = 0; i + columns < panels.size(); ++i) panels[i].labels_x = false;
  }
  /// Leaves the numbers of y to the first panel of each row.
  void share_y() {
    for (std::size_t i = 0; i < panels.size(); ++i) panels[i].labels_y = i % columns == 0;
  }
};

/// False in a build without Cairo.
bool can_draw();

/// Writes a PNG file, whole or not at all. Several threads may call it at once. Throws OutputError.
void draw(const Figure& figure, const Destination& destination);

}  // namespace stencilsim::pictures
