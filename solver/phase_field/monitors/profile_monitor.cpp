#include "solver/phase_field/monitors/monitors.hpp"

namespace stencilsim::phase_field {
namespace {

MonitorPlan<PhaseField> read_profile(Value& monitor, MonitorSetup& setup, Diagnostics& diagnostics) {
  const int quantity = setup.quantity_of(monitor);
  const std::string& along = monitor["along"].text();
  const int a = along.front() - 'x';
  if (a == 2) setup.spec.mesh.require_3d(monitor["along"], "is z, which needs a 3D grid");
  const Axis axis = setup.spec.mesh.axis(a);
  const auto sample = [=](PhaseField& model, std::vector<double>& rows) {
    const double time = take_back_time(rows);
    for (int i = 0; const double mean : model.profile(quantity, a))
      rows.insert(rows.end(), {time, axis.position(i++ + 0.5), mean});
  };
  const Timetable timetable = read_timetable(monitor, setup.spec.timeline, diagnostics);
  return sampled<PhaseField>({"time", along, "value"}, timetable, sample)
      .with_rows(timetable.size() * axis.cells)
      .shown_as({Chart::Kind::spectrum,
                 {{along}},
                 {{{"value"}, "1", false, setup.spec.fields[quantity].name}},
                 ChartAxis{{"time"}}});
}

}  // namespace

FieldMonitorKind profile_kind(const schema::Type& field) {
  using namespace schema;
  return {variant("profile",
                  Keys{optional("field", field, "What to average. The default is the first field."),
                       required("along", choice({"x", "y", "z"}), "The axis along which the profile runs.")} +
                      schedule_keys(),
                  "Records a field along one axis, as its mean over the others within the domain."),
          read_profile};
}

}  // namespace stencilsim::phase_field
