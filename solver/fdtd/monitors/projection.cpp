// The main field at points beyond a box or a line, which need not lie on the grid.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "kernels/core/parallel.hpp"
#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/map_output.hpp"
#include "solver/fdtd/monitors/radiation.hpp"
#include "solver/fdtd/sources/one_way.hpp"

namespace stencilsim::fdtd {
namespace {

/// Nearer to a surface than this many cells, its single elements would show.
constexpr double least_cells_beyond = 2;

/// The box or the line that a projection starts from. A line has a heading.
struct Aperture {
  Box box;
  std::optional<Heading> heading = {};

  [[nodiscard]] Surface surface(const Space& space) const {
    if (!heading) return {box, space};
    return {Section{heading->axis, box[heading->axis].low, box[1 - heading->axis]}, space};
  }

  [[nodiscard]] bool lies_before(Point point, const Mesh& mesh) const {
    const auto is_beyond = [&](int axis, int sign) {
      const double side = sign > 0 ? box[axis].high : box[axis].low;
      return sign * (mesh.axes[axis].in_cells(point[axis]) - side) >= least_cells_beyond - cell_tolerance;
    };
    if (heading) return is_beyond(heading->axis, heading->sign);
    return is_beyond(0, -1) || is_beyond(0, 1) || is_beyond(1, -1) || is_beyond(1, 1);
  }
};

Aperture read_aperture(const Value& monitor, const Mesh& mesh) {
  const auto given = [&](std::initializer_list<const char*> keys) {
    return std::ranges::count_if(keys, [&](const char* key) { return bool(monitor[key]); });
  };
  if (given({"min", "max"}) == 2 && given({"from", "to", "direction"}) == 0) {
    const Box box = read_box(monitor, mesh);
    for (const int axis : {0, 1}) {
      if (box[axis].low == 0 && box[axis].high == mesh.axes[axis].cells)
        monitor.fail("has a box that spans the grid, and so encloses nothing; use a line, with from, to and "
                     "direction");
    }
    return {box};
  }
  if (given({"min", "max"}) > 0 || given({"from", "to", "direction"}) < 3)
    monitor.fail("needs either min and max, or from, to and direction");
  const Section section = read_section(monitor, mesh);
  Aperture line{{section.span, section.span}, read_heading(monitor, section)};
  line.box[section.normal] = {section.position, section.position};
  return line;
}

/// Gives the surface the images that the grid's sides along one axis make of it. Returns false if they are
/// endless, and no period of a line.
bool add_images(int axis, const Aperture& aperture, const Space& space, Radiator& radiator) {
  const YeeLine& line = space.grid.lines[axis];
  std::vector<MirrorWall> walls;
  for (const int side : {0, 1}) {
    if (line.walls[side] == Wall::pec || line.walls[side] == Wall::pmc)
      walls.push_back({axis, line.axis.position(side * line.axis.cells),
                       line.parity(side) * (space.polarization->is_tm() ? -1 : 1)});
  }
  const bool is_endless = line.axis.periodic || walls.size() == 2;
  if (is_endless &&
      !(aperture.heading && aperture.box[axis].low == 0 && aperture.box[axis].high == line.axis.cells))
    return false;
  if (!walls.empty()) radiator.mirrors.push_back(walls.front());
  if (line.axis.periodic) {
    radiator.period = {line.axis.length(), 2 * std::numbers::pi * space.grid.bloch.wave_vector[axis]};
  } else if (is_endless) {
    const double length = 2 * line.axis.length();
    radiator.period = {length, walls[0].parity == walls[1].parity ? 0 : std::numbers::pi / length};
  }
  return true;
}

Radiator read_radiator(const Value& monitor, const Aperture& aperture, const Study& study,
                       Diagnostics& diagnostics) {
  const Space& space = study.space();
  const Surface surface = aperture.surface(space);
  surface.require_one_side_of_plane_waves(monitor, study);
  const std::vector<YeePoint> points = surface.points(space);
  const Medium medium = space.medium(points.front());
  if (!std::ranges::all_of(points,
                           [&](const YeePoint& point) { return space.medium(point).resembles(medium); }))
    monitor.fail(
        fmt::format("needs one uniform material all along its {}: the waves go on through it for ever",
                    aperture.heading ? "line" : "box"));
  if (space.materials.is_metal(medium)) monitor.fail("lies in metal, in which no wave travels");
  surface.check(monitor, study, diagnostics);
  Radiator radiator{surface, aperture.heading ? aperture.heading->sign : 1, points.front()};
  bool has_all_images = true;
  for (const int axis : {0, 1}) {
    // What lies behind a line is in its fields.
    if (!aperture.heading || aperture.heading->axis != axis)
      has_all_images &= add_images(axis, aperture, space, radiator);
  }
  if (!has_all_images) {
    monitor.warn(diagnostics, "leaves out its images in the other periods, or between two walls; a line from "
                              "side to side has them");
  }
  return radiator;
}

/// The points of `onto`, as a format without fields.
FrameFormat read_onto(const Value& onto, const OutputSpec& spec) {
  std::array<Scale, 2> scales;
  for (const int axis : {0, 1}) {
    const auto count = static_cast<int>(onto["cells"].part(axis).integer());
    const double first = onto["min"].pair()[axis];
    const double length = onto["max"].pair()[axis] - first;
    const double spacing = spec.mesh.axes[axis].spacing;
    const bool is_flat = std::abs(length) <= cell_tolerance * spacing;
    if (length < 0 && !is_flat) onto["max"].fail("must not lie below or to the left of min");
    if (is_flat != (count == 1)) {
      onto["cells"].fail(
          fmt::format("must be {} along {}",
                      is_flat ? "1, since min and max are equal" : "at least 2, to include both min and max",
                      axis == 0 ? 'x' : 'y'));
    }
    scales[axis] = {count, first, is_flat ? spacing : length / (count - 1)};
  }
  return {{}, spec.precision, scales[0], scales[1], spec.length_unit, spec.time_unit};
}

Point point_of(const FrameFormat& onto, int i, int j) {
  return {onto.x.first + i * onto.x.step, onto.y.first + j * onto.y.step};
}

void require_points_beyond(const Value& keys, const FrameFormat& onto, const Aperture& aperture,
                           const Radiator& radiator, const Mesh& mesh) {
  for (int j = 0; j < onto.y.count; ++j) {
    for (int i = 0; i < onto.x.count; ++i) {
      Point point = point_of(onto, i, j);
      // Behind a wall lies the image of the surface.
      for (const auto [axis, position, parity] : radiator.mirrors)
        point[axis] =
            position + std::copysign(point[axis] - position, mesh.axes[axis].position(0.5) - position);
      if (aperture.lies_before(point, mesh)) continue;
      keys.fail(fmt::format("has a point at x = {:.6g}, y = {:.6g}, but all must lie at least {} cells {}. A "
                            "field-map covers the rest",
                            point_of(onto, i, j)[0], point_of(onto, i, j)[1], least_cells_beyond,
                            aperture.heading ? "beyond the line, in its direction" : "outside the box"));
    }
  }
}

struct Projection {
  Value keys;
  Aperture aperture;
  Radiator radiator;
  FrameFormat onto;
  Spectrum spectrum;
  MapOutput output;
  int request;

  Findings operator()(WaveModel& model) const {
    Findings findings = spectrum.begin_findings(model, {request});
    const std::vector<Surface::Phasors> phasors = radiator.surface.phasors(spectrum, request, model);
    if (std::ranges::any_of(
            phasors, [&](const Surface::Phasors& one) { return has_bright_end(one, model.setup().space); })) {
      findings.warnings.push_back(keys.warning("has a line that ends where the field is still strong, so it "
                                               "acts as a slit; make the line longer, or use a box"));
    }
    const Team& team = model.fields().grid().team();
    const auto rows_before = [&](int rank) {
      return static_cast<int>(std::int64_t{rank} * onto.y.count / team.size());
    };
    const Rows own{rows_before(team.rank()), rows_before(team.rank() + 1) - rows_before(team.rank())};
    const auto planes = std::make_shared<std::vector<std::vector<std::byte>>>();
    for (std::size_t f = 0; f < spectrum.size(); ++f) planes->push_back(project(phasors[f], f, own, model));
    const auto sketch = [&](const Window& shown) {
      return pictures::Sketch{{shown.points.width, onto.x.first, shown.stride * onto.x.step},
                              {shown.points.height, onto.y.first, shown.stride * onto.y.step},
                              onto.length_unit};
    };
    return output.with_files(std::move(findings), model,
                             {{.points = {onto.x.count, onto.y.count}},
                              own,
                              [planes](std::size_t f) { return std::span<const std::byte>(planes->at(f)); },
                              sketch});
  }

  /// The real parts in these rows, and then the imaginary ones.
  [[nodiscard]] std::vector<std::byte> project(const Surface::Phasors& phasors, std::size_t f, Rows rows,
                                               const WaveModel& model) const {
    constexpr int points_per_portion = 64;
    const Point last = point_of(onto, onto.x.count - 1, onto.y.count - 1);
    const RadiatedField field = radiated_field(
        radiator, phasors, spectrum.frequencies().values[f], model.setup().space,
        {{{onto.x.first, last[0]}, {onto.y.first, last[1]}}}, 1.0 * onto.x.count * onto.y.count);
    const int points = rows.count * onto.x.count;
    const std::size_t width = bytes_of(onto.precision);
    std::vector<std::byte> bytes(2 * width * points);
    const auto store = [&](std::size_t index, double value) {
      const auto rounded = static_cast<float>(value);
      std::memcpy(&bytes[index * width],
                  width == sizeof rounded ? static_cast<const void*>(&rounded) : &value, width);
    };
    parallel_for(model.threads(), ceil_div(points, points_per_portion), [&](int portion) {
      for (int i = portion * points_per_portion; i < std::min(points, (portion + 1) * points_per_portion);
           ++i) {
        const std::complex<double> value =
            field(point_of(onto, i % onto.x.count, rows.first + i / onto.x.count));
        store(i, value.real());
        store(points + i, value.imag());
      }
    });
    return bytes;
  }

  /// Whether the field is strong at an end of the line that no image continues.
  [[nodiscard]] bool has_bright_end(const Surface::Phasors& phasors, const Space& space) const {
    constexpr double bright = 0.2;
    if (!aperture.heading || radiator.period) return false;
    const int axis = 1 - aperture.heading->axis;
    const YeeLine& line = space.grid.lines[axis];
    double peak = 0;
    for (const std::complex<double> value : phasors.main) peak = std::max(peak, std::abs(value));
    const auto is_cut = [&](int side, bool meets_side, std::complex<double> value) {
      return !(meets_side && line.walls[side] != Wall::pml) && std::abs(value) > bright * peak;
    };
    return is_cut(0, aperture.box[axis].low == 0, phasors.main.front()) ||
           is_cut(1, aperture.box[axis].high == line.axis.cells, phasors.main.back());
  }
};

MonitorPlan<WaveModel> read_projection(Value& monitor, Study& study, Diagnostics& diagnostics) {
  const Aperture aperture = read_aperture(monitor, study.space().mesh());
  const Radiator radiator = read_radiator(monitor, aperture, study, diagnostics);
  const FrameFormat onto = read_onto(monitor["onto"], study.spec);
  const Spectrum spectrum(monitor, study, diagnostics);
  const MapOutput output(monitor, onto, {study.spec.fields.front()}, spectrum.frequencies(), study);
  require_points_beyond(monitor["onto"], onto, aperture, radiator, study.space().mesh());
  return output.plan(Projection{monitor, aperture, radiator, onto, spectrum, output,
                                radiator.surface.record(spectrum, study.main)});
}

}  // namespace

WaveMonitorKind projection_kind() {
  using namespace schema;
  constexpr double most_points = 2e4;
  const Keys onto{required("min", point(), "The lower left point."),
                  required("max", point(), "The upper right point."),
                  required("cells", one_or_pair(integer(1, most_points)),
                           "The number of points along x and y, both ends included.")};
  const Keys own{
      direction_key(Key::Presence::optional),
      required("onto", record(onto), "The points at which the field is wanted. They may lie off the grid.")};
  return {variant("projection",
                  box_keys(Key::Presence::optional) + section_keys(Key::Presence::optional) + own +
                      frequencies_keys(),
                  "Carries the main field's phasors from a box or a line to points beyond it."),
          read_projection};
}

}  // namespace stencilsim::fdtd
