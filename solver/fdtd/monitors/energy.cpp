#include "solver/fdtd/monitors/kinds.hpp"

namespace stencilsim::fdtd {
namespace {

MonitorPlan<WaveModel> read_energy(Value& monitor, Study& study, Diagnostics& diagnostics) {
  return sampled<WaveModel>({"time", "energy"}, read_timetable(monitor, study.spec.timeline, diagnostics),
                            [](WaveModel& model, std::vector<double>& rows) {
                              rows.push_back(model.fields().energy().stored);
                            })
      .shown_as({Chart::Kind::history, study.spec.time_axis(), {{{"energy"}, study.spec.unit("J/m"), true}}});
}

}  // namespace

WaveMonitorKind energy_kind() {
  return {schema::variant("energy", schedule_keys(), "Records the field energy outside the absorber."),
          read_energy};
}

}  // namespace stencilsim::fdtd
