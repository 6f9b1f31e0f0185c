#include "solver/pictures/cairo/axes.hpp"

#include <fmt/format.h>

#include "solver/pictures/cairo/contents.hpp"

namespace stencilsim::pictures {
namespace {

constexpr Colour grid_colour = 0xe0e0e0;
constexpr double tick_length = 6;
/// The space between neighbouring items, in pixels.
constexpr double gap = 10;
constexpr double line_height = 24;
constexpr double bar_width = 18;
constexpr double sample_width = 28;
constexpr double widest_label = 340;
constexpr Lettering legend_lettering{.size = 15};

/// The middle of a pixel, where a thin line is sharp.
double sharp(double coordinate) { return std::floor(coordinate) + 0.5; }

void draw_line(Canvas& canvas, Point from, Point to, Colour colour = ink) {
  canvas.stroke(std::array<Point, 2>{{{sharp(from[0]), sharp(from[1])}, {sharp(to[0]), sharp(to[1])}}},
                colour, 1);
}

void draw_frame(Canvas& canvas, const Rectangle& area, Colour colour = ink) {
  canvas.stroke(Rectangle{sharp(area.left), sharp(area.top), area.width, area.height}.outline(), colour, 1);
}

double widest(const Canvas& canvas, const Graduation& graduation) {
  double width = 0;
  for (const Tick& tick : graduation.ticks) width = std::max(width, canvas.width_of(tick.label));
  return std::min(width, widest_label / 2);
}

Graduation upright_ticks(const Ruler& ruler, double height) {
  const Graduation spacious = ruler.graduate(std::clamp(static_cast<int>(height / 32), 3, 9));
  // A lone number gives no scale. Five steps always hold two ticks.
  return spacious.ticks.size() >= 2 ? spacious : ruler.graduate(5);
}

Graduation level_ticks(const Canvas& canvas, const Ruler& ruler, double width) {
  const auto most = [&](double each) { return std::clamp(static_cast<int>(width / each), 3, 11); };
  return ruler.graduate(most(std::max(60.0, widest(canvas, ruler.graduate(most(60))) + 2 * gap)));
}

/// The width that an upright axis takes, with its ticks, their labels and its caption.
double upright_axis_width(const Canvas& canvas, const Ruler& ruler, double height) {
  return widest(canvas, upright_ticks(ruler, height)) + 2 * gap + line_height;
}

/// Draws an axis along the area's left side if `outward` is −1, and along its right side if it is 1.
void draw_upright_axis(Canvas& canvas, const Ruler& ruler, const Rectangle& area, double outward,
                       double caption_x) {
  const Graduation graduation = upright_ticks(ruler, area.height);
  for (const Tick& tick : graduation.ticks) {
    const auto [x, y] = area.at((1 + outward) / 2, ruler.fraction(tick.value));
    draw_line(canvas, {x, y}, {x + outward * tick_length / (tick.label.empty() ? 2 : 1), y});
    canvas.write(canvas.shortened(tick.label, widest_label / 2), {x + outward * gap, y},
                 {.anchor = (1 - outward) / 2});
  }
  canvas.write(canvas.shortened(graduation.caption, area.height + 2 * line_height),
               {caption_x, area.top + area.height / 2}, {.anchor = 0.5, .runs_upward = true});
}

void draw_level_axis(Canvas& canvas, const Ruler& ruler, const Rectangle& area) {
  const Graduation graduation = level_ticks(canvas, ruler, area.width);
  for (const Tick& tick : graduation.ticks) {
    const auto [x, y] = area.at(ruler.fraction(tick.value), 0);
    draw_line(canvas, {x, y}, {x, y + tick_length / (tick.label.empty() ? 2 : 1)});
    canvas.write(canvas.shortened(tick.label, widest_label / 2), {x, y + 2 * gap}, {.anchor = 0.5});
  }
  canvas.write(canvas.shortened(graduation.caption, area.width + 4 * line_height),
               {area.left + area.width / 2, area.bottom() + 2 * gap + line_height}, {.anchor = 0.5});
}

constexpr int degrees_between_spokes = 30;
Graduation radial_ticks(const Panel& panel) { return panel.y.graduate(4); }

void draw_ring(Canvas& canvas, const Panel& panel, const Rectangle& area, double radius, Colour colour) {
  std::vector<Point> ring;
  for (double angle = 0; angle <= 360; angle += 2) ring.push_back(place_in(area, panel, {angle, radius}));
  canvas.stroke(ring, colour, 1);
}

void draw_polar_axes(Canvas& canvas, const Panel& panel, const Rectangle& area) {
  draw_ring(canvas, panel, area, panel.y.last, ink);
  const double outside = panel.y.value_at(1 + 2 * line_height / area.width);
  for (int angle = 0; angle < 360; angle += degrees_between_spokes)
    canvas.write(fmt::format("{}°", angle), place_in(area, panel, {1.0 * angle, outside}), {.anchor = 0.5});
  const Graduation graduation = radial_ticks(panel);
  for (const Tick& tick : graduation.ticks) {
    const auto [x, y] = place_in(area, panel, {0, tick.value});
    if (tick.value > panel.y.first)
      canvas.write(tick.label, {x - 3, y + gap}, {.anchor = 1, .size = 14, .colour = grey});
  }
  canvas.write(graduation.caption, {area.left + area.width / 2, area.bottom() + 2 * line_height + 4},
               {.anchor = 0.5});
}

double bar_room(const Canvas& canvas, const Panel& panel, double height) {
  return panel.bar ? bar_width + upright_axis_width(canvas, panel.bar->ruler, height) + gap : 0;
}

void draw_colour_bar(Canvas& canvas, const ColourBar& bar, const Rectangle& area) {
  Raster strip{{1, static_cast<int>(area.height)}};
  for (int y = 0; y < strip.size.height; ++y) strip.pixels.push_back((*bar.map)((y + 0.5) / area.height));
  canvas.clip(area);
  canvas.paint(strip, area.at(0, 0), area.at(1, 1));
  canvas.unclip();
  draw_frame(canvas, area);
  for (const int end : {0, 1}) {
    if (!bar.is_exceeded.at(end)) continue;
    const Point tip = area.at(0.5, end + (2 * end - 1) * gap / area.height);
    canvas.fill(std::array{area.at(0, end), tip, area.at(1, end)}, (*bar.map)(end));
  }
  draw_upright_axis(canvas, bar.ruler, area, 1,
                    area.right() + upright_axis_width(canvas, bar.ruler, area.height) - line_height / 2);
}

double legend_room(const Canvas& canvas, const Panel& panel) {
  double width = 0;
  for (const LegendEntry& entry : panel.legend) {
    width = std::max(
        width, sample_width + gap + std::min(widest_label, canvas.width_of(entry.text, legend_lettering)));
  }
  return width;
}

void draw_legend(Canvas& canvas, const Panel& panel, Point corner) {
  using enum Pen::Style;
  Rectangle sample{corner[0], corner[1] + 4, sample_width, 16};
  for (const auto& [text, pen] : panel.legend) {
    if (pen.style == area || pen.style == veil) {
      draw_curve(canvas, pen, sample.outline(), 0);
      draw_frame(canvas, sample, grey);
    } else if (pen.style == line || pen.style == dashes || pen.style == line_with_dots) {
      canvas.stroke(std::array{sample.at(0, 0.5), sample.at(1, 0.5)}, pen.colour, 3, pen.style == dashes);
    } else {
      draw_curve(canvas, pen, std::array<Point, 1>{sample.at(0.5, 0.5)}, sample.bottom());
    }
    canvas.write(canvas.shortened(text, widest_label, legend_lettering),
                 {sample.right() + gap, sample.top + sample.height / 2}, legend_lettering);
    sample.top += line_height;
  }
}

/// The distance from the panel's right side to what stands beside it.
double clearance(const Panel& panel) { return panel.shape == Panel::Shape::polar ? 6 * gap : 2 * gap; }

}  // namespace

Margin room_around(const Canvas& canvas, const Panel& panel, Extent size) {
  const bool is_polar = panel.shape == Panel::Shape::polar;
  const double y_axis = panel.labels_y ? upright_axis_width(canvas, panel.y, size.height) + gap : 0;
  const double x_axis = panel.labels_x ? 2 * line_height + (is_polar ? 2 : 1) * gap : gap;
  const double west = is_polar ? clearance(panel) : y_axis;
  const double east =
      clearance(panel) + bar_room(canvas, panel, size.height) + legend_room(canvas, panel) + gap;
  const double south = std::max(x_axis, line_height * static_cast<double>(panel.legend.size()) - size.height);
  const double north = (is_polar ? 4 * gap : 14) + (panel.title.empty() ? 0 : line_height);
  return {static_cast<int>(west), static_cast<int>(east), static_cast<int>(south), static_cast<int>(north)};
}

void draw_grid(Canvas& canvas, const Panel& panel, const Rectangle& area) {
  if (panel.shape == Panel::Shape::polar) {
    for (const Tick& tick : radial_ticks(panel).ticks)
      draw_ring(canvas, panel, area, tick.value, grid_colour);
    for (int angle = 0; angle < 360; angle += degrees_between_spokes)
      draw_line(canvas, area.at(0.5, 0.5), place_in(area, panel, {1.0 * angle, panel.y.last}), grid_colour);
    return;
  }
  for (const Tick& tick : level_ticks(canvas, panel.x, area.width).ticks) {
    const double x = panel.x.fraction(tick.value);
    if (!tick.label.empty()) draw_line(canvas, area.at(x, 0), area.at(x, 1), grid_colour);
  }
  for (const Tick& tick : upright_ticks(panel.y, area.height).ticks) {
    const double y = panel.y.fraction(tick.value);
    if (!tick.label.empty()) draw_line(canvas, area.at(0, y), area.at(1, y), grid_colour);
  }
}

void draw_axes(Canvas& canvas, const Panel& panel, const Rectangle& area, const Margin& room) {
  if (panel.shape == Panel::Shape::polar) {
    draw_polar_axes(canvas, panel, area);
  } else {
    draw_frame(canvas, area);
    if (panel.labels_x) draw_level_axis(canvas, panel.x, area);
    if (panel.labels_y)
      draw_upright_axis(canvas, panel.y, area, -1, area.left - room.west + gap + line_height / 2);
  }
  canvas.write(canvas.shortened(panel.title, area.width + 2 * line_height),
               {area.left + area.width / 2, area.top - room.north + line_height}, {.anchor = 0.5});
  const double beside = area.right() + clearance(panel);
  if (panel.bar) draw_colour_bar(canvas, *panel.bar, {beside, area.top, bar_width, area.height});
  draw_legend(canvas, panel, {beside + bar_room(canvas, panel, area.height), area.top});
}

}  // namespace stencilsim::pictures
