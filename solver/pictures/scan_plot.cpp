#include <utility>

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

/// A trace's value in each row of pixels.
using Trace = std::vector<double>;

std::vector<Trace> raw_traces(const Table& table, std::size_t column, const Variable& time,
                              const Family& family) {
  std::vector<ThinnedCurve> curves(family.size(), ThinnedCurve(time.ruler, scan_size.height));
  table.for_each_row([&](const TableData::Row& row) {
    if (const auto member = family.member_of(row)) curves[*member].add({time.of(row), row.number(column)});
  });
  std::vector<Trace> traces;
  for (const ThinnedCurve& curve : curves) traces.push_back(curve.peaks());
  return traces;
}

/// Traces that are interpolated to the middle of each row of pixels. Unlike peaks, those can be subtracted.
std::vector<Trace> sampled_traces(const Table& table, std::size_t column, const Variable& time,
                                  const Family& family) {
  std::vector<Trace> traces(family.size());
  std::vector<Point> last(family.size(), {-HUGE_VAL, NAN});
  table.for_each_row([&](const TableData::Row& row) {
    const auto member = family.member_of(row);
    if (!member) return;
    const Point now{time.ruler.fraction(time.of(row)) * scan_size.height - 0.5, row.number(column)};
    const Point before = std::exchange(last[*member], now);
    for (Trace& trace = traces[*member]; static_cast<double>(trace.size()) <= now[0];) {
      const double share = (static_cast<double>(trace.size()) - before[0]) / (now[0] - before[0]);
      trace.push_back(std::lerp(before[1], now[1], share));
    }
  });
  for (Trace& trace : traces) trace.resize(scan_size.height, NAN);
  return traces;
}

/// Takes out what all traces share, which is the direct wave and the echoes of flat layers. The gain makes up
/// for the spreading of a wave on its way to a small target and back, and is 1 at the end.
std::vector<Trace> echoes_of(std::vector<Trace> traces, const Ruler& time) {
  for (int y = 0; y < scan_size.height; ++y) {
    double sum = 0;
    int count = 0;
    for (const Trace& trace : traces) {
      sum += is_plottable(trace[y]) ? trace[y] : 0;
      count += is_plottable(trace[y]) ? 1 : 0;
    }
    const double gain = time.value_at((y + 0.5) / scan_size.height) / time.last;
    for (Trace& trace : traces) trace[y] = gain * (trace[y] - sum / count);
  }
  return traces;
}

Panel scan_panel(const std::vector<Trace>& traces, const Family& family, const ChartAxis& axis,
                 const Ruler& time, const Variable& key, FieldKind kind) {
  Panel panel{.x = key.ruler, .y = time};
  // The outer traces are as wide as the others.
  panel.x.cover(key.spread, 0.5 / static_cast<double>(family.size() - 1));
  std::swap(panel.y.first, panel.y.last);
  const std::vector<std::size_t> members = nearest_members(family, panel.x);
  std::vector<double> values;
  for (int y = 0; y < scan_size.height; ++y) {
    for (const std::size_t member : members) values.push_back(traces[member][y]);
  }
  panel.bar = colour_bar_for(values, label_of(axis), axis.unit, kind);
  panel.raster = {
      scan_size, shade(values, *panel.bar), {panel.x.first, time.first}, {panel.x.last, time.last}};
  return panel;
}

}  // namespace

void plot_scan(const Table& table, const Chart& chart, const Variable& time, const Variable& key,
               Figure& figure) {
  const Family traces(table, {key}, most_traces);
  figure.title += traces.subtitle();
  for (const ChartAxis& axis : one_column_each(chart.panels)) {
    const std::optional<std::size_t> column = table.find(axis.columns.front());
    if (!column) continue;
    figure.panels.push_back(scan_panel(raw_traces(table, *column, time, traces), traces, axis, time.ruler,
                                       key, FieldKind::plain));
    if (!chart.has_echoes) continue;
    const std::vector<Trace> echoes = echoes_of(sampled_traces(table, *column, time, traces), time.ruler);
    figure.panels.push_back(scan_panel(echoes, traces, axis, time.ruler, key, FieldKind::wave));
    figure.panels.back().title = "less the mean trace, times t / t_end";
    figure.columns = 2;
  }
}

}  // namespace stencilsim::pictures
