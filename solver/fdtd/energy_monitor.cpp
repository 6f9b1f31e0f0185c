#include "solver/fdtd/monitors.hpp"

namespace stencilsim::fdtd {
namespace {

MonitorPlan<WaveModel> read_energy(Value& monitor, Setup& setup, Diagnostics& diagnostics) {
  return sampled<WaveModel>(
      {"time", "energy"}, read_timetable(monitor, setup.clock.timeline(), diagnostics),
      [](WaveModel& model, std::vector<double>& rows) { rows.push_back(model.energy()); });
}

}  // namespace

WaveMonitorKind energy_kind() {
  return {schema::variant("energy", schedule_keys(), "the field energy outside the absorber"), read_energy};
}

}  // namespace stencilsim::fdtd
