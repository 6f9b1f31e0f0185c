#include "solver/cahn_hilliard/monitors.hpp"
#include "solver/geometry/interpolation.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

MonitorPlan<Mixture> read_probe(Value& monitor, Setup& setup, Diagnostics& diagnostics) {
  const Mesh& mesh = setup.physics.mesh;
  const Point position = mesh.point_within(monitor["position"]);
  const auto sample = [along_x = between_centers(mesh.x(), position[0]),
                       along_y = between_centers(mesh.y(), position[1])](Mixture& mixture,
                                                                         std::vector<double>& rows) {
    for (const Mixture::FieldName field : {Mixture::c, Mixture::mu}) {
      double sum = 0;
      for (const Weighted y : along_y) {
        for (const Weighted x : along_x)
          sum += x.weight * y.weight * mixture.value_in_cell(field, x.index, y.index);
      }
      rows.push_back(sum);
    }
  };
  return sampled<Mixture>({"time", "c", "mu"}, read_timetable(monitor, setup.timeline(), diagnostics),
                          sample);
}

}  // namespace

MixtureMonitorKind probe_kind() {
  using namespace schema;
  return {variant("probe", Keys{required("position", point(), "where it is")} + schedule_keys(),
                  "c and mu at a point"),
          read_probe};
}

}  // namespace stencilsim::cahn_hilliard
