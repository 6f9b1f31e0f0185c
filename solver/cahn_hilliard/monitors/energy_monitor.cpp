#include <fmt/format.h>

#include "solver/cahn_hilliard/monitors/monitors.hpp"
#include "solver/cahn_hilliard/monitors/poisson.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

void ask_for_long_range_energy(const Value& monitor, Setup& setup, Diagnostics& diagnostics) {
  const Physics& physics = setup.physics;
  const auto leave_out = [&](std::string_view reason) {
    monitor.warn(diagnostics,
                 fmt::format("leaves long_range out of free_energy, which may therefore rise: {}", reason));
  };
  if (!physics.mobility.is_constant())
    return leave_out("with a mobility that depends on c, that term has no energy");
  if (physics.domain.is_whole_grid()) {
    ask_for_spectrum(monitor, setup);
  } else if (physics.mesh.extent().cells() > Poisson::most_cells) {
    return leave_out(
        fmt::format("with a domain, that term is worked out for {} cells at most", Poisson::most_cells));
  }
  setup.needs_long_range_energy = true;
}

MonitorPlan<Mixture> read_energy(Value& monitor, Setup& setup, Diagnostics& diagnostics) {
  if (setup.physics.long_range > 0) ask_for_long_range_energy(monitor, setup, diagnostics);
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
  return {
      schema::variant("energy", schedule_keys(), "Records the free energy, the mass and the extremes of c."),
      read_energy};
}

}  // namespace stencilsim::cahn_hilliard
