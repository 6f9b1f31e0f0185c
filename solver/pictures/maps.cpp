#include "solver/pictures/maps.hpp"

#include <fmt/format.h>

#include "solver/pictures/borders.hpp"

namespace stencilsim::pictures {
namespace {

constexpr Colour source_colour = 0xd7191c;
constexpr Colour monitor_colour = 0x00782d;

Panel empty_map(const Sketch& sketch) {
  const auto [from, to] = sketch.shown();
  return {.shape = Panel::Shape::map,
          .x = {sketch.axis_names[0], sketch.length_unit, from[0], to[0]},
          .y = {sketch.axis_names[1], sketch.length_unit, from[1], to[1]}};
}

Raster raster_of(const Sketch& sketch, std::vector<Colour> pixels) {
  const auto [from, to] = sketch.extent();
  return {{sketch.x.count, sketch.y.count}, std::move(pixels), from, to};
}

std::vector<Point> around(const Corners& box) {
  return {box[0], {box[1][0], box[0][1]}, box[1], {box[0][0], box[1][1]}, box[0]};
}

double density_at(const Sketch& sketch, std::size_t point) {
  return sketch.plane ? sketch.plane->values[point] : sketch.areas[sketch.labels[point]].density;
}

/// Some of the different densities in a sketch, in rising order.
std::vector<double> density_levels(const Sketch& sketch) {
  std::vector<double> levels;
  for (const Area& area : sketch.areas) {
    if (!sketch.plane && !area.solid) levels.push_back(area.density);
  }
  for (std::size_t i = 0; sketch.plane && i < sketch.labels.size(); i += 1 + sketch.labels.size() / 4001) {
    if (is_plottable(density_at(sketch, i))) levels.push_back(density_at(sketch, i));
  }
  std::ranges::sort(levels);
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  return levels;
}

/// Lets the materials show through a field. Their shades go by rank, so that a faint pattern in a soil shows
/// beside air and water.
void darken_areas(const Sketch& sketch, std::vector<Colour>& pixels) {
  const std::vector<double> levels = density_levels(sketch);
  const double steps = static_cast<double>(levels.size()) - 1;
  const double tint = steps > 0 ? std::min(0.12, 0.36 / steps) : 0;
  for (std::size_t i = 0; i < sketch.labels.size(); ++i) {
    const auto rank = std::ranges::lower_bound(levels, density_at(sketch, i)) - levels.begin();
    pixels[i] =
        sketch.areas[sketch.labels[i]].solid.value_or(mixed(pixels[i], 0, tint * static_cast<double>(rank)));
  }
}

/// Areas are pale, so that the marks stand out.
Colour area_colour(const Sketch& sketch, std::size_t label) {
  if (const std::optional<Colour> solid = sketch.areas[label].solid) return *solid;
  if (label == 0) return white;
  const double paleness = (label - 1) / distinct_colours % 2 == 0 ? 0.55 : 0.3;
  return mixed(distinct_colour(label - 1), white, paleness);
}

void paint_areas(const Sketch& sketch, Panel& panel) {
  constexpr std::size_t most_entries = 14;
  std::vector<Colour> colours;
  for (std::size_t label = 0; label < sketch.areas.size(); ++label)
    colours.push_back(area_colour(sketch, label));
  std::vector<Colour> pixels(std::size_t{1} * sketch.x.count * sketch.y.count, colours.front());
  if (sketch.plane) {
    const auto& [quantity, values] = *sketch.plane;
    panel.bar = colour_bar_for(values, quantity.name, quantity.unit, FieldKind::plain);
    pixels = shade(values, *panel.bar);
  }
  const auto has_colour = [&](std::size_t label) { return !sketch.plane || sketch.areas[label].solid; };
  std::vector<bool> is_seen(sketch.areas.size());
  is_seen.front() = sketch.labels.empty();
  for (std::size_t i = 0; i < sketch.labels.size(); ++i) {
    is_seen[sketch.labels[i]] = true;
    if (has_colour(sketch.labels[i])) pixels[i] = colours[sketch.labels[i]];
  }
  panel.raster = raster_of(sketch, std::move(pixels));

  std::size_t entries = 0;
  for (std::size_t label = 0; label < sketch.areas.size(); ++label) {
    if (is_seen[label] && has_colour(label) && ++entries <= most_entries)
      panel.legend.push_back({sketch.areas[label].name, {colours[label], Pen::Style::area}});
  }
  if (entries > most_entries)
    panel.legend.back() = {fmt::format("and {} more", entries - most_entries + 1), {white}};
}

void add_absorber(const Sketch& sketch, Panel& panel) {
  if (!sketch.interior) return;
  // The inner outline runs the other way round, and so cuts a hole.
  Curve frame{{grey, Pen::Style::veil}, around(sketch.shown())};
  const std::vector<Point> hole = around(*sketch.interior);
  frame.points.insert(frame.points.end(), hole.rbegin(), hole.rend());
  panel.legend.push_back({"absorber", frame.pen});
  panel.curves.push_back(std::move(frame));
}

Curve curve_of(const Mark& mark) {
  const Colour colour = mark.is_source ? source_colour : monitor_colour;
  if (mark.shape == Mark::Shape::point)
    return {{colour, mark.is_source ? Pen::Style::dots : Pen::Style::diamonds, 3.5}, {mark.corners[0]}};
  if (mark.shape == Mark::Shape::line)
    return {{colour, Pen::Style::line, 3}, {mark.corners[0], mark.corners[1]}};
  return {{colour, Pen::Style::dashes}, around(mark.corners)};
}

void add_marks(const Sketch& sketch, Panel& panel) {
  constexpr std::size_t most_tags = 16;
  // Monitors first: one that shares a source's place is the larger.
  for (const bool sources : {false, true}) {
    std::optional<Pen> first;
    for (const Mark& mark : sketch.marks) {
      if (mark.is_source != sources) continue;
      const Pen pen = panel.curves.emplace_back(curve_of(mark)).pen;
      first = first.value_or(pen);
      const Point top_left{mark.corners[0][0], mark.corners[1][1]};
      if (sketch.marks.size() <= most_tags && !mark.name.empty())
        panel.tags.push_back(
            {mark.name, mark.shape == Mark::Shape::box ? top_left : mark.corners[1], pen.colour});
    }
    if (first) panel.legend.push_back({sources ? "source" : "monitor", *first});
  }
}

Window thinned_to(const Window& window, std::int64_t most_points) {
  constexpr int longest = 8192;
  for (int n = 1;; ++n) {
    const Extent points{(window.points.width + n - 1) / n, (window.points.height + n - 1) / n};
    if (points.cells() <= most_points && std::max(points.width, points.height) <= longest)
      return {window.x, window.y, window.stride * n, points};
  }
}

}  // namespace

Window thinned_for_map(const Window& window, MapSize size) {
  return thinned_to(window, size == MapSize::whole_figure ? 800 * 800 : 530 * 530);
}

Window thinned_for_tile(const Window& window, Extent tile) { return thinned_to(window, 2 * tile.cells()); }

Panel field_panel(const Sketch& sketch, const Plane& field, FieldKind kind) {
  return field_panel(sketch, field.values,
                     colour_bar_for(field.values, field.quantity.name, field.quantity.unit, kind));
}

Panel field_panel(const Sketch& sketch, std::span<const double> values, const ColourBar& bar) {
  Panel panel = empty_map(sketch);
  panel.bar = bar;
  std::vector<Colour> pixels = shade(values, bar);
  darken_areas(sketch, pixels);
  panel.raster = raster_of(sketch, std::move(pixels));
  const Colour lines = panel.bar->map == &ColourMap::diverging() ? ink : white;
  panel.curves.push_back({{lines, Pen::Style::segments, 1}, borders_of(sketch)});
  if (sketch.interior) panel.curves.push_back({{blank, Pen::Style::dashes, 1}, around(*sketch.interior)});
  return panel;
}

Panel setup_panel(const Sketch& sketch) {
  Panel panel = empty_map(sketch);
  paint_areas(sketch, panel);
  panel.curves.push_back({{ink, Pen::Style::segments, 1}, borders_of(sketch)});
  add_absorber(sketch, panel);
  add_marks(sketch, panel);
  return panel;
}

}  // namespace stencilsim::pictures
