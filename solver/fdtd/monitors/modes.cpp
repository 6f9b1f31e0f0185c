// The indices of a cross-section's guided modes. They are solved for, and need no fields.
#include <algorithm>
#include <cmath>

#include "kernels/core/parallel.hpp"
#include "solver/fdtd/grid/grid_waves.hpp"
#include "solver/fdtd/monitors/kinds.hpp"
#include "solver/fdtd/monitors/port_line.hpp"
#include "solver/fdtd/sources/tilt.hpp"

namespace stencilsim::fdtd {
namespace {

struct ModeLine {
  Section section;
  std::vector<int> orders;
  std::shared_ptr<KnownModes> known;
  double slope = 0;

  [[nodiscard]] Guide guide(const Space& space, double frequency) const {
    return Guide(section, 1, space, frequency).tilted(slope);
  }

  /// Those of the orders that are guided, with their modes.
  [[nodiscard]] std::vector<std::pair<int, Mode>> modes(const Guide& at) const {
    const std::vector<Mode> all = at.modes(std::ranges::max(orders) + 1, known.get());
    std::vector<std::pair<int, Mode>> found;
    for (const int order : orders) {
      if (order < std::ssize(all)) found.emplace_back(order, all[order]);
    }
    return found;
  }

  /// The index and the group index. They are made of the grid's K and Ω, and so are free of its dispersion
  /// along the guide.
  [[nodiscard]] std::array<double, 2> indices(const Mode& mode, const Space& space, double frequency) const {
    constexpr double nudge = 1e-5;
    const auto free_wavenumber = [&](double at) {
      return grid_omega(at, space.clock.step) / space.vacuum.speed;
    };
    const auto wavenumber = [&](double at) {
      return std::sqrt(guide(space, at).wavenumber_squared_of(mode));
    };
    const double below = frequency * (1 - nudge);
    const double above = frequency * (1 + nudge);
    return {mode.wavenumber() / free_wavenumber(frequency),
            (wavenumber(above) - wavenumber(below)) / (free_wavenumber(above) - free_wavenumber(below))};
  }
};

MonitorPlan<WaveModel> read_modes(Value& monitor, Study& study, Diagnostics& diagnostics) {
  const Space& space = study.space();
  const Frequencies frequencies = read_monitor_frequencies(monitor, study);
  const auto [low, high] = std::ranges::minmax(frequencies.values);
  ModeLine line{within_walls(read_section(monitor, space.mesh()), space, high),
                read_orders(monitor["orders"]), study.port_modes};
  const Guide square = line.guide(space, high);
  square.check(monitor);
  line.slope = find_slope(monitor, square, line.orders, line.known.get());
  check_guided_modes(monitor, {line.guide(space, low), line.guide(space, high)}, line.orders, *line.known,
                     diagnostics);

  const auto conclude = [=](WaveModel& model) {
    std::vector<std::vector<double>> rows(frequencies.values.size());
    parallel_for(model.threads(), static_cast<int>(rows.size()), [&](int f) {
      const double frequency = frequencies.values[f];
      for (const auto& [order, mode] : line.modes(line.guide(model.setup().space, frequency))) {
        const auto [index, group_index] = line.indices(mode, model.setup().space, frequency);
        frequencies.add_row(f, {1.0 * order, index, group_index}, rows[f]);
      }
    });
    Findings findings;
    for (const std::vector<double>& some : rows)
      findings.rows.insert(findings.rows.end(), some.begin(), some.end());
    return findings;
  };
  Chart chart{Chart::Kind::spectrum, frequencies.axis(study.spec), {{{"index"}}, {{"group_index"}}}};
  if (const ChartAxis order{{"order"}}; line.orders.size() > 1 && frequencies.values.size() > 1) {
    chart.family = order;
  } else if (line.orders.size() > 1) {
    chart.x = order;
  }
  return concluded<WaveModel>(frequencies.columns({"order", "index", "group_index"}), conclude)
      .with_rows(static_cast<double>(frequencies.values.size() * line.orders.size()))
      .shown_as(chart);
}

}  // namespace

WaveMonitorKind modes_kind() {
  using namespace schema;
  const Type order = integer(0, max_mode_order);
  const Keys own{with_default("orders", either({order, list(order, 1)}), "[0]",
                              "The guided modes to solve for, from 0.")};
  return {variant("modes", section_keys() + frequencies_keys() + own,
                  "Solves for the effective index and the group index of the modes that cross a line."),
          read_modes};
}

}  // namespace stencilsim::fdtd
