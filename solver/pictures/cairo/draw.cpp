// Lays a figure out, and writes its file.
#include "solver/output/files.hpp"
#include "solver/pictures/cairo/axes.hpp"
#include "solver/pictures/cairo/contents.hpp"
#include "solver/pictures/cairo/png_encoder.hpp"

namespace stencilsim::pictures {
namespace {

constexpr int title_room = 38;
constexpr int narrowest_figure = 480;
constexpr Lettering title_lettering{.anchor = 0.5, .size = 19};

/// The size of a panel inside its axes.
Extent panel_size(const Panel& panel, Extent grid) {
  const int width = grid.width == 1 ? 760 : 440;
  if (panel.shape == Panel::Shape::plot) return {width, grid.height == 1 ? 460 : 230};
  const int height = grid.cells() == 1 ? 600 : 400;
  if (panel.shape == Panel::Shape::polar) return {std::min(width, height - 80), std::min(width, height - 80)};
  constexpr double thinnest = 130;
  const double aspect = (panel.x.last - panel.x.first) / (panel.y.last - panel.y.first);
  return {static_cast<int>(std::clamp<double>(height * aspect, thinnest, width)),
          static_cast<int>(std::clamp<double>(width / aspect, thinnest, height))};
}

/// One margin that suits all panels, so that their axes line up.
Margin room_around_each(const std::vector<Panel>& panels, Extent size) {
  const Canvas measure({1, 1});
  Margin room;
  for (const Panel& panel : panels) {
    const Margin own = room_around(measure, panel, size);
    room = {std::max(room.west, own.west), std::max(room.east, own.east), std::max(room.south, own.south),
            std::max(room.north, own.north)};
  }
  return room;
}

}  // namespace

bool can_draw() { return true; }

void draw(const Figure& figure, const Destination& destination) {
  const auto count = static_cast<int>(figure.panels.size());
  const Extent grid{figure.columns, (count + figure.columns - 1) / figure.columns};
  const Extent size = panel_size(figure.panels.at(0), grid);
  const Margin room = room_around_each(figure.panels, size);
  const Extent cell{room.west + size.width + room.east, room.north + size.height + room.south};
  const int width = std::max(narrowest_figure, grid.width * cell.width);
  const int indent = (width - grid.width * cell.width) / 2;

  Canvas canvas({width, title_room + grid.height * cell.height + 6});
  canvas.write(canvas.shortened(figure.title, width - title_room, title_lettering), {width / 2.0, 24},
               title_lettering);
  for (int i = 0; i < count; ++i) {
    const Panel& panel = figure.panels[i];
    const int left = indent + i % grid.width * cell.width + room.west;
    const int top = title_room + i / grid.width * cell.height + room.north;
    const Rectangle area{1.0 * left, 1.0 * top, 1.0 * size.width, 1.0 * size.height};
    if (!panel.raster) draw_grid(canvas, panel, area);
    draw_contents(canvas, panel, area);
    draw_axes(canvas, panel, area, room);
  }
  write_whole_text(destination, encode_png(canvas.finish(), canvas.size()));
}

}  // namespace stencilsim::pictures
