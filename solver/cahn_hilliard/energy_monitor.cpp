#include "solver/cahn_hilliard/monitors.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

MonitorPlan<Mixture> read_energy(Value& monitor, Setup& setup, Diagnostics& diagnostics) {
  return sampled<Mixture>({"time", "free_energy", "mass", "min", "max"},
                          read_timetable(monitor, setup.timeline(), diagnostics),
                          [](Mixture& mixture, std::vector<double>& rows) {
                            const auto [free_energy, mass, range] = mixture.totals();
                            rows.insert(rows.end(), {free_energy, mass, range.low, range.high});
                          })
      .shown_as({Chart::Kind::history, {{"time"}}, {{{"free_energy"}}, {{"max", "min"}, "1", false, "c"}}});
}

}  // namespace

MixtureMonitorKind energy_kind() {
  return {schema::variant("energy", schedule_keys(), "the free energy, the mass and the extremes of c"),
          read_energy};
}

}  // namespace stencilsim::cahn_hilliard
