#include "solver/output/digest.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "solver/output/prefixes.hpp"

namespace stencilsim {
namespace {

struct Reading {
  double x = NAN;
  double value = NAN;
};

/// What is kept of a column while its rows pass.
struct Highlights {
  std::size_t column;
  std::string unit;
  Reading lowest = {};
  Reading highest = {};
  Reading last = {};

  void include(Reading reading) {
    last = reading;
    if (reading.value < lowest.value || std::isnan(lowest.value)) lowest = reading;
    if (reading.value > highest.value || std::isnan(highest.value)) highest = reading;
  }
};

std::vector<Highlights> charted_columns(const TableData& table, const Chart& chart) {
  std::vector<Highlights> columns;
  for (const ChartAxis& panel : chart.panels) {
    for (const std::string& name : panel.columns) {
      if (const auto column = table.find(name)) columns.push_back({*column, panel.unit});
    }
  }
  return columns;
}

std::string place_along(const ChartAxis& axis, double value, int digits = 4) {
  return fmt::format("{} {}", label_of(axis), with_unit(value, axis.unit, digits));
}

std::string last_values(const TableData& table, const std::vector<Highlights>& columns) {
  constexpr std::size_t most = 8;
  std::vector<std::string> parts;
  for (const Highlights& one : std::span(columns).first(std::min(most, columns.size())))
    parts.push_back(
        fmt::format("{} {}", table.columns()[one.column], with_unit(one.last.value, one.unit, 5)));
  if (columns.size() > most) parts.push_back(fmt::format("and {} more", columns.size() - most));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<std::string> list_modes(const TableData& table, std::size_t x, const Chart& chart) {
  constexpr std::size_t most = 8;
  std::vector<Highlights> columns = charted_columns(table, chart);
  std::vector<std::string> lines;
  std::size_t rows = 0;
  table.for_each_row([&](const TableData::Row& row) {
    if (++rows > most) return;
    for (Highlights& one : columns) one.last.value = row.number(one.column);
    lines.push_back(place_along(chart.x, row.number(x), 6) + ", " + last_values(table, columns));
  });
  if (rows > most) lines.push_back(fmt::format("and {} more", rows - most));
  if (rows == 0) lines.emplace_back("none found");
  return lines;
}

std::string describe_extremes(const Highlights& one, const Chart& chart) {
  const auto at = [&](Reading reading) {
    return fmt::format("{} at {}", with_unit(reading.value, one.unit), place_along(chart.x, reading.x));
  };
  if (one.lowest.x == one.highest.x && one.last.x == one.lowest.x) return "is " + at(one.last);
  if (one.lowest.value == one.highest.value) return "stays at " + with_unit(one.last.value, one.unit);
  if (chart.kind == Chart::Kind::spectrum)
    return fmt::format("ranges from {} to {}", at(one.lowest), at(one.highest));
  return "peaks with " + at(-one.lowest.value > one.highest.value ? one.lowest : one.highest);
}

}  // namespace

std::vector<std::string> digest_of(const TableData& table, const Chart& chart) {
  const std::optional<std::size_t> x = table.find(chart.x.columns.front());
  if (!x) return {};
  if (chart.kind == Chart::Kind::modes) return list_modes(table, *x, chart);

  // A family of curves is described by one member: that of the last row.
  const std::size_t family = chart.family ? table.find(chart.family->columns.front()).value_or(*x) : *x;
  const bool has_family = family != *x;
  double member = NAN;
  if (has_family) table.for_each_row([&](const TableData::Row& row) { member = row.number(family); });
  std::vector<Highlights> columns = charted_columns(table, chart);
  double last_x = NAN;
  table.for_each_row([&](const TableData::Row& row) {
    if (has_family && row.number(family) != member) return;
    last_x = row.number(*x);
    for (Highlights& one : columns) one.include({last_x, row.number(one.column)});
  });
  if (std::isnan(last_x)) return {"no rows"};
  if (chart.kind == Chart::Kind::history)
    return {fmt::format("{} at {}", last_values(table, columns), place_along(chart.x, last_x))};

  std::vector<std::string> lines;
  for (const Highlights& one : columns) {
    lines.push_back(fmt::format("{} {}{}", table.columns()[one.column], describe_extremes(one, chart),
                                has_family ? ", for " + place_along(*chart.family, member) : ""));
  }
  return lines;
}

}  // namespace stencilsim
