#include "solver/run/sketches.hpp"

#include <cstring>

#include "solver/pictures/maps.hpp"

namespace stencilsim {
namespace {

using pictures::Mark;

std::optional<Point> point_at(const Value& record, std::string_view key) {
  const auto found = std::ranges::find(record.items(), key, &Value::key);
  return found != record.items().end() && *found ? std::optional(found->pair()) : std::nullopt;
}

/// Every kind of source and monitor gives its place by the same keys.
void add_marks(const Value& record, Mark mark, const pictures::Corners& grid, std::vector<Mark>& marks) {
  const auto add = [&](Mark::Shape shape, Point from, Point to) {
    for (int axis = 0; axis < 2; ++axis) {
      for (Point* end : {&from, &to}) (*end)[axis] = std::clamp((*end)[axis], grid[0][axis], grid[1][axis]);
    }
    marks.push_back({mark.name, mark.is_source, shape, {from, to}});
  };
  const auto at = [&](const char* key) { return point_at(record, key); };
  if (at("position")) add(Mark::Shape::point, *at("position"), *at("position"));
  if (at("from") && at("to")) add(Mark::Shape::line, *at("from"), *at("to"));
  if (at("min") || at("max")) add(Mark::Shape::box, at("min").value_or(grid[0]), at("max").value_or(grid[1]));
  for (const Value& part : record.items()) {
    if (part.key() == "input" || part.key() == "output")
      add_marks(part, {mark.name + " " + part.key(), mark.is_source}, grid, marks);
  }
}

template <class Real>
std::vector<double> unpack_as(std::span<const std::byte> bytes, int width, const Window& window) {
  std::vector<double> values;
  values.reserve(window.points.cells());
  for (int j = 0; j < window.points.height; ++j) {
    for (int i = 0; i < window.points.width; ++i) {
      const std::int64_t index = std::int64_t{window.row(j)} * width + window.column(i);
      Real value;
      std::memcpy(&value, &bytes[index * sizeof(Real)], sizeof(Real));
      values.push_back(value);
    }
  }
  return values;
}

}  // namespace

Window middle_plane(const Mesh& mesh, int across, int stride) {
  std::array<int, 3> first{};
  std::array<int, 3> points{};
  for (int a = 0; a < 3; ++a) {
    first[a] = a == across ? mesh.axis(a).cells / 2 : 0;
    points[a] = a == across ? 1 : ceil_div(mesh.axis(a).cells, stride);
  }
  return {first[0],
          first[2] * mesh.plane_rows() + first[1],
          stride,
          {points[0], points[1] * points[2]},
          mesh.z ? points[1] : 1,
          mesh.plane_rows()};
}

Window map_window(const OutputSpec& spec) {
  return middle_plane(spec.mesh, 2, pictures::thinned_for_map({.points = spec.mesh.plane().extent()}).stride);
}

pictures::Sketch blank_sketch(const OutputSpec& spec, const Window& window) {
  const auto scale = [&](const Axis& axis, int first, int count) {
    return Scale{count, axis.position(first + spec.offset), window.stride * axis.spacing};
  };
  return {scale(spec.mesh.x(), window.x, window.points.width),
          scale(spec.mesh.y(), spec.mesh.index(1, window.x, window.y), window.points.height),
          spec.length_unit};
}

pictures::Sketch sketch_of(const Problem& problem, const Value& root) {
  return sketch_of(problem, root, map_window(problem.output_spec()));
}

pictures::Sketch sketch_of(const Problem& problem, const Value& root, const Window& window) {
  const OutputSpec& spec = problem.output_spec();
  const auto& [x, y] = spec.mesh.axes;
  pictures::Sketch sketch = blank_sketch(spec, window);
  sketch.bounds = {{{x.origin, y.origin}, {x.position(x.cells), y.position(y.cells)}}};
  problem.sketch_materials(window, sketch);
  for (const Value& list : root.items()) {
    if (list.key() == "design") add_marks(list, {list.key()}, *sketch.bounds, sketch.marks);
    const bool is_source = list.key() == "sources";
    if (!is_source && list.key() != "monitors") continue;
    for (const Value& item : list.items())
      add_marks(item, {is_source ? "" : item["name"].text(), is_source}, *sketch.bounds, sketch.marks);
  }
  return sketch;
}

std::vector<double> unpack(std::span<const std::byte> bytes, Precision precision, int width,
                           const Window& window) {
  return precision == Precision::float32 ? unpack_as<float>(bytes, width, window)
                                         : unpack_as<double>(bytes, width, window);
}

std::vector<double> joined_rows(Team& team, std::vector<double> own) {
  if (team.size() == 1) return own;
  return team.joined<double>(own);
}

}  // namespace stencilsim
