#include "solver/fdtd/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <tuple>

namespace stencilsim::fdtd {
namespace {

/// Shares line currents out among a component's points.
class Currents {
 public:
  Currents(const YeeGrid& grid, const Component& component) : grid_(grid), component_(component) {}

  void add(Point position, double current) {
    for (const auto [x, y, weight] : grid_.around(component_, position)) at_[{y, x}] += weight * current;
  }

  [[nodiscard]] std::vector<WeightedPoint> densities() const {
    std::vector<WeightedPoint> points;
    for (const auto& [place, current] : at_) {
      const auto [y, x] = place;
      const double area = grid_.live_share(component_, x, y) * grid_.mesh.cell_area();
      if (area > 0) points.push_back({x, y, current / area});
    }
    return points;
  }

 private:
  const YeeGrid& grid_;
  const Component& component_;
  std::map<std::pair<int, int>, double> at_;
};

void place_point(const Value& keys, const YeeGrid& grid, Source& source) {
  const Point position = grid.mesh.point_within(keys["position"]);
  source.is_hard = keys["hard"].flag();
  if (source.is_hard) {
    const auto closeness = [](const WeightedPoint& point) { return std::abs(point.weight); };
    const WeightedPoint nearest = std::ranges::max(grid.around(*source.component, position), {}, closeness);
    if (grid.live_share(*source.component, nearest.x, nearest.y) == 0) {
      keys["position"].fail("puts a hard source on a conducting wall, where the field is 0");
    }
    source.points = {{nearest.x, nearest.y, 1}};
    return;
  }
  Currents currents(grid, *source.component);
  currents.add(position, 1);
  source.points = currents.densities();
}

/// The fractions of a line at which it crosses a row or a column of any component's points.
std::vector<double> crossings(const Mesh& mesh, Point from, Point to) {
  std::vector<double> fractions{0, 1};
  for (int a = 0; a < 2; ++a) {
    const double start = 2 * mesh.axes[a].in_cells(from[a]);
    const double end = 2 * mesh.axes[a].in_cells(to[a]);
    for (auto half = static_cast<int>(std::min(start, end)) + 1; half < std::max(start, end); ++half) {
      fractions.push_back((half - start) / (end - start));
    }
  }
  std::ranges::sort(fractions);
  return fractions;
}

void place_line(const Value& keys, const YeeGrid& grid, Source& source) {
  const Point from = grid.mesh.point_within(keys["from"]);
  const Point to = grid.mesh.point_within(keys["to"]);
  const double length = std::hypot(to[0] - from[0], to[1] - from[1]);
  if (length == 0) keys["to"].fail("is the same point as from; use a point source");
  const std::vector<double> fractions = crossings(grid.mesh, from, to);
  Currents currents(grid, *source.component);
  // Two Gauss points on each piece are exact for the bilinear weights times a linear profile.
  for (std::size_t i = 1; i < fractions.size(); ++i) {
    for (const double gauss : {-std::numbers::inv_sqrt3, std::numbers::inv_sqrt3}) {
      const double along = std::lerp(fractions[i - 1], fractions[i], (1 + gauss) / 2);
      const Point at{std::lerp(from[0], to[0], along), std::lerp(from[1], to[1], along)};
      const double profile = keys["profile"].formula()(at[0], at[1]);
      if (!std::isfinite(profile))
        keys["profile"].fail(fmt::format("is not finite at x = {:.6g}, y = {:.6g}", at[0], at[1]));
      currents.add(at, profile * length * (fractions[i] - fractions[i - 1]) / 2);
    }
  }
  source.points = currents.densities();
}

struct SourceKind {
  schema::Key keys;
  /// Sets the points for an amplitude of 1.
  void (*place)(const Value& keys, const YeeGrid& grid, Source& source) = nullptr;
};

const std::vector<SourceKind>& source_kinds() {
  using namespace schema;
  static const Keys common{optional("component", choice({"ez", "hx", "hy"}, {"hz", "ex", "ey"}),
                                    "what it drives; default: the main field"),
                           with_default("amplitude", number(), "1", "multiplies the waveform"),
                           waveform_key()};
  static const std::vector<SourceKind> kinds{
      {variant("point",
               Keys{required("position", point(), "where it is"),
                    with_default("hard", boolean(), "false",
                                 "hold the field at the nearest node, in place of a current")} +
                   common,
               "a line current along z"),
       place_point},
      {variant("line",
               Keys{required("from", point(), "one end"), required("to", point(), "the other end"),
                    with_default("profile", formula_of_position(), "1", "varies the current along it")} +
                   common,
               "a sheet current"),
       place_line},
      {planned("plane-wave")},
      {planned("mode")},
      {planned("beam")}};
  return kinds;
}

Source read_source(Value& keys, const YeeGrid& grid, double light_speed) {
  if (!keys["component"]) keys.assume("component", std::string(tm_components().front().name));
  Source source{&*std::ranges::find(tm_components(), keys["component"].text(), &Component::name)};
  schema::row_for(source_kinds(), keys["type"].text()).place(keys, grid, source);
  source.waveform = read_waveform(keys["waveform"], light_speed);
  for (WeightedPoint& point : source.points) point.weight *= keys["amplitude"].number();
  return source;
}

}  // namespace

schema::Key sources_key() {
  return schema::optional("sources",
                          schema::list(schema::tagged("type", schema::variants_of(source_kinds()))),
                          "what drives the fields");
}

std::vector<Source> read_sources(Value& list, const YeeGrid& grid, double light_speed,
                                 Diagnostics& diagnostics) {
  std::vector<Source> sources;
  std::set<std::tuple<int, int, int>> held;
  if (list.items().empty()) list.warn(diagnostics, "is empty, so the fields stay 0");
  for (Value& keys : list.items()) {
    diagnostics.attempt([&] {
      const Source& source = sources.emplace_back(read_source(keys, grid, light_speed));
      if (source.points.empty()) keys.warn(diagnostics, "lies on a conducting wall, and drives nothing");
      if (source.is_hard &&
          !held.emplace(source.component->field, source.points[0].x, source.points[0].y).second) {
        keys["position"].fail("falls on the node of an earlier hard source");
      }
    });
  }
  return sources;
}

}  // namespace stencilsim::fdtd
