#include "solver/fdtd/space/placement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/fdtd/grid/wording.hpp"

namespace stencilsim::fdtd {
namespace {

Point point_in_cells(const Value& position, const Mesh& mesh) {
  const Point point = mesh.point_within(position);
  return {mesh.x().in_cells(point[0]), mesh.y().in_cells(point[1])};
}

}  // namespace

schema::Keys section_keys(schema::Key::Presence presence) {
  return {{"from", schema::point(), presence, "", "One end of the line."},
          {"to", schema::point(), presence, "", "The other end of the line."}};
}

Section read_section(const Value& record, const Mesh& mesh) {
  const Point from = point_in_cells(record["from"], mesh);
  const Point to = point_in_cells(record["to"], mesh);
  const auto is_level = [&](int axis) { return std::abs(from[axis] - to[axis]) <= cell_tolerance; };
  if (is_level(0) == is_level(1))
    record["to"].fail("must differ from 'from' in x alone or in y alone: the line has to lie along the grid");
  const int normal = is_level(0) ? 0 : 1;
  return {normal,
          from[normal],
          {std::min(from[1 - normal], to[1 - normal]), std::max(from[1 - normal], to[1 - normal])}};
}

schema::Keys box_keys(schema::Key::Presence presence) {
  return {{"min", schema::point(), presence, "", "The lower left corner of the box."},
          {"max", schema::point(), presence, "", "The upper right corner of the box."}};
}

Box read_box(const Value& record, const Mesh& mesh) {
  const Point low = point_in_cells(record["min"], mesh);
  const Point high = point_in_cells(record["max"], mesh);
  if (low[0] >= high[0] || low[1] >= high[1]) record["max"].fail("must lie above and to the right of min");
  return {{{low[0], high[0]}, {low[1], high[1]}}};
}

std::vector<Section> outline_of(const Value& keys, const Mesh& mesh) {
  if (keys.find("from") != nullptr && keys.find("to") != nullptr) return {read_section(keys, mesh)};
  if (keys.find("min") == nullptr || keys.find("max") == nullptr) return {};
  const Box box = read_box(keys, mesh);
  std::vector<Section> sides;
  for (const int axis : {0, 1}) {
    // A box that spans the grid has no sides there.
    if (box[axis].low == 0 && box[axis].high == mesh.axes[axis].cells) continue;
    sides.insert(sides.end(), {{axis, box[axis].low, box[1 - axis]}, {axis, box[axis].high, box[1 - axis]}});
  }
  return sides;
}

void check_placement(const Value& keys, const std::vector<YeePoint>& points, double frequency,
                     const Space& space, Diagnostics& diagnostics) {
  const auto in_absorber = [&](const YeePoint& point) {
    return space.grid.is_in_absorber(space.grid.position(point.component->lattice, point.x, point.y));
  };
  const auto in_metal = [&](const YeePoint& point) { return space.is_in_metal(point, frequency); };
  if (points.empty()) return;
  if (std::ranges::all_of(points, in_absorber)) {
    keys.warn(diagnostics,
              "lies in the absorber (pml), where fields are damped and mean nothing; move it inward");
  } else if (std::ranges::all_of(points, in_metal)) {
    keys.warn(diagnostics, "lies in metal, which fields hardly enter");
  }
}

std::optional<std::string> near_field_doubt(Point position, double frequency, double result,
                                            const Space& space) {
  const double error = space.absorber.near_field_error(position, frequency) / std::abs(result);
  if (error <= 0.02) return std::nullopt;
  return fmt::format("may be off by {:.0f} % at the frequency {}, since the near field reaches the absorber; "
                     "make the grid larger, or give pml more cells",
                     std::min(100 * error, 100.0), frequency_in_words(frequency, space.vacuum));
}

}  // namespace stencilsim::fdtd
