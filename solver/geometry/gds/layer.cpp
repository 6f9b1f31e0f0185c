#include "solver/geometry/gds/layer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "solver/case/text/words.hpp"
#include "solver/geometry/gds/path.hpp"

namespace stencilsim::gds {
namespace {

constexpr double max_corners = 1e7;
constexpr int max_nesting = 64;
/// The limit on a corner's coordinates, in database units. The file's own numbers end at 2³¹.
constexpr double farthest_corner = 1e15;

std::string first_few(std::vector<std::string> names) {
  constexpr std::size_t most = 12;
  const bool has_more = names.size() > most;
  names.resize(std::min(names.size(), most));
  return fmt::format("{}{}", fmt::join(names, ", "), has_more ? ", ..." : "");
}

Point posed(const Pose& pose, Point point) {
  const auto [cosine, sine] = direction(pose.degrees);
  const double x = pose.magnification * point[0];
  const double y = pose.magnification * (pose.is_mirrored ? -point[1] : point[1]);
  return {pose.shift[0] + (cosine * x - sine * y), pose.shift[1] + (sine * x + cosine * y)};
}

/// The overall pose of one copy of a placed cell. `offset` is the copy's shift within its array.
Pose pose_within(const Pose& outer, const Placement& placement, Point3 offset) {
  const Pose& own = placement.pose;
  return {outer.is_mirrored != own.is_mirrored,
          own.magnification * (placement.has_absolute_magnification ? 1 : outer.magnification),
          placement.has_absolute_angle ? own.degrees
                                       : outer.degrees + (outer.is_mirrored ? -own.degrees : own.degrees),
          posed(outer, {own.shift[0] + offset[0], own.shift[1] + offset[1]})};
}

/// Expands a hierarchy of cells into polygons. It first counts each cell's corners, once, so that a file of a
/// few bytes cannot keep it working for ever.
class Flattener {
 public:
  Flattener(const Library& library, LayerChoice choice) : library_(library), choice_(choice) {}

  FlatLayer flatten(const std::string& cell) {
    const Stock& stock = take_stock(cell, 0);
    if (stock.corners > max_corners) {
      throw LayoutError(
          fmt::format("with all its copies the layer has more than ten million corners, which is "
                      "too many; choose a smaller 'cell' than {}",
                      in_quotes(cell)));
    }
    draw(stock, {});
    if (!flat_.polygons.empty()) return std::move(flat_);
    std::vector<std::string> layers;
    for (const auto& [layer, datatype] : seen_) layers.push_back(fmt::format("[{}, {}]", layer, datatype));
    throw LayoutError(
        fmt::format("the cell {} has nothing on that layer{}{}{}", in_quotes(cell),
                    layers.empty() ? ", or on any other" : "; it has ", first_few(layers),
                    flat_.absent_cells.empty() ? "" : ". It " + describe_absent(flat_.absent_cells)));
  }

 private:
  /// What a cell has on the layer.
  struct Stock {
    std::vector<const Figure*> figures;
    std::vector<std::pair<const Placement*, const Stock*>> placed;
    double corners = 0;
    int levels = 0;
    bool is_complete = false;
  };

  const Stock& take_stock(const std::string& name, int level) {
    const auto [entry, is_new] = stocks_.try_emplace(name);
    Stock& stock = entry->second;
    if (!is_new && !stock.is_complete)
      throw LayoutError(fmt::format("the cell {} places itself, in a cycle of references", in_quotes(name)));
    if (level + stock.levels > max_nesting)
      throw LayoutError(fmt::format("its cells are nested more than {} deep", max_nesting));
    if (!is_new) return stock;
    const Cell& cell = library_.cells.at(name);
    for (const Figure& figure : cell.figures) add_figure(figure, stock);
    for (const Placement& placement : cell.placements) {
      if (!library_.cells.contains(placement.cell)) {
        flat_.absent_cells.insert(placement.cell);
        continue;
      }
      const Stock& inner = take_stock(placement.cell, level + 1);
      stock.levels = std::max(stock.levels, inner.levels + 1);
      stock.corners += placement.array.copies() * inner.corners;
      if (inner.corners > 0) stock.placed.emplace_back(&placement, &inner);
    }
    stock.is_complete = true;
    return stock;
  }

  void add_figure(const Figure& figure, Stock& stock) {
    if (figure.pen ? figure.pen->width == 0 : figure.points.size() < 3) return;
    seen_.emplace(figure.layer, figure.datatype);
    if (figure.layer != choice_.layer || figure.datatype != choice_.datatype.value_or(figure.datatype))
      return;
    stock.figures.push_back(&figure);
    stock.corners += figure.pen ? path_corner_count(figure.points, *figure.pen)
                                : static_cast<double>(figure.points.size());
  }

  void draw(const Stock& stock, const Pose& pose) {
    for (const Figure* figure : stock.figures) {
      for (Corners& piece : figure->pen ? path_pieces(figure->points, *figure->pen, pose.magnification)
                                        : std::vector<Corners>{figure->points}) {
        add_polygon(std::move(piece), pose);
      }
    }
    for (const auto& [placement, inner] : stock.placed) {
      const Repeat& array = placement->array;
      for (int copy = 0; copy < array.copies(); ++copy)
        draw(*inner, pose_within(pose, *placement, array.shift(copy)));
    }
  }

  void add_polygon(Corners corners, const Pose& pose) {
    for (Point& corner : corners) {
      corner = posed(pose, corner);
      if (!(std::abs(corner[0]) + std::abs(corner[1]) < farthest_corner))
        throw LayoutError("it is damaged: a cell is magnified beyond all bounds");
    }
    flat_.polygons.push_back(std::move(corners));
  }

  const Library& library_;
  LayerChoice choice_;
  std::map<std::string, Stock> stocks_;
  /// The pairs of layer and datatype that occur, for messages.
  std::set<std::pair<int, int>> seen_;
  FlatLayer flat_;
};

}  // namespace

std::string top_cell(const Library& library) {
  if (library.cells.empty()) throw LayoutError("it has no cells");
  std::set<std::string> placed;
  for (const auto& [name, cell] : library.cells) {
    for (const Placement& placement : cell.placements) {
      if (placement.cell != name) placed.insert(placement.cell);
    }
  }
  std::vector<std::string> tops;
  for (const auto& [name, cell] : library.cells) {
    if (!placed.contains(name)) tops.push_back(name);
  }
  if (tops.size() == 1) return tops.front();
  if (tops.empty())
    throw LayoutError("it has no top cell: some cell places itself, in a cycle of references");
  for (std::string& name : tops) name = in_quotes(name);
  throw LayoutError(fmt::format("it has several top cells; choose one as 'cell': {}", first_few(tops)));
}

FlatLayer flatten_layer(const Library& library, const std::string& cell, LayerChoice choice) {
  if (library.cells.contains(cell)) return Flattener(library, choice).flatten(cell);
  std::vector<std::string> names;
  std::vector<std::string> quoted;
  for (const auto& entry : library.cells) quoted.push_back(in_quotes(names.emplace_back(entry.first)));
  const std::optional<std::string> meant = closest(cell, names);
  throw LayoutError(
      fmt::format("it has no cell {}; {}", in_quotes(cell),
                  meant ? "did you mean " + in_quotes(*meant) + "?" : "it has " + first_few(quoted)));
}

std::string describe_absent(const std::set<std::string>& cells) {
  std::vector<std::string> quoted;
  for (const std::string& cell : cells) quoted.push_back(in_quotes(cell));
  return "places cells that are not in the file, so nothing is drawn for them: " + first_few(quoted);
}

}  // namespace stencilsim::gds
