#include "solver/pictures/readings.hpp"

namespace stencilsim::pictures {
namespace {

/// Below this share of the full power, a wave is mostly the error of the grid and of the absorber.
constexpr double faintest_wave = 1e-8;
/// A polar plot has its centre here, so that side lobes keep their shape.
constexpr double faintest_lobe = 1e-4;

double full_power(const Table& table, const WavePowers& powers) {
  if (powers.are_ratios) return 1;
  double highest = 0;
  for (const std::string& name : powers.columns) {
    if (const std::optional<Variable> power = table.variable({{name}}))
      highest = std::max(highest, power->spread.high);
  }
  return highest;
}

}  // namespace

std::vector<ChartAxis> with_decibels(const Chart& chart) {
  std::vector<ChartAxis> axes;
  for (const ChartAxis& axis : chart.panels) {
    axes.push_back(axis);
    if (std::ranges::count(chart.powers.columns, axis.columns.front()) > 0) {
      axes.push_back(
          {axis.columns, decibel_unit, false, label_of(axis) + (chart.powers.are_ratios ? "" : " / peak")});
    }
  }
  return axes;
}

Reading reading_of(const Table& table, const Chart& chart, const ChartAxis& axis, const std::string& name) {
  const std::optional<std::size_t> found = table.find(name);
  if (!found) return {};
  const std::size_t column = *found;
  const WavePowers& powers = chart.powers;
  const double full = full_power(table, powers);
  if (axis.unit == decibel_unit) {
    const double floor = chart.kind == Chart::Kind::pattern ? faintest_lobe : faintest_wave;
    return [=](const TableData::Row& row) {
      return 10 * std::log10(std::max(row.number(column) / full, floor));
    };
  }
  const std::size_t wave = std::ranges::find(powers.phases, name) - powers.phases.begin();
  const std::optional<std::size_t> power =
      wave < powers.phases.size() ? table.find(powers.columns.at(wave)) : std::nullopt;
  return [=](const TableData::Row& row) {
    return power && row.number(*power) <= faintest_wave * full ? NAN : row.number(column);
  };
}

}  // namespace stencilsim::pictures
