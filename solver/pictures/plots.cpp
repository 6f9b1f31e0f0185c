#include "solver/pictures/plots.hpp"

#include <utility>

#include "solver/output/prefixes.hpp"
#include "solver/pictures/last_times.hpp"
#include "solver/pictures/plot_kinds.hpp"

namespace stencilsim::pictures {
namespace {

/// A leading dot tells a case's key from a param of the same name.
bool is_seed(const Variable& key) { return key.ruler.label == "seed" || key.ruler.label == ".seed"; }

void add_panels(const Table& table, Chart chart, const Variable& x, Figure& figure) {
  std::vector<Variable> keys = table.keys();
  if (chart.kind == Chart::Kind::modes) {
    return keys.empty() ? plot_modes(table, chart, x, figure) : plot_bands(table, chart, x, keys, figure);
  }
  const bool is_ensemble = std::erase_if(keys, is_seed) > 0;
  const bool has_curves = table.varies_within_a_run(x.column);
  if (chart.kind == Chart::Kind::trace && keys.size() == 1 && has_curves && !chart.family && !is_ensemble)
    return plot_scan(table, chart, x, keys.front(), figure);

  Variable along = x;
  if (!keys.empty() && !has_curves) {
    // A single row for each run: the last key takes the place of x.
    along = keys.back();
    keys.pop_back();
    chart.kind = Chart::Kind::spectrum;
  }
  const std::optional<Variable> family = chart.family ? table.variable(*chart.family) : std::nullopt;
  if (family && ((keys.empty() && !is_ensemble) || table.varies_within_a_run(family->column)))
    keys.push_back(*family);
  (is_ensemble ? plot_ensembles : plot_curves)(table, chart, along, keys, figure);
}

/// The column of the times, if a sweep has a curve for each. Those of all runs together could not be told
/// apart.
std::optional<std::size_t> times_of_curves(const TableData& data, const Chart& chart,
                                           const std::vector<Quantity>& keys) {
  if (keys.empty() || !chart.family || chart.family->columns.front() != "time") return std::nullopt;
  return data.find("time");
}

std::string last_time_in_words(const Table& table, const ChartAxis& axis) {
  const std::optional<Variable> time = table.variable(axis);
  if (!time || time->spread.is_empty()) return "";
  return time->varies() ? " at each run's last time"
                        : " at t = " + with_unit(time->spread.high, axis.unit, 5);
}

/// Many panels become small ones, under their names, and share one legend.
void arrange(Figure& figure) {
  constexpr int most_large_panels = 8;
  const auto count = static_cast<int>(figure.panels.size());
  if (count > (figure.panels.front().shape == Panel::Shape::polar ? 1 : 3)) figure.columns = 2;
  if (count <= most_large_panels || figure.panels.front().shape != Panel::Shape::plot) return;
  figure.columns = std::min(static_cast<int>(std::ceil(std::sqrt(count))), 6);
  figure.tile = {260, 150};
  figure.share_x();
  for (int i = 0; i < count; ++i) {
    Panel& panel = figure.panels[i];
    if (panel.raster) continue;
    panel.title = std::exchange(panel.y.label, "");
    if (i == figure.columns - 1) continue;
    panel.legend.clear();
    panel.bar.reset();
  }
}

}  // namespace

std::vector<ChartAxis> one_column_each(const std::vector<ChartAxis>& panels) {
  std::vector<ChartAxis> each;
  for (const ChartAxis& panel : panels) {
    for (const std::string& column : panel.columns)
      each.push_back({{column}, panel.unit, panel.logarithmic, panel.columns.size() == 1 ? panel.label : ""});
  }
  return each;
}

Ruler padded_ruler(const Variable& variable) {
  Ruler ruler = variable.ruler;
  ruler.cover(variable.spread, plot_margin);
  return ruler;
}

Figure plot_of(const TableData& data, const std::string& title, const Chart& chart,
               const std::vector<Quantity>& keys) {
  std::optional<LastTimes> last;
  if (const std::optional<std::size_t> time = times_of_curves(data, chart, keys)) last.emplace(data, *time);
  const Table table(last ? *last : data, keys);
  Figure figure{title};
  if (last && chart.family) figure.title += last_time_in_words(table, *chart.family);
  if (const std::optional<Variable> x = table.variable(chart.x)) add_panels(table, chart, *x, figure);
  if (figure.panels.empty()) figure.panels.emplace_back();
  arrange(figure);
  for (Panel& panel : figure.panels) {
    const auto is_visible = [](const Curve& curve) {
      return std::ranges::any_of(curve.points, [](Point point) { return is_plottable(point[1]); });
    };
    if (!panel.raster && std::ranges::none_of(panel.curves, is_visible)) panel.remark = "no values";
  }
  return figure;
}

}  // namespace stencilsim::pictures
