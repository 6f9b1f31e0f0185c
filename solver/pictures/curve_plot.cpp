#include "solver/output/prefixes.hpp"
#include "solver/pictures/plot_kinds.hpp"
#include "solver/pictures/thinned_curve.hpp"

namespace stencilsim::pictures {
namespace {

constexpr int curve_columns = 800;
constexpr std::size_t most_curves = 48;
/// A curve with at most this many points shows them as dots.
constexpr std::size_t most_dots = 45;

/// One column of the table, with a curve for each member of the family.
struct Series {
  std::size_t panel;
  std::string name;
  std::size_t column;
  std::vector<ThinnedCurve> curves;
};

std::vector<Series> gather_series(const Table& table, const std::vector<ChartAxis>& axes, const Variable& x,
                                  const Family& family) {
  std::vector<Series> all;
  for (std::size_t panel = 0; panel < axes.size(); ++panel) {
    for (const std::string& name : axes[panel].columns) {
      if (const auto column = table.find(name))
        all.push_back({panel, name, *column, {family.size(), ThinnedCurve(x.ruler, curve_columns)}});
    }
  }
  table.for_each_row([&](const TableData::Row& row) {
    const std::optional<std::size_t> member = family.member_of(row);
    if (!member) return;
    const double place = x.of(row);
    for (Series& series : all) series.curves[*member].add({place, row.number(series.column)});
  });
  return all;
}

void add_series(const Series& series, const Family& family, bool shares_panel, Panel& panel) {
  for (std::size_t member = 0; member < family.size(); ++member) {
    Curve curve{{shares_panel ? distinct_colour(panel.curves.size()) : family.colour(member)},
                series.curves[member].points()};
    if (curve.points.size() <= (family.size() > distinct_colours ? 1 : most_dots))
      curve.pen.style = Pen::Style::line_with_dots;
    if (curve.points.size() > curve_columns || family.size() > distinct_colours) curve.pen.width = 1.3;
    if (shares_panel) panel.legend.push_back({series.name, curve.pen});
    panel.curves.push_back(std::move(curve));
  }
}

/// A lone point is easier read as a number.
void tag_lone_points(Panel& panel) {
  if (panel.curves.size() > distinct_colours) return;
  for (const Curve& curve : panel.curves) {
    if (curve.points.size() == 1 && is_plottable(curve.points[0][1]))
      panel.tags.push_back({with_unit(curve.points[0][1], panel.y.unit), curve.points[0], curve.pen.colour});
  }
}

void fit_rulers(const ChartAxis& axis, const Variable& x, Panel& panel) {
  Spread values;
  bool has_dots = false;
  for (const Curve& curve : panel.curves) {
    for (const Point& point : curve.points) values.include(point[1]);
    has_dots = has_dots || curve.pen.style == Pen::Style::line_with_dots;
  }
  panel.x = has_dots ? padded_ruler(x) : x.ruler;
  panel.y = {label_of(axis), axis.unit};
  if (panel.shape == Panel::Shape::polar) {
    panel.y.cover({0, values.high > 0 ? (1 + plot_margin) * values.high : 1});
    // A pattern goes all the way round.
    for (Curve& curve : panel.curves) {
      if (!curve.points.empty()) curve.points.push_back(curve.points.front());
    }
    return;
  }
  // A power law is straight on two logarithmic axes, however little it rises.
  panel.y.logarithmic = axis.logarithmic && values.spans_ratio(x.ruler.logarithmic ? 1.5 : 100);
  panel.y.cover(values, plot_margin);
}

}  // namespace

void plot_curves(const Table& table, const Chart& chart, const Variable& x, std::vector<Variable> family,
                 Figure& figure) {
  const Family members(table, std::move(family), most_curves);
  // Colours tell either members or columns apart.
  const std::vector<ChartAxis> axes = members.size() > 1 ? one_column_each(chart.panels) : chart.panels;
  figure.title += members.subtitle();
  figure.panels.resize(axes.size(),
                       {chart.kind == Chart::Kind::pattern ? Panel::Shape::polar : Panel::Shape::plot});
  for (const Series& series : gather_series(table, axes, x, members))
    add_series(series, members, axes[series.panel].columns.size() > 1, figure.panels[series.panel]);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    fit_rulers(axes[i], x, figure.panels[i]);
    tag_lone_points(figure.panels[i]);
    members.explain(figure.panels[i], Pen::Style::line);
  }
}

}  // namespace stencilsim::pictures
