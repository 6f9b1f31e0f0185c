#include <numbers>

#include "solver/cahn_hilliard/monitors/monitors.hpp"
#include "solver/cahn_hilliard/monitors/spectrum.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

MonitorPlan<Mixture> read_structure_factor(Value& monitor, Setup& setup, Diagnostics& diagnostics) {
  ask_for_spectrum(monitor, setup);
  const Mesh& mesh = setup.physics.mesh;
  const auto sample = [width = ring_width(mesh),
                       scale = mesh.cell_area() / static_cast<double>(mesh.extent().cells())](
                          Mixture& mixture, std::vector<double>& rows) {
    // The caller has begun one row with the time. Take that back, since each ring gets a row of its own.
    const double time = rows.back();
    rows.pop_back();
    const std::vector<rules::PowerSums> rings = mixture.rings();
    for (int ring = 0; ring < std::ssize(rings); ++ring) {
      const rules::PowerSums& sums = rings[ring];
      if (sums.count > 0) rows.insert(rows.end(), {time, ring * width, scale * sums.power / sums.count});
    }
  };
  const Timetable timetable = read_timetable(monitor, setup.timeline(), diagnostics);
  return sampled<Mixture>({"time", "k", "s"}, timetable, sample)
      .with_rows(timetable.size() * static_cast<double>(ring_count(mesh)))
      .shown_as({Chart::Kind::trace, {{"k"}, "1", true}, {{{"s"}, "1", true, "S"}}, ChartAxis{{"time"}}});
}

MonitorPlan<Mixture> read_coarsening(Value& monitor, Setup& setup, Diagnostics& diagnostics) {
  ask_for_spectrum(monitor, setup);
  const auto sample = [width = ring_width(setup.physics.mesh)](Mixture& mixture, std::vector<double>& rows) {
    rules::PowerSums all;
    for (const rules::PowerSums& ring : mixture.rings()) all += ring;
    const double length =
        all.power > 0 ? 2 * std::numbers::pi * all.power / (width * all.power_times_k) : NAN;
    rows.insert(rows.end(), {length, mixture.interface_length()});
  };
  return sampled<Mixture>({"time", "length", "interface"},
                          read_timetable(monitor, setup.timeline(), diagnostics), sample)
      .shown_as({Chart::Kind::history, {{"time"}}, {{{"length"}, "1", true}, {{"interface"}, "1", true}}});
}

}  // namespace

void ask_for_spectrum(const Value& monitor, Setup& setup) {
  if (ring_count(setup.physics.mesh) > longest_side)
    monitor.fail("would need too many rings, since the grid's spacings differ so much");
  setup.needs_spectrum = true;
}

MixtureMonitorKind structure_factor_kind() {
  return {schema::variant("structure-factor", schedule_keys(),
                          "Records the power spectrum of c, averaged over rings of equal wave number."),
          read_structure_factor};
}

MixtureMonitorKind coarsening_kind() {
  return {
      schema::variant("coarsening", schedule_keys(),
                      "Records the pattern's characteristic length, and the total length of its interfaces."),
      read_coarsening};
}

}  // namespace stencilsim::cahn_hilliard
