#include "solver/pictures/cairo/contents.hpp"

#include <numbers>

namespace stencilsim::pictures {
namespace {

void draw_marker(Canvas& canvas, const Pen& pen, Point place, double floor) {
  const auto [x, y] = place;
  const double size = pen.width + 2.5;
  if (pen.style == Pen::Style::stems || pen.style == Pen::Style::arrows)
    canvas.stroke(std::array<Point, 2>{{{x, floor}, place}}, pen.colour, pen.width);
  if (pen.style == Pen::Style::arrows) {
    canvas.fill(std::array<Point, 3>{{{x, y - 8}, {x - 7, y + 5}, {x + 7, y + 5}}}, pen.colour);
  } else if (pen.style == Pen::Style::diamonds) {
    const double reach = 1.8 * size;
    canvas.fill(std::array<Point, 4>{{{x, y - reach}, {x + reach, y}, {x, y + reach}, {x - reach, y}}},
                pen.colour);
  } else {
    canvas.dot(place, pen.style == Pen::Style::line_with_dots ? 3.2 : size, pen.colour);
  }
}

bool overlap(const Rectangle& a, const Rectangle& b) {
  return a.left < b.right() && b.left < a.right() && a.top < b.bottom() && b.top < a.bottom();
}

/// Puts each tag above its point, or as near to that as the edges and the earlier tags allow.
void draw_tags(Canvas& canvas, const Panel& panel, const Rectangle& area) {
  constexpr double height = 20;
  std::vector<Rectangle> taken;
  for (const Tag& tag : panel.tags) {
    const Lettering lettering{.anchor = 0.5, .size = 14, .colour = tag.colour};
    const std::string text = canvas.shortened(tag.text, std::min(area.width - 12, 220.0), lettering);
    const double width = canvas.width_of(text, lettering) + 8;
    const auto [x, y] = place_in(area, panel, tag.place);
    Rectangle box{std::max(area.left + 2, std::min(x - width / 2, area.right() - width - 2)), 0, width,
                  height};
    for (const double rise : {1.6, -0.6, 2.7, -1.7, 3.8, -2.8}) {
      box.top = y - rise * height;
      if (box.top < area.top || box.bottom() > area.bottom() ||
          std::ranges::any_of(taken, [&](const Rectangle& other) { return overlap(box, other); }))
        continue;
      canvas.fill(box.outline(), white, 0.8);
      canvas.write(text, box.at(0.5, 0.5), lettering);
      taken.push_back(box);
      break;
    }
  }
}

}  // namespace

Point place_in(const Rectangle& area, const Panel& panel, Point point) {
  const double height = panel.y.fraction(point[1]);
  if (panel.shape != Panel::Shape::polar) return area.at(panel.x.fraction(point[0]), height);
  const double angle = point[0] * std::numbers::pi / 180;
  return area.at((1 + height * std::cos(angle)) / 2, (1 + height * std::sin(angle)) / 2);
}

void draw_curve(Canvas& canvas, const Pen& pen, std::span<const Point> points, double floor) {
  using enum Pen::Style;
  if (pen.style == area || pen.style == veil)
    return canvas.fill(points, pen.colour, pen.style == veil ? 0.3 : 1);
  if (pen.style == segments) return canvas.stroke_pairs(points, pen.colour, pen.width);
  if (pen.style == line || pen.style == dashes)
    return canvas.stroke(points, pen.colour, pen.width, pen.style == dashes);
  if (pen.style == line_with_dots) canvas.stroke(points, pen.colour, pen.width);
  for (const Point& point : points) draw_marker(canvas, pen, point, floor);
}

void draw_contents(Canvas& canvas, const Panel& panel, const Rectangle& area) {
  canvas.clip(area);
  if (const std::optional<Raster>& raster = panel.raster)
    canvas.paint(*raster, place_in(area, panel, raster->from), place_in(area, panel, raster->to));
  for (const Curve& curve : panel.curves) {
    std::vector<Point> places;
    for (const Point& point : curve.points) places.push_back(place_in(area, panel, point));
    draw_curve(canvas, curve.pen, places, area.bottom());
  }
  canvas.unclip();
  draw_tags(canvas, panel, area);
  canvas.write(panel.remark, area.at(0.5, 0.5), {.anchor = 0.5, .size = 20, .colour = grey});
}

}  // namespace stencilsim::pictures
