// The few strokes that figures are made of. Places are in pixels, from the top left.
#pragma once

#include <cairo.h>

#include <memory>
#include <span>

#include "solver/pictures/figure.hpp"

namespace stencilsim::pictures {

struct Rectangle {
  double left = 0;
  double top = 0;
  double width = 0;
  double height = 0;

  [[nodiscard]] double right() const { return left + width; }
  [[nodiscard]] double bottom() const { return top + height; }
  /// The point at these fractions of the sides, from the lower left corner.
  [[nodiscard]] Point at(double x, double y) const { return {left + x * width, bottom() - y * height}; }
  [[nodiscard]] std::array<Point, 5> outline() const {
    return {at(0, 0), at(1, 0), at(1, 1), at(0, 1), at(0, 0)};
  }
};

struct Lettering {
  /// The part of the text's width that lies before its place: 0.5 centres it. It is centred across its line.
  double anchor = 0;
  double size = 16;
  Colour colour = ink;
  bool runs_upward = false;
};

/// A picture in memory, which starts white.
class Canvas {
 public:
  explicit Canvas(Extent size);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas();

  /// A point that is not finite leaves a gap.
  void stroke(std::span<const Point> points, Colour colour, double width, bool is_dashed = false);
  /// A line for each pair of points.
  void stroke_pairs(std::span<const Point> ends, Colour colour, double width);
  void fill(std::span<const Point> polygon, Colour colour, double opacity = 1);
  void dot(Point centre, double radius, Colour colour);
  /// Stretches the pixels from one place to the other, and continues the outermost up to the clip.
  void paint(const Raster& raster, Point from, Point to);

  void clip(const Rectangle& area);
  void unclip();

  void write(const std::string& text, Point place, const Lettering& lettering = {});
  [[nodiscard]] double width_of(const std::string& text, const Lettering& lettering = {}) const;
  /// Returns the text, with an ellipsis in its middle if it is wider than `width`.
  [[nodiscard]] std::string shortened(const std::string& text, double width,
                                      const Lettering& lettering = {}) const;

  [[nodiscard]] Extent size() const { return size_; }
  /// Returns the pixels, row by row. Throws std::runtime_error if any drawing failed.
  [[nodiscard]] std::span<const Colour> finish();

 private:
  void set_colour(Colour colour, double opacity = 1);
  void trace(std::span<const Point> points);
  /// Selects the font, and replaces what is not UTF-8.
  [[nodiscard]] std::string prepare(std::string text, const Lettering& lettering) const;

  Extent size_;
  std::vector<Colour> pixels_;
  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> context_;
};

}  // namespace stencilsim::pictures
