#include "solver/pictures/plots.hpp"

#include "solver/pictures/plot_kinds.hpp"

namespace stencilsim::pictures {
namespace {

void add_panels(const Table& table, Chart chart, const Variable& x, Figure& figure) {
  std::vector<Variable> keys = table.keys();
  if (chart.kind == Chart::Kind::modes) {
    return keys.empty() ? plot_modes(table, chart, x, figure) : plot_bands(table, chart, x, keys, figure);
  }
  const bool has_curves = table.varies_within_a_run(x.column);
  if (chart.kind == Chart::Kind::trace && keys.size() == 1 && has_curves && !chart.family)
    return plot_scan(table, chart, x, keys.front(), figure);

  Variable along = x;
  if (!keys.empty() && !has_curves) {
    // A single row for each run: the last key takes the place of x.
    along = keys.back();
    keys.pop_back();
    chart.kind = Chart::Kind::spectrum;
  }
  const std::optional<Variable> family = chart.family ? table.variable(*chart.family) : std::nullopt;
  if (family && (keys.empty() || table.varies_within_a_run(family->column))) keys.push_back(*family);
  plot_curves(table, chart, along, keys, figure);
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
  const Table table(data, keys);
  Figure figure{title};
  if (const std::optional<Variable> x = table.variable(chart.x)) add_panels(table, chart, *x, figure);
  if (figure.panels.empty()) figure.panels.emplace_back();
  figure.columns = figure.panels.size() > 3 ? 2 : 1;
  for (Panel& panel : figure.panels) {
    const auto is_visible = [](const Curve& curve) {
      return std::ranges::any_of(curve.points, [](Point point) { return is_plottable(point[1]); });
    };
    if (!panel.raster && std::ranges::none_of(panel.curves, is_visible)) panel.remark = "no values";
  }
  return figure;
}

}  // namespace stencilsim::pictures
