#include <set>

#include "solver/output/prefixes.hpp"
#include "solver/pictures/plot_kinds.hpp"

namespace stencilsim::pictures {
namespace {

/// Keeps out the dots that earlier ones would hide, so that there is a limit to their number.
class Crowd {
 public:
  bool admits(const Panel& panel, Point point) {
    constexpr double cells = 200;
    const Point cell{std::floor(cells * panel.x.fraction(point[0])),
                     std::floor(cells * panel.y.fraction(point[1]))};
    return std::isfinite(cell[0] + cell[1]) && taken_.insert(cell).second;
  }

 private:
  std::set<Point> taken_;
};

Panel stem_panel(const Table& table, const Variable& frequency, const Variable& height) {
  constexpr std::size_t most_tags = 10;
  Panel panel{.x = frequency.ruler, .y = height.ruler};
  panel.x.cover(frequency.spread, 3 * plot_margin);
  Spread heights = height.spread;
  if (!panel.y.logarithmic && !heights.is_empty()) heights.include(0);
  panel.y.cover(heights, 5 * plot_margin);
  if (!panel.y.logarithmic && heights.low == 0) panel.y.first = 0;

  Curve stems{{distinct_colour(0), Pen::Style::stems}, {}};
  Curve unbounded{{distinct_colour(1), Pen::Style::arrows}, {}};
  Crowd crowd;
  table.for_each_row([&](const TableData::Row& row) {
    const double value = height.of(row);
    const Point point{frequency.of(row), value == HUGE_VAL ? panel.y.value_at(1 - plot_margin) : value};
    if (!crowd.admits(panel, point)) return;
    (value == HUGE_VAL ? unbounded : stems).points.push_back(point);
    if (value != HUGE_VAL) panel.tags.push_back({with_unit(value, panel.y.unit), point});
  });
  if (panel.tags.size() > most_tags) panel.tags.clear();
  if (!unbounded.points.empty()) panel.legend.push_back({"infinite", unbounded.pen});
  panel.curves = {stems, unbounded};
  return panel;
}

}  // namespace

void plot_modes(const Table& table, const Chart& chart, const Variable& frequency, Figure& figure) {
  for (const ChartAxis& axis : one_column_each(chart.panels)) {
    if (const std::optional<Variable> height = table.variable(axis))
      figure.panels.push_back(stem_panel(table, frequency, *height));
  }
}

void plot_bands(const Table& table, const Chart& chart, const Variable& frequency, std::vector<Variable> keys,
                Figure& figure) {
  constexpr std::size_t most_members = 48;
  const Variable key = keys.back();
  keys.pop_back();
  Panel panel{.x = padded_ruler(key), .y = padded_ruler(frequency)};
  // Colours tell the other keys' values apart or, if there are none, show the first panel's column.
  const std::optional<Variable> shown = keys.empty() ? table.variable(chart.panels.front()) : std::nullopt;
  const Family family(table, std::move(keys), most_members);
  family.explain(panel, Pen::Style::dots);
  figure.title += family.subtitle();
  if (shown && shown->varies()) panel.bar = {shown->ruler};

  Crowd crowd;
  table.for_each_row([&](const TableData::Row& row) {
    const std::optional<std::size_t> member = family.member_of(row);
    const Point point{key.of(row), frequency.of(row)};
    if (!member || !crowd.admits(panel, point)) return;
    const bool shows_value = shown && panel.bar;
    if (shows_value && shown->of(row) == HUGE_VAL) panel.bar->is_exceeded[1] = true;
    panel.curves.push_back(
        {{shows_value ? (*panel.bar)(shown->of(row)) : family.colour(*member), Pen::Style::dots}, {point}});
  });
  figure.panels.push_back(std::move(panel));
}

}  // namespace stencilsim::pictures
