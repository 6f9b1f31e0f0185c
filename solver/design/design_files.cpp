#include "solver/design/design_files.hpp"

#include <map>

#include "solver/geometry/gds/writer.hpp"
#include "solver/output/files.hpp"
#include "solver/pictures/maps.hpp"
#include "solver/run/sketches.hpp"

namespace stencilsim::design {
namespace {

pictures::Figure figure_of(const std::string& title, const PixelGrid& grid,
                           const std::vector<NamedPixels>& planes, const std::string& length_unit) {
  const Window window = pictures::thinned_for_map({.points = grid.mesh.extent()});
  const pictures::Sketch sketch =
      blank_sketch({.mesh = grid.mesh, .offset = 0.5, .length_unit = length_unit}, window);
  pictures::Figure figure{title, {}, static_cast<int>(planes.size())};
  for (const auto& [name, values] : planes) {
    const pictures::Plane plane{
        {name, "1"}, unpack(as_bytes(std::span(values)), Precision::float64, grid.width(), window)};
    figure.panels.push_back(field_panel(sketch, plane, pictures::FieldKind::plain));
  }
  return figure;
}

/// The solid pixels as rectangles. Equal runs in rows that follow each other are joined.
std::vector<gds::Rectangle> rectangles_of(const PixelGrid& grid, const Density& density) {
  const auto& [along_x, along_y] = grid.mesh.axes;
  std::vector<gds::Rectangle> all;
  std::map<std::pair<int, int>, std::size_t> in_last_row;
  for (int y = 0; y < grid.height(); ++y) {
    std::map<std::pair<int, int>, std::size_t> in_row;
    for (int first = 0, end = 0; first < grid.width(); first = end + 1) {
      for (end = first; end < grid.width() && density[grid.index(end, y)] > 0.5;) ++end;
      if (end == first) continue;
      const auto [below, is_new] = in_last_row.try_emplace({first, end}, all.size());
      if (is_new) all.push_back({{along_x.position(first), along_y.position(y)}, {}});
      all[below->second].high = {along_x.position(end), along_y.position(y + 1)};
      in_row.insert(*below);
    }
    in_last_row = std::move(in_row);
  }
  return all;
}

}  // namespace

void add_maps(const std::string& name, const PixelGrid& grid, const std::vector<NamedPixels>& planes,
              const OutputSpec& spec, const Team& team, Findings& findings) {
  const auto centres = [](const Axis& axis) { return Scale{axis.cells, axis.position(0.5), axis.spacing}; };
  FrameFormat format{{},
                     Precision::float64,
                     centres(grid.mesh.x()),
                     centres(grid.mesh.y()),
                     spec.length_unit,
                     spec.time_unit};
  Density own;
  for (const NamedPixels& plane : planes) {
    format.fields.push_back({plane.name, "1"});
    if (team.leads()) own.insert(own.end(), plane.values.begin(), plane.values.end());
  }
  findings.planes = {
      name + ".h5", format, {"time", spec.time_unit}, {0}, [values = std::move(own)](std::size_t /*plane*/) {
        return as_bytes(std::span(values));
      }};
  if (!pictures::can_draw()) return;
  findings.files.push_back({name + ".png", [figure = figure_of(name, grid, planes, spec.length_unit)](
                                               const Destination& path) { draw(figure, path); }});
}

WholeFile layout_file(const std::string& name, const PixelGrid& grid, const Density& density,
                      const OutputSpec& spec) {
  const LayoutUnit unit = spec.length_unit == "m" ? LayoutUnit::metre : LayoutUnit::user_unit;
  return {name + ".gds", [bytes = gds::layout_of(rectangles_of(grid, density), unit,
                                                 "STENCILSIM_FORMAT_" + std::to_string(format_version))](
                             const Destination& path) { write_whole_text(path, bytes); }};
}

}  // namespace stencilsim::design
