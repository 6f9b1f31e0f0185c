#include "solver/case/formula/lexer.hpp"
#include "solver/phase_field/monitors/monitors.hpp"

namespace stencilsim::phase_field {
namespace {

MonitorPlan<PhaseField> read_values(Value& monitor, MonitorSetup& setup, Diagnostics& diagnostics) {
  const Value& list = monitor["of"];
  std::vector<std::string> columns{"time"};
  std::vector<Expr> formulas;
  Chart chart{Chart::Kind::history, {{"time"}}};
  for (const Value& formula : list.items()) {
    diagnostics.attempt([&] {
      if (!is_formula_name(formula.key()) || formula.key() == "time")
        formula.fail("needs a name of letters, digits and '_' that begins with a letter, and is not 'time'");
      const Expr typed = setup.formulas.read(formula, FormulaReader::Place::values);
      formulas.push_back(within_limits(formula, [&] { return setup.system.discrete(typed); }));
    });
    columns.push_back(formula.key());
    chart.panels.push_back({{formula.key()}});
  }
  if (formulas.size() < list.items().size()) throw AlreadyReported();
  const auto measurement = within_limits(list, [&] {
    return std::make_shared<const Measurement>(setup.system, formulas, setup.spec.precision);
  });
  setup.needs.measurements.push_back(measurement);
  return sampled<PhaseField>(
             columns, read_timetable(monitor, setup.spec.timeline, diagnostics),
             [=](PhaseField& model, std::vector<double>& rows) { model.measure(*measurement, rows); })
      .shown_as(chart);
}

}  // namespace

FieldMonitorKind values_kind() {
  using namespace schema;
  Type formulas = named(open_formula());
  formulas.limits = {1, Measurement::most_reductions};
  return {variant("values",
                  Keys{required("of", formulas,
                                "The name and the formula of each column, such as {mass: integral(c)}.")} +
                      schedule_keys(),
                  "Records formulas of integrals, means and extremes over the domain."),
          read_values};
}

}  // namespace stencilsim::phase_field
