#include "solver/fdtd/design/wave_objective.hpp"

#include <fmt/format.h>

#include <cmath>

#include "solver/case/text/words.hpp"

namespace stencilsim::fdtd {
namespace {

using design::Objective;

/// Adds the columns by which a formula can tell the frequencies apart.
Measurands with_frequencies(Measurands own) {
  own.columns.insert(own.columns.end(), {"frequency", "wavelength"});
  own.measure = [measure = own.measure, request = own.requests.front()](WaveModel& model) {
    Measurands::Table table = measure(model);
    const Setup& setup = model.setup();
    for (std::size_t f = 0;
         const double frequency : setup.recording.spectra()[request].sampling.frequencies) {
      table[f].insert(table[f].end(), {{frequency}, {setup.space.vacuum.speed / frequency}});
      ++f;
    }
    return table;
  };
  return own;
}

Measurands measurands_for(const Objective::Variable& variable, const Value& monitors, const Study& study) {
  const std::string name = in_quotes(variable.monitor);
  const auto found = study.measurands.find(variable.monitor);
  if (found == study.measurands.end()) {
    std::vector<std::string> names;
    for (const Value& monitor : monitors.items()) names.push_back(monitor["name"].text());
    variable.fail(std::ranges::count(names, variable.monitor) > 0
                      ? fmt::format("the monitor {} is no port, flux, phasor or ldos", name)
                      : fmt::format("there is no monitor {}{}", name, suggestion(variable.monitor, names)));
  }
  Measurands measurands = with_frequencies(found->second);
  if (!measurands.obstacle.empty())
    variable.fail(fmt::format("the monitor {} {}", name, measurands.obstacle));
  if (std::ranges::count(measurands.columns, variable.column) == 0) {
    variable.fail(fmt::format("the monitor {} has no column {} for an objective{}", name,
                              in_quotes(variable.column), suggestion(variable.column, measurands.columns)));
  }
  return measurands;
}

Objective::Table values_of(const Measurands::Table& observables) {
  Objective::Table values;
  for (const std::vector<Observable>& row : observables)
    std::ranges::transform(row, std::back_inserter(values.emplace_back()), &Observable::value);
  return values;
}

}  // namespace

WaveObjective::WaveObjective(const Value& keys, const Value& monitors, const Study& study)
    : formulas_(keys["maximize"]), objective_(keys) {
  const auto frequencies_of = [&](const Objective::Variable& variable) {
    return study.main.recording.spectra()[monitors_.at(variable.monitor).requests.front()]
        .sampling.frequencies;
  };
  const auto is_same = [](double a, double b) { return std::abs(a - b) <= 1e-12 * a; };
  const Objective::Variable& first = objective_.variables().front();
  for (const Objective::Variable& variable : objective_.variables()) {
    monitors_.emplace(variable.monitor, measurands_for(variable, monitors, study));
    if (!std::ranges::equal(frequencies_of(variable), frequencies_of(first), is_same)) {
      variable.fail(fmt::format("the monitors {} and {} must have the same frequencies, in the same order",
                                in_quotes(first.monitor), in_quotes(variable.monitor)));
    }
  }
}

std::vector<int> WaveObjective::requests() const {
  std::vector<int> all;
  for (const auto& [name, measurands] : monitors_)
    std::ranges::copy(measurands.requests, std::back_inserter(all));
  return all;
}

Measurands::Table WaveObjective::measure(WaveModel& model) const {
  std::map<std::string, Measurands::Table> tables;
  for (const auto& [name, measurands] : monitors_) tables[name] = measurands.measure(model);
  Measurands::Table observables(tables.begin()->second.size());
  for (const Objective::Variable& variable : objective_.variables()) {
    const std::vector<std::string>& columns = monitors_.at(variable.monitor).columns;
    const auto column = std::ranges::find(columns, variable.column) - columns.begin();
    for (std::size_t f = 0; f < observables.size(); ++f)
      observables[f].push_back(std::move(tables[variable.monitor][f][column]));
  }
  return observables;
}

double WaveObjective::value_in(WaveModel& model) const {
  return objective_.at(values_of(measure(model))).value;
}

std::optional<WaveObjective::Linearised> WaveObjective::linearised_in(WaveModel& model,
                                                                      Objective::Kinks kinks) const {
  const Measurands::Table observables = measure(model);
  Linearised found{objective_.at(values_of(observables), kinks), {}};
  bool is_finite = std::isfinite(found.outcome.smooth);
  for (std::size_t f = 0; f < observables.size(); ++f) {
    std::vector<Slope>& slopes = found.slopes.emplace_back();
    for (std::size_t v = 0; v < observables[f].size(); ++v) {
      if (const double weight = found.outcome.slopes[f][v]; weight != 0)
        add_slopes(observables[f][v].slopes, weight, slopes);
    }
    is_finite &=
        std::ranges::all_of(slopes, [](const Slope& slope) { return std::isfinite(std::abs(slope.weight)); });
  }
  return is_finite ? std::optional(found) : std::nullopt;
}

}  // namespace stencilsim::fdtd
