#include "solver/fdtd/sources/layered_light.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/case/text/words.hpp"
#include "solver/fdtd/grid/grid_waves.hpp"
#include "solver/fdtd/sources/filtered_signals.hpp"
#include "solver/fdtd/sources/one_way.hpp"

namespace stencilsim::fdtd {
namespace {

void require_entrance(const Value& keys, const LayeredLight& light, double frequency, const Space& space) {
  const StackRow& entrance = light.stack.entrance(light.heading);
  const std::string name = in_quotes(entrance.material);
  if (light.heading[1] == 0 && !light.stack.is_uniform()) {
    keys["angle"].fail("runs along the layers that the sides of the box cross; the wave must come from above "
                       "them (such as 270) or from below (such as 90)");
  }
  if (entrance.is_perfect_conductor() || entrance.has_losses()) {
    keys.fail(
        fmt::format("comes from {}, which {}. The wave must come from a half-space without losses: change "
                    "its angle, or let that edge of its box reach beyond the material",
                    name, entrance.has_losses() ? "absorbs" : "is a perfect conductor"));
  }
  if (!entrance.is_isotropic(space)) {
    keys.fail(fmt::format("comes from {}, which is not uniform and isotropic at that edge of its box", name));
  }
  if (!light.wave(frequency, space)) {
    keys.fail(fmt::format("comes from {}, in which no wave of its frequency travels on this grid", name));
  }
}

/// A signal is the product of a factor for its component and row, and one for its column.
class EdgeFactors {
 public:
  explicit EdgeFactors(const Box& points)
      : first_column_(static_cast<int>(points[0].low) - 1),
        columns_(static_cast<int>(points[0].high) + 2 - first_column_),
        first_row_(static_cast<int>(points[1].low) - 1),
        rows_(static_cast<int>(points[1].high) + 2 - first_row_) {}

  [[nodiscard]] int count() const { return columns_ + 3 * rows_; }

  [[nodiscard]] std::array<int, 2> of(const YeePoint& point, const Mesh& mesh) const {
    return {point.x + point.periods[0] * mesh.x().cells - first_column_,
            index(*point.component, point.y + point.periods[1] * mesh.y().cells)};
  }

  /// The signals are in the units of E, and at the times at which a step reads them.
  void fill(const StackWave& wave, double frequency, const Space& space,
            std::span<std::complex<double>> factors) const {
    // Waves with under four cells to their length are faded out: near the grid's cut-off they hardly move.
    const double coarseness = wave.wavenumber * std::max(space.mesh().x().spacing, space.mesh().y().spacing);
    const double passed = smooth_rise((2 - coarseness) / (2 - std::numbers::pi / 2));
    const std::array offsets = incident_step_offsets(*space.polarization);
    wave.column_factors(first_column_, factors.first(columns_));
    for (const Component& component : space.polarization->components) {
      const double time = offsets[&component == &space.main() ? 0 : 1] * space.clock.step;
      const std::complex<double> scale =
          std::polar(passed * space.as_electric(component), -2 * std::numbers::pi * frequency * time);
      for (int y = first_row_; y < first_row_ + rows_; ++y)
        factors[index(component, y)] = scale * wave.in_row(component, y);
    }
  }

 private:
  [[nodiscard]] int index(const Component& component, int y) const {
    return columns_ + component.field * rows_ + y - first_row_;
  }

  int first_column_;
  int columns_;
  int first_row_;
  int rows_;
};

/// About the time that the wave takes from the first corner to the last.
double transit_time(const LayeredLight& light, double frequency, const Space& space) {
  const double cells = light.asked[0].high - light.asked[0].low;
  return std::abs(light.wave(frequency, space)->phase_steps[0]) * cells / (2 * std::numbers::pi * frequency) +
         StackOptics(light.stack, frequency, space).crossing_time();
}

}  // namespace

std::optional<StackWave> LayeredLight::wave(double frequency, const Space& space) const {
  std::optional<StackWave> found = StackOptics(stack, frequency, space).wave(heading);
  if (!found) return found;
  const std::complex<double> scale =
      std::polar(space.polarization->is_tm() ? 1 : found->ratio,
                 -found->phase_steps[0] * origin[0] - found->phase_steps[1] * origin[1]);
  for (std::vector<std::complex<double>>& profile : found->profiles) {
    for (std::complex<double>& value : profile) value *= scale;
  }
  found->intensity *= std::norm(scale);
  return found;
}

void place_layered_light(const Value& keys, const TotalFieldBox& box, const Space& space, Source& source) {
  const auto light = std::make_shared<const LayeredLight>(
      LayeredLight{{keys, box.points(), {box.has_faces(0), box.has_faces(1)}, space},
                   box.heading(),
                   box.asked(),
                   box.origin()});
  require_entrance(keys, *light, source.waveform.frequency, space);

  const EdgeFactors edge(box.points());
  Filters filters{edge.count(),
                  [edge, light, space](double frequency, std::span<std::complex<double>> factors) {
                    if (const auto wave = light->wave(frequency, space))
                      edge.fill(*wave, frequency, space, factors);
                  },
                  {}};
  const auto signal_at = [&](const YeePoint& point) {
    filters.products.push_back(edge.of(point, space.mesh()));
    return std::array{
        Weighted{static_cast<int>(filters.products.size()) - 1, 1 / space.as_electric(*point.component)}};
  };
  for (const TotalFieldBox::Crossing& crossing : box.crossings()) {
    const YeePoint main = box.main_point(crossing);
    const YeePoint partner = box.partner_point(crossing);
    const std::array main_signal = signal_at(main);
    admit_wave(space, crossing.axis, crossing.inward, main, main_signal, partner, signal_at(partner), source);
  }
  source.signal_count = static_cast<int>(filters.products.size());

  std::optional<FilteredSignals> filtered = filter_waveform(
      source.waveform, std::move(filters), transit_time(*light, source.waveform.frequency, space), space);
  if (!filtered) {
    keys.fail("has a field in the layers that takes too many periods to die away. Give the layers a little "
              "loss, or the waveform a band that avoids their resonances and the frequency 0");
  }
  source.signals = std::move(filtered->signals);
  source.lag = filtered->lag;
  source.head_start = filtered->head_start;
  source.illumination = {box.points(),
                         [light, space](double frequency) {
                           const std::optional<StackWave> wave = light->wave(frequency, space);
                           return wave ? wave->intensity : 0;
                         },
                         light};
}

}  // namespace stencilsim::fdtd
