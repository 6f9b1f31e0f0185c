#include <numbers>

#include "solver/phase_field/monitors/monitors.hpp"
#include "solver/phase_field/monitors/spectrum.hpp"

namespace stencilsim::phase_field {
namespace {

MonitorPlan<PhaseField> read_structure_factor(Value& monitor, MonitorSetup& setup, Diagnostics& diagnostics) {
  ask_for_spectrum(monitor, setup.spec.mesh, setup.needs);
  const Mesh& mesh = setup.spec.mesh;
  const auto sample = [quantity = setup.quantity_of(monitor), width = ring_width(mesh),
                       scale = mesh.cell_volume() / static_cast<double>(mesh.extent().cells())](
                          PhaseField& model, std::vector<double>& rows) {
    const double time = take_back_time(rows);
    const std::vector<rules::PowerSums> rings = model.rings(quantity);
    for (int ring = 0; ring < std::ssize(rings); ++ring) {
      const rules::PowerSums& sums = rings[ring];
      if (sums.count > 0) rows.insert(rows.end(), {time, ring * width, scale * sums.power / sums.count});
    }
  };
  const Timetable timetable = read_timetable(monitor, setup.spec.timeline, diagnostics);
  return sampled<PhaseField>({"time", "k", "s"}, timetable, sample)
      .with_rows(timetable.size() * static_cast<double>(ring_count(mesh)))
      .shown_as({Chart::Kind::trace, {{"k"}, "1", true}, {{{"s"}, "1", true, "S"}}, ChartAxis{{"time"}}});
}

MonitorPlan<PhaseField> read_coarsening(Value& monitor, MonitorSetup& setup, Diagnostics& diagnostics) {
  ask_for_spectrum(monitor, setup.spec.mesh, setup.needs);
  const auto sample = [quantity = setup.quantity_of(monitor), threshold = threshold_of(monitor),
                       width = ring_width(setup.spec.mesh)](PhaseField& model, std::vector<double>& rows) {
    rules::PowerSums all;
    for (const rules::PowerSums& ring : model.rings(quantity)) all += ring;
    const double length =
        all.power > 0 ? 2 * std::numbers::pi * all.power / (width * all.power_times_k) : NAN;
    rows.insert(rows.end(),
                {length, model.interface_length(quantity, threshold ? *threshold : model.midway(quantity))});
  };
  return sampled<PhaseField>({"time", "length", "interface"},
                             read_timetable(monitor, setup.spec.timeline, diagnostics), sample)
      .shown_as({Chart::Kind::history, {{"time"}}, {{{"length"}, "1", true}, {{"interface"}, "1", true}}});
}

}  // namespace

void ask_for_spectrum(const Value& monitor, const Mesh& mesh, Needs& needs) {
  if (ring_count(mesh) > longest_side)
    monitor.fail("would need too many rings, since the grid's spacings differ so much");
  needs.spectrum = true;
}

FieldMonitorKind structure_factor_kind(FieldChoice choice) {
  return {schema::variant(
              "structure-factor", pattern_keys(choice, false),
              "Records the power spectrum, averaged over rings, or shells in 3D, of equal wave number."),
          read_structure_factor};
}

FieldMonitorKind coarsening_kind(FieldChoice choice) {
  return {schema::variant("coarsening", pattern_keys(choice, true),
                          "Records the pattern's characteristic length, and the total length of its "
                          "interfaces, or their area in 3D."),
          read_coarsening};
}

}  // namespace stencilsim::phase_field
