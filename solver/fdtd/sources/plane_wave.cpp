// A plane wave in a total-field/scattered-field (TF/SF) box. In one plain material, the incident wave comes
// from an auxiliary 1D grid whose spacing gives it the 2D grid's dispersion in that direction, so little
// leaks out.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "solver/case/text/words.hpp"
#include "solver/fdtd/sources/layered_light.hpp"
#include "solver/fdtd/sources/one_way.hpp"
#include "solver/fdtd/sources/wave_line.hpp"

namespace stencilsim::fdtd {
namespace {

/// Lagrange interpolation through this many nodes.
constexpr int stencil = 6;

std::vector<Weighted> interpolating(double at) {
  if (std::abs(at - std::round(at)) < 1e-9) return {{static_cast<int>(std::round(at)), 1}};
  const int first = static_cast<int>(std::floor(at)) - stencil / 2 + 1;
  std::vector<Weighted> weights;
  for (int i = first; i < first + stencil; ++i) {
    double weight = 1;
    for (int j = first; j < first + stencil; ++j) weight *= j == i ? 1 : (at - j) / (i - j);
    weights.push_back({i, weight});
  }
  return weights;
}

/// The wave at `high` less that at `low`, as weights on the differences between neighbouring nodes.
std::vector<Weighted> differencing(double low, double high) {
  std::map<int, double> on_nodes;
  for (const auto [node, weight] : interpolating(high)) on_nodes[node] += weight;
  for (const auto [node, weight] : interpolating(low)) on_nodes[node] -= weight;
  std::vector<Weighted> weights;
  double sum = 0;
  for (int node = on_nodes.begin()->first; node < on_nodes.rbegin()->first; ++node)
    weights.push_back({node, sum -= on_nodes[node]});
  return weights;
}

class PlaneWave {
 public:
  PlaneWave(const Value& keys, const TotalFieldBox& box, const Space& space)
      : keys_(keys),
        space_(space),
        box_(box),
        heading_(box.heading()),
        spacing_(std::hypot(space.mesh().x().spacing * heading_[0] * heading_[0],
                            space.mesh().y().spacing * heading_[1] * heading_[1])) {}

  void place(const Optics& optics, Source& source) const {
    // The incident E has the amplitude 1.
    const double amplitude = space_.polarization->is_tm() ? 1 : optics.ratio;
    const int nodes = static_cast<int>(std::ceil(on_line(box_.corner_of(box_.points(), -1)))) + margin();
    const double dt = space_.clock.step;
    for (const TotalFieldBox::Crossing& crossing : box_.crossings()) {
      const auto [axis, inward, across, along] = crossing;
      const auto at = [&](int index) {
        return on_line(axis == 0 ? Point{1.0 * index, 1.0 * along} : Point{1.0 * along, 1.0 * index});
      };
      std::vector<Weighted> main = interpolating(at(across));
      std::vector<Weighted> partner =
          differencing(at(std::min(across, across - inward)), at(std::max(across, across - inward)));
      // The partner follows from its own curl equation, summed over time.
      const double per_difference = -space_.polarization->signs[axis] * dt * optics.speed / optics.ratio /
                                    space_.mesh().axes[axis].spacing;
      for (Weighted& term : main) term.weight *= amplitude;
      for (Weighted& term : partner) term = {nodes + term.index, term.weight * amplitude * per_difference};
      admit_wave(space_, axis, inward, box_.main_point(crossing), main, box_.partner_point(crossing), partner,
                 source);
    }
    source.signal_count = 2 * nodes;
    add_signals(source, nodes, optics.speed);
    source.lag = nodes * spacing_ / optics.speed;
    source.illumination = {box_.points(), [=, spacing = spacing_](double frequency) {
                             // On the grid, E and H of a wave are half a cell apart.
                             const double half_phase =
                                 std::sin(std::numbers::pi * frequency * dt) * spacing / (optics.speed * dt);
                             return amplitude * amplitude / optics.ratio / 2 *
                                    std::sqrt(std::max(0.0, 1 - half_phase * half_phase));
                           }};
  }

 private:
  /// The nodes that the 1D grid has before the box, and again after it.
  [[nodiscard]] int margin() const {
    const double cell = std::max(space_.mesh().x().spacing * std::abs(heading_[0]),
                                 space_.mesh().y().spacing * std::abs(heading_[1]));
    return heading_[0] * heading_[1] == 0 ? 2
                                          : static_cast<int>(std::ceil(cell / spacing_)) + stencil / 2 + 1;
  }

  /// Where the main point with these indices lies on the 1D grid, in nodes.
  [[nodiscard]] double on_line(Point index) const {
    const Point first = box_.corner_of(box_.points(), 1);
    double distance = 0;
    for (int a = 0; a < 2; ++a)
      distance += (index[a] - first[a]) * space_.mesh().axes[a].spacing * heading_[a];
    return margin() - 1 + distance / spacing_;
  }

  /// The signals are the 1D grid's values, then its summed differences, each at the time at which the 2D
  /// update reads them.
  void add_signals(Source& source, int nodes, double speed) const {
    const double dt = space_.clock.step;
    const bool is_tm = space_.polarization->is_tm();
    // Node 0 lies before the user's corner, so it runs ahead of the waveform.
    const double lead = on_line(box_.origin()) * spacing_ / speed;
    // The 1D grid is stepped through the lead here, before the run.
    if (!(lead / dt <= 1e6)) keys_.fail("hardly moves in a time step; check the step and the materials");
    const auto drive = [=, value = source.waveform.value](std::int64_t step) {
      return value((static_cast<double>(step) - (is_tm ? 0 : 0.5)) * dt + lead);
    };
    const WaveLine line(nodes, speed * dt / spacing_);
    source.memory.resize(line.state_size());
    for (auto step = -static_cast<std::int64_t>(std::ceil(lead / dt)) - 1; step < 0; ++step)
      line.advance(source.memory, drive(step));
    source.signals = [=](std::int64_t step, std::span<double> state, std::span<double> values) {
      if (is_tm) std::ranges::copy(line.summed_differences(state), values.begin() + nodes);
      line.advance(state, drive(step));
      std::ranges::copy(line.values(state), values.begin());
      if (!is_tm) std::ranges::copy(line.summed_differences(state), values.begin() + nodes);
    };
  }

  const Value& keys_;
  const Space& space_;
  const TotalFieldBox& box_;
  Point heading_;
  /// The spacing of the 1D grid.
  double spacing_;
};

/// A substrate beyond the box meets only scattered light, so its reflection of the wave is missing.
void warn_of_unlit_layers(const Value& keys, const TotalFieldBox& box, const Space& space,
                          Diagnostics& diagnostics) {
  if (!box.has_faces(0) || !box.has_faces(1)) return;
  const auto medium = [&](int x, int y) { return space.medium({&space.main(), x, y}); };
  const int last_column = space.mesh().x().cells - 1;
  for (const int outward : {-1, 1}) {
    const auto edge =
        static_cast<int>(outward < 0 ? box.points()[1].low : box.points()[1].high) + 2 * outward;
    for (int y = edge; y > 0 && y < space.mesh().y().cells; y += outward) {
      const auto is_layer = [&](int x) {
        return medium(x, y).label == medium(1, y).label && medium(x, y).label != medium(x, edge).label;
      };
      if (!std::ranges::all_of(std::array{1, last_column / 2, last_column}, is_layer)) continue;
      return keys.warn(diagnostics,
                       fmt::format("does not reach the layer of {} {} its box, so the wave lacks that "
                                   "layer's reflection. Let the box reach into it",
                                   in_quotes(medium(1, y).material->name), outward < 0 ? "below" : "above"));
    }
  }
}

void place_in_box(const Value& keys, const Space& space, Source& source, Diagnostics& diagnostics) {
  const TotalFieldBox box(keys, space);
  warn_of_unlit_layers(keys, box, space, diagnostics);
  for (int axis = 0; axis < 2; ++axis) {
    if (box.heading()[1 - axis] == 0) source.heading = {axis, box.heading()[axis] > 0 ? 1 : -1};
  }
  if (const std::optional<Medium> medium = box.clear_medium()) {
    PlaneWave(keys, box, space).place(Optics(*medium, space), source);
  } else {
    place_layered_light(keys, box, space, source);
  }
}

void place_plane_wave(Value& keys, const Space& space, Source& source, Diagnostics& diagnostics) {
  const auto count = [&](std::initializer_list<const char*> names) {
    return std::ranges::count_if(names, [&](const char* name) { return bool(keys[name]); });
  };
  const std::pair given{count({"min", "max"}), count({"from", "to", "direction"})};
  if (given.first == 0 && keys["from"] && keys["to"])
    return place_line_wave(keys, space, source, diagnostics);
  if (given.first != 2 || given.second != 0)
    keys.fail("needs either min and max, or from and to with a direction or an angle");
  if (!keys["angle"]) keys.assume("angle", "0");
  place_in_box(keys, space, source, diagnostics);
}

}  // namespace

SourceKind plane_wave_kind() {
  using namespace schema;
  const Keys box = box_keys(Key::Presence::optional) +
                   Keys{optional("angle", number(),
                                 "The direction of travel, in degrees from +x. From a line, it stands for "
                                 "direction and sets bloch. In a box, the default is 0.")};
  const Keys line = section_keys(Key::Presence::optional) + Keys{direction_key(Key::Presence::optional)};
  return {variant("plane-wave", box + line,
                  "A plane wave in a TF/SF box, or launched one way from a line across a periodic cell."),
          place_plane_wave};
}

}  // namespace stencilsim::fdtd
