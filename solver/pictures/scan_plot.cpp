#include "solver/pictures/plot_kinds.hpp"
#include "solver/pictures/shading.hpp"
#include "solver/pictures/thinned_curve.hpp"

namespace stencilsim::pictures {
namespace {

constexpr Extent scan_size{760, 500};
constexpr std::size_t most_traces = 256;

/// For each column of pixels, the member whose key is nearest.
std::vector<std::size_t> nearest_members(const Family& traces, const Ruler& key) {
  std::vector<double> places(traces.size());
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = key.fraction(traces.value(i));
  std::vector<std::size_t> members(scan_size.width);
  for (int x = 0; x < scan_size.width; ++x) {
    const auto distance = [&](double place) { return std::abs(place - (x + 0.5) / scan_size.width); };
    members[x] = std::ranges::min_element(places, {}, distance) - places.begin();
  }
  return members;
}

std::vector<double> scan_values(const Table& table, std::size_t column, const Variable& time,
                                const Family& traces, const Ruler& key) {
  std::vector<ThinnedCurve> curves(traces.size(), ThinnedCurve(time.ruler, scan_size.height));
  table.for_each_row([&](const TableData::Row& row) {
    if (const auto member = traces.member_of(row)) curves[*member].add({time.of(row), row.number(column)});
  });
  const std::vector<std::size_t> members = nearest_members(traces, key);
  std::vector<double> values(scan_size.cells());
  for (int x = 0; x < scan_size.width; ++x) {
    const std::vector<double> peaks = curves[members[x]].peaks();
    for (int y = 0; y < scan_size.height; ++y) values[y * scan_size.width + x] = peaks[y];
  }
  return values;
}

}  // namespace

void plot_scan(const Table& table, const Chart& chart, const Variable& time, const Variable& key,
               Figure& figure) {
  const Family traces(table, {key}, most_traces);
  figure.title += traces.subtitle();
  for (const ChartAxis& axis : one_column_each(chart.panels)) {
    const std::optional<std::size_t> column = table.find(axis.columns.front());
    if (!column) continue;
    Panel panel{.x = key.ruler, .y = time.ruler};
    // The outer traces are as wide as the others.
    panel.x.cover(key.spread, 0.5 / static_cast<double>(traces.size() - 1));
    std::swap(panel.y.first, panel.y.last);
    const std::vector<double> values = scan_values(table, *column, time, traces, panel.x);
    panel.bar = colour_bar_for(values, label_of(axis), axis.unit, FieldKind::plain);
    panel.raster = {scan_size,
                    shade(values, *panel.bar),
                    {panel.x.first, time.ruler.first},
                    {panel.x.last, time.ruler.last}};
    figure.panels.push_back(std::move(panel));
  }
}

}  // namespace stencilsim::pictures
