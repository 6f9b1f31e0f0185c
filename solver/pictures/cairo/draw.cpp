// Lays a figure out, and writes its file.
#include "solver/output/files.hpp"
#include "solver/pictures/cairo/axes.hpp"
#include "solver/pictures/cairo/contents.hpp"
#include "solver/pictures/cairo/png_encoder.hpp"

namespace stencilsim::pictures {
namespace {

constexpr int title_room = 38;
constexpr int narrowest_figure = 480;
constexpr double thinnest_tile = 100;
constexpr Lettering title_lettering{.anchor = 0.5, .size = 19};

/// A map's size within `room`. One that would be only a sliver is stretched.
Extent map_size(const Panel& panel, Extent room, double thinnest) {
  const double aspect =
      (panel.x.last - panel.x.first) / panel.fill[0] / ((panel.y.last - panel.y.first) / panel.fill[1]);
  return {static_cast<int>(std::clamp<double>(room.height * aspect, thinnest, room.width)),
          static_cast<int>(std::clamp<double>(room.width / aspect, thinnest, room.height))};
}

/// The size of a panel inside its axes.
Extent panel_size(const Figure& figure, Extent grid) {
  const Panel& panel = figure.panels.at(0);
  if (figure.tile)
    return panel.shape == Panel::Shape::map ? map_size(panel, *figure.tile, thinnest_tile) : *figure.tile;
  const int width = grid.width == 1 ? 760 : 440;
  if (panel.shape == Panel::Shape::plot) return {width, grid.height == 1 ? 460 : 230};
  const int height = grid.cells() == 1 ? 600 : 400;
  if (panel.shape == Panel::Shape::polar) return {std::min(width, height - 80), std::min(width, height - 80)};
  return map_size(panel, {width, height}, 130);
}

/// The part of its place that a panel takes. One that would be only a sliver is stretched.
Rectangle filled_by(const Panel& panel, Rectangle place) {
  const auto part = [](double side, double fill) {
    return std::max(std::round(side * fill), std::min(side, thinnest_tile));
  };
  const double height = part(place.height, panel.fill[1]);
  return {place.left, place.top + place.height - height, part(place.width, panel.fill[0]), height};
}

/// Where a figure's panels lie. Those of a row or a column share their margins, so that their axes line up.
class Layout {
 public:
  explicit Layout(const Figure& figure)
      : grid_{figure.columns, (static_cast<int>(figure.panels.size()) + figure.columns - 1) / figure.columns},
        size_(panel_size(figure, grid_)),
        columns_(grid_.width),
        rows_(grid_.height) {
    const Canvas measure({1, 1});
    Margin all;
    for (std::size_t i = 0; i < figure.panels.size(); ++i) {
      const Margin own = room_around(measure, figure.panels[i], size_);
      for (Margin* room : {&all, &columns_[i % grid_.width], &rows_[i / grid_.width]}) {
        *room = {std::max(room->west, own.west), std::max(room->east, own.east),
                 std::max(room->south, own.south), std::max(room->north, own.north)};
      }
    }
    if (figure.tile) return;
    std::ranges::fill(columns_, all);
    std::ranges::fill(rows_, all);
  }

  [[nodiscard]] Extent whole() const { return before(grid_.width, grid_.height); }

  [[nodiscard]] Margin room(int panel) const {
    const Margin& column = columns_[panel % grid_.width];
    const Margin& row = rows_[panel / grid_.width];
    return {column.west, column.east, row.south, row.north};
  }

  /// A panel's place inside its axes, if the layout begins at `corner`.
  [[nodiscard]] Rectangle area(int panel, Extent corner) const {
    const Extent skipped = before(panel % grid_.width, panel / grid_.width);
    return {1.0 * (corner.width + skipped.width + room(panel).west),
            1.0 * (corner.height + skipped.height + room(panel).north), 1.0 * size_.width,
            1.0 * size_.height};
  }

 private:
  /// What the columns and the rows before these take.
  [[nodiscard]] Extent before(int column, int row) const {
    Extent taken{column * size_.width, row * size_.height};
    for (int i = 0; i < column; ++i) taken.width += columns_[i].west + columns_[i].east;
    for (int j = 0; j < row; ++j) taken.height += rows_[j].north + rows_[j].south;
    return taken;
  }

  Extent grid_;
  Extent size_;
  std::vector<Margin> columns_;
  std::vector<Margin> rows_;
};

}  // namespace

bool can_draw() { return true; }

void draw(const Figure& figure, const Destination& destination) {
  const Layout layout(figure);
  const int width = std::max(narrowest_figure, layout.whole().width);
  const int indent = (width - layout.whole().width) / 2;

  Canvas canvas({width, title_room + layout.whole().height + 6});
  canvas.write(canvas.shortened(figure.title, width - title_room, title_lettering), {width / 2.0, 24},
               title_lettering);
  for (int i = 0; i < std::ssize(figure.panels); ++i) {
    const Panel& panel = figure.panels[i];
    const Rectangle area = filled_by(panel, layout.area(i, {indent, title_room}));
    if (!panel.raster) draw_grid(canvas, panel, area);
    draw_contents(canvas, panel, area);
    draw_axes(canvas, panel, area, layout.room(i));
  }
  write_whole_text(destination, encode_png(canvas.finish(), canvas.size()));
}

}  // namespace stencilsim::pictures
