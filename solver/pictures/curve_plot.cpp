#include <fmt/format.h>

#include "solver/output/prefixes.hpp"
#include "solver/pictures/ensemble_curve.hpp"
#include "solver/pictures/plot_kinds.hpp"
#include "solver/pictures/readings.hpp"
#include "solver/pictures/thinned_curve.hpp"

namespace stencilsim::pictures {
namespace {

constexpr int curve_columns = 800;
constexpr std::size_t most_curves = 48;
/// A curve with at most this many points shows them as dots.
constexpr std::size_t most_dots = 45;
/// A band that reaches 0 on a logarithmic axis ends at this fraction of the axis's lower end, out of sight.
constexpr double deepest_band = 1e-12;

/// One column of the table, with a curve for each member of the family.
template <class Gatherer>
struct Series {
  std::size_t panel;
  std::string name;
  Reading read;
  std::vector<Gatherer> curves;
};

template <class Gatherer>
std::vector<Series<Gatherer>> gather_series(const Table& table, const Chart& chart,
                                            const std::vector<ChartAxis>& axes, const Variable& x,
                                            const Family& family) {
  std::vector<Series<Gatherer>> all;
  for (std::size_t panel = 0; panel < axes.size(); ++panel) {
    for (const std::string& name : axes[panel].columns) {
      if (const Reading read = reading_of(table, chart, axes[panel], name))
        all.push_back({panel, name, read, {family.size(), Gatherer(x.ruler, curve_columns)}});
    }
  }
  table.for_each_row([&](const TableData::Row& row) {
    const std::optional<std::size_t> member = family.member_of(row);
    if (!member) return;
    const double place = x.of(row);
    for (Series<Gatherer>& series : all) {
      if constexpr (std::is_same_v<Gatherer, EnsembleCurve>) {
        series.curves[*member].add(row.number(0), {place, series.read(row)});
      } else {
        series.curves[*member].add({place, series.read(row)});
      }
    }
  });
  return all;
}

Curve member_curve(Colour colour, std::vector<Point> points, const Family& family) {
  Curve curve{{colour}, std::move(points)};
  if (curve.points.size() <= (family.size() > distinct_colours ? 1 : most_dots))
    curve.pen.style = Pen::Style::line_with_dots;
  if (curve.points.size() > curve_columns || family.size() > distinct_colours) curve.pen.width = 1.3;
  return curve;
}

void add_series(const Series<ThinnedCurve>& series, const Family& family, bool shares_panel, Panel& panel) {
  for (std::size_t member = 0; member < family.size(); ++member) {
    Curve curve = member_curve(shares_panel ? distinct_colour(panel.curves.size()) : family.colour(member),
                               series.curves[member].points(), family);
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

/// The y axis covers the panel's curves, and `values` too.
void fit_rulers(const ChartAxis& axis, const Variable& x, Panel& panel, Spread values = {}) {
  bool has_dots = false;
  for (const Curve& curve : panel.curves) {
    for (const Point& point : curve.points) values.include(point[1]);
    has_dots = has_dots || curve.pen.style == Pen::Style::line_with_dots;
  }
  panel.x = has_dots ? padded_ruler(x) : x.ruler;
  panel.y = {label_of(axis), axis.unit};
  if (panel.shape == Panel::Shape::polar) {
    const double centre = axis.unit == decibel_unit ? std::min(values.low, -10.0) : 0;
    panel.y.cover({centre, values.high > centre ? std::lerp(centre, values.high, 1 + plot_margin) : 1});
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

/// Fills a panel with one column's means and bands. Returns how many runs each mean is of, at its best.
Spread add_ensembles(const Series<EnsembleCurve>& series, const Family& family, const ChartAxis& axis,
                     const Variable& x, Panel& panel) {
  std::vector<std::vector<EnsembleCurve::Sample>> members;
  Spread counts;
  Spread reach;
  for (const EnsembleCurve& curve : series.curves) {
    std::vector<Point> means;
    int most_runs = 0;
    for (const auto& [place, mean, deviation, runs] : members.emplace_back(curve.samples())) {
      means.push_back({place, mean});
      most_runs = std::max(most_runs, runs);
      reach.include(mean + deviation);
      // A band that reaches down to 0 must not spoil a logarithmic axis.
      reach.include(axis.logarithmic && mean >= 0 ? std::max(mean - deviation, mean / 10) : mean - deviation);
    }
    if (most_runs > 0) counts.include(most_runs);
    panel.curves.push_back(member_curve(family.colour(members.size() - 1), std::move(means), family));
  }
  fit_rulers(axis, x, panel, reach);
  tag_lone_points(panel);
  const double floor = panel.y.logarithmic                  ? deepest_band * panel.y.first
                       : panel.shape == Panel::Shape::polar ? panel.y.first
                                                            : -HUGE_VAL;
  // The bands go under all means.
  for (std::size_t member = 0; member < members.size(); ++member) {
    const std::vector<Curve> band = band_of(members[member], family.colour(member), floor);
    panel.curves.insert(panel.curves.end() - std::ssize(members), band.begin(), band.end());
  }
  return counts;
}

Panel blank_panel(const Chart& chart) {
  return {chart.kind == Chart::Kind::pattern ? Panel::Shape::polar : Panel::Shape::plot};
}

}  // namespace

void plot_curves(const Table& table, const Chart& chart, const Variable& x, std::vector<Variable> family,
                 Figure& figure) {
  const Family members(table, std::move(family), most_curves);
  // Colours tell either members or columns apart.
  const std::vector<ChartAxis> axes =
      members.size() > 1 ? one_column_each(with_decibels(chart)) : with_decibels(chart);
  figure.title += members.subtitle();
  figure.panels.resize(axes.size(), blank_panel(chart));
  for (const auto& series : gather_series<ThinnedCurve>(table, chart, axes, x, members))
    add_series(series, members, axes[series.panel].columns.size() > 1, figure.panels[series.panel]);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    fit_rulers(axes[i], x, figure.panels[i]);
    tag_lone_points(figure.panels[i]);
    members.explain(figure.panels[i], Pen::Style::line);
  }
}

void plot_ensembles(const Table& table, const Chart& chart, const Variable& x, std::vector<Variable> family,
                    Figure& figure) {
  const Family members(table, std::move(family), most_curves);
  const std::vector<ChartAxis> axes = one_column_each(with_decibels(chart));
  Spread seeds;
  for (const auto& series : gather_series<EnsembleCurve>(table, chart, axes, x, members)) {
    Panel& panel = figure.panels.emplace_back(blank_panel(chart));
    const Spread counts = add_ensembles(series, members, axes[series.panel], x, panel);
    seeds.include(counts.low);
    seeds.include(counts.high);
    members.explain(panel, Pen::Style::line);
  }
  figure.title += members.subtitle();
  if (!seeds.is_empty())
    figure.title += fmt::format(": mean ± standard deviation of {}{} seeds",
                                seeds.low < seeds.high ? "up to " : "", seeds.high);
}

}  // namespace stencilsim::pictures
