// Point and line sources.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <tuple>

#include "solver/case/text/words.hpp"
#include "solver/fdtd/sources/source.hpp"

namespace stencilsim::fdtd {
namespace {

/// Shares line currents out among a component's points.
class Currents {
 public:
  Currents(const YeeGrid& grid, const Component& component) : grid_(grid), component_(component) {}

  void add(Point position, double current) {
    for (const auto [x, y, weight, periods] : grid_.around(component_, position))
      at_[{y, x, periods}] += weight * current;
  }

  [[nodiscard]] std::vector<Feed> densities() const {
    std::vector<Feed> feeds;
    for (const auto& [place, current] : at_) {
      const auto [y, x, periods] = place;
      const double area = grid_.live_share(component_, x, y) * grid_.mesh.cell_area();
      if (area > 0) feeds.push_back({{&component_, x, y, periods}, 0, current / area});
    }
    return feeds;
  }

 private:
  const YeeGrid& grid_;
  const Component& component_;
  std::map<std::tuple<int, int, Periods>, double> at_;
};

schema::Key component_key() {
  return schema::optional("component", schema::choice(component_names()),
                          "The field that the source drives; by default, ez in TM and hz in TE.");
}

const Component& read_component(Value& keys, const Space& space) {
  if (!keys["component"]) keys.assume("component", std::string(space.main().name));
  const auto& components = space.polarization->components;
  const auto* found = std::ranges::find(components, keys["component"].text(), &Component::name);
  if (found == components.end()) {
    keys["component"].fail(fmt::format("{} does not belong to this polarization, which has {}, {} and {}",
                                       in_quotes(keys["component"].text()), components[0].name,
                                       components[1].name, components[2].name));
  }
  return *found;
}

/// A hard source acts at the time of its field, and a current half a step earlier, in the middle of the
/// update.
void follow_waveform(const Component& component, const Clock& clock, Source& source) {
  source.step_offset = component.step_offset() - (source.is_hard ? 0 : 0.5);
  source.signals = [value = source.waveform.value, offset = source.step_offset, dt = clock.step](
                       std::int64_t step, std::span<double> /*memory*/, std::span<double> values) {
    values[0] = value((static_cast<double>(step) + offset) * dt);
  };
}

void place_point(Value& keys, const Space& space, Source& source, Diagnostics& /*diagnostics*/) {
  const Point position = space.mesh().point_within(keys["position"]);
  const Component& component = read_component(keys, space);
  source.is_hard = keys["hard"].flag();
  follow_waveform(component, space.clock, source);
  if (source.is_hard) {
    const WeightedPoint nearest = space.grid.nearest(component, position);
    if (space.grid.live_share(component, nearest.x, nearest.y) == 0) {
      keys["position"].fail("puts a hard source on a conducting wall, where the field is 0");
    }
    source.feeds = {{{&component, nearest.x, nearest.y, nearest.periods}, 0, 1}};
    return;
  }
  Currents currents(space.grid, component);
  currents.add(position, 1);
  source.feeds = currents.densities();
  source.emitter = {&component, position, keys["amplitude"].number()};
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

void place_line(Value& keys, const Space& space, Source& source, Diagnostics& /*diagnostics*/) {
  const YeeGrid& grid = space.grid;
  const Component& component = read_component(keys, space);
  follow_waveform(component, space.clock, source);
  const Point from = grid.mesh.point_within(keys["from"]);
  const Point to = grid.mesh.point_within(keys["to"]);
  const double length = std::hypot(to[0] - from[0], to[1] - from[1]);
  if (length == 0) keys["to"].fail("is the same point as from; use a point source");
  const std::vector<double> fractions = crossings(grid.mesh, from, to);
  Currents currents(grid, component);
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
  source.feeds = currents.densities();
}

}  // namespace

SourceKind point_kind() {
  using namespace schema;
  return {
      variant("point",
              {required("position", point(), "The point at which the source lies."), component_key(),
               with_default("hard", boolean(), "false",
                            "Whether the source sets the field at the nearest node, in place of a current.")},
              "A point source, which in three dimensions is a line current along z."),
      place_point};
}

SourceKind line_kind() {
  using namespace schema;
  return {variant("line",
                  section_keys() +
                      Keys{component_key(),
                           with_default("profile", formula_of_position(), "1",
                                        "A formula of x and y that scales the current along the line.")},
                  "A line source, which in three dimensions is a sheet of current."),
          place_line};
}

}  // namespace stencilsim::fdtd
