#include "solver/fdtd/sources/sample_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/case/tables/csv_remarks.hpp"
#include "solver/case/tables/csv_table.hpp"
#include "solver/case/text/words.hpp"

namespace stencilsim::fdtd {
namespace {

const std::vector<std::string> names_of_time{"time", "times", "t"};
const std::vector<std::string> names_of_value{"value",   "values",  "amplitude", "signal",
                                              "current", "voltage", "field"};

int fit_as_time(const CsvHeading& heading) {
  return std::ranges::count(names_of_time, heading.name()) > 0 ? 2 : heading.has_unit(UnitKind::time) ? 1 : 0;
}

int fit_as_value(const CsvHeading& heading) {
  return std::ranges::count(names_of_value, heading.name()) > 0 ? 1 : 0;
}

/// A column's heading, or else the remark above the table that gives its unit.
CsvHeading with_remarks(const CsvHeading& heading, const CsvTable& table, UnitKind kind,
                        std::vector<std::string> subjects) {
  const bool has_own = heading.has_unit(kind) || unit_spelt(heading.title(), kind);
  // Oscilloscopes name their axes so.
  subjects.emplace_back(kind == UnitKind::time ? "horizontal" : "vertical");
  if (kind == UnitKind::signal) subjects.insert(subjects.end(), {"i", "j", "u", "v", "e"});
  if (!heading.name().empty()) subjects.push_back(heading.name());
  const bool is_bare = !has_own && !contains_any_of(heading.title(), {"(", "["});
  return is_bare ? csv::stated_unit(table.layout().remarks, kind, subjects).value_or(heading) : heading;
}

/// Returns the function that turns the numbers in the time column into times.
std::function<double(double)> read_time_scale(const CsvTable& table, const CsvHeading& heading,
                                              const Vacuum& vacuum) {
  // A Rigol oscilloscope counts its samples, and has their times under two further headings.
  if (heading.below() == "Sequence") {
    const auto setting = [&](const std::string& title) {
      const std::vector<CsvHeading>& headings = table.layout().headings;
      const auto found = std::ranges::find(headings, title, &CsvHeading::title);
      const std::optional<double> number =
          found == headings.end() ? std::nullopt : csv::number_in(found->below());
      if (!number) heading.fail("counts samples, which needs a number under " + in_quotes(title));
      return *number;
    };
    return [start = setting("Start"), step = setting("Increment")](double count) {
      return start + count * step;
    };
  }
  if (is_any_of(heading.name(), {"frequency", "freq", "f", "omega", "wavelength", "lambda", "energy",
                                 "position", "distance", "angle", "index", "sample", "samples", "step"}) &&
      fit_as_time(heading) == 0) {
    heading.fail("is not a time, which a waveform must have");
  }
  const CsvHeading source = with_remarks(heading, table, UnitKind::time, names_of_time);
  return
      [unit = source.unit(UnitKind::time, vacuum).value_or(Unit{})](double time) { return unit.to_si(time); };
}

/// Refuses a column that would be the values by its position, but is headed as a power or a derivative.
void require_amplitude(const CsvHeading& heading) {
  const std::string title = lower_case(heading.title());
  const std::string& name = heading.name();
  const bool is_derivative =
      contains_any_of(title, {"/dt", "_dt", "derivative"}) || (name.starts_with('d') && name.ends_with("dt"));
  // With a unit such as mA or V/m, an intensity is that of a current or a field.
  const bool is_other =
      !heading.has_unit(UnitKind::signal) &&
      (is_any_of(name, {"intensity", "power", "irradiance", "fluence", "energy", "charge", "phase"}) ||
       contains_any_of(title, {"^2", "²", "squared"}));
  if (is_derivative || is_other)
    heading.fail("is not an amplitude, which a waveform must have; convert the column, and head it 'value'");
}

}  // namespace

std::vector<Point> read_sample_file(const Value& file, const Vacuum& vacuum) {
  const auto knows = [](const CsvHeading& heading) {
    return fit_as_time(heading) + fit_as_value(heading) > 0;
  };
  const CsvTable table(file.file_text(), file.text(), {"time and value", knows});
  const auto [indices, headings, rows] = table.read({{"time", fit_as_time}, {"value", fit_as_value}});
  if (rows.size() < 2) file.fail("needs at least two rows of time and value");
  const auto to_time = read_time_scale(table, headings[0], vacuum);
  const Unit unit = with_remarks(headings[1], table, UnitKind::signal, names_of_value)
                        .unit(UnitKind::signal)
                        .value_or(Unit{});
  require_amplitude(headings[1]);
  std::vector<Point> samples;
  for (const auto& [values, location] : rows) {
    const double time = to_time(values[0]);
    if (!samples.empty() && !(time > samples.back()[0]))
      throw InputError(location, fmt::format("the time {} is not later than the one before it. The times are "
                                             "the first column, unless another is headed 'time'",
                                             values[0]));
    samples.push_back({time, unit.to_si(values[1])});
  }
  return samples;
}

}  // namespace stencilsim::fdtd
