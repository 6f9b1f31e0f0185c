#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "solver/phase_field/monitors/drops.hpp"
#include "solver/phase_field/monitors/monitors.hpp"

namespace stencilsim::phase_field {
namespace {

using rules::Phase;

/// In cells.
struct PhaseSizes {
  double all = 0;
  /// What remains without the largest region in each connected piece of the domain.
  double broken_off = 0;
};

PhaseSizes sizes_of(Phase wanted, const std::vector<Drops::Drop>& drops) {
  PhaseSizes sizes;
  std::map<Drops::Index, double> largest;
  for (const auto [phase, cells, piece] : drops) {
    if (phase != wanted) continue;
    sizes.all += cells;
    sizes.broken_off += std::min(cells, largest[piece]);
    largest[piece] = std::max(cells, largest[piece]);
  }
  return sizes;
}

/// Without a threshold, the drops are the phase that is broken into pieces.
void measure_drops(PhaseField& model, int quantity, std::optional<double> threshold, const Mesh& mesh,
                   std::vector<double>& rows) {
  Drops finder(mesh, model.walls());
  model.for_phase_rows(quantity, threshold ? *threshold : model.midway(quantity),
                       [&](std::span<const Phase> row) { finder.add_row(row); });
  const std::vector<Drops::Drop> drops = finder.finish();
  const PhaseSizes low = sizes_of(Phase::low, drops);
  const PhaseSizes high = sizes_of(Phase::high, drops);
  const bool is_high = threshold || (high.broken_off == low.broken_off ? high.all <= low.all
                                                                       : high.broken_off > low.broken_off);
  double count = 0;
  double radii = 0;
  for (const Drops::Drop& drop : drops) {
    if (drop.phase != (is_high ? Phase::high : Phase::low)) continue;
    ++count;
    const double size_over_pi = drop.cells * mesh.cell_volume() / std::numbers::pi;
    radii += mesh.z ? std::cbrt(0.75 * size_over_pi) : std::sqrt(size_over_pi);
  }
  rows.insert(rows.end(),
              {count, count > 0 ? radii / count : 0, (is_high ? high : low).all / (low.all + high.all)});
}

MonitorPlan<PhaseField> read_droplets(Value& monitor, MonitorSetup& setup, Diagnostics& diagnostics) {
  setup.needs.phase_map = true;
  const char* const fraction = setup.spec.mesh.z ? "volume_fraction" : "area_fraction";
  return sampled<PhaseField>({"time", "count", "mean_radius", fraction},
                             read_timetable(monitor, setup.spec.timeline, diagnostics),
                             [quantity = setup.quantity_of(monitor), threshold = threshold_of(monitor),
                              mesh = setup.spec.mesh](PhaseField& model, std::vector<double>& rows) {
                               measure_drops(model, quantity, threshold, mesh, rows);
                             })
      .shown_as({Chart::Kind::history,
                 {{"time"}},
                 {{{"count"}, "1", true}, {{"mean_radius"}, "1", true}, {{fraction}}}});
}

}  // namespace

FieldMonitorKind droplets_kind(FieldChoice choice) {
  return {schema::variant(
              "droplets", pattern_keys(choice, true),
              choice == FieldChoice::any_field
                  ? "Records the number and size of the drops."
                  : "Records the number and size of the drops of whichever phase is broken into pieces."),
          read_droplets};
}

}  // namespace stencilsim::phase_field
