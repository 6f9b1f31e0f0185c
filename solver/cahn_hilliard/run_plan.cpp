#include "solver/cahn_hilliard/run_plan.hpp"

#include "solver/cahn_hilliard/integrators/right_hand_side.hpp"
#include "solver/cahn_hilliard/physics/advice.hpp"
#include "solver/phase_field/domain/pieces.hpp"
#include "solver/phase_field/model_base.hpp"
#include "solver/phase_field/monitors/monitors.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

/// The fields of a run, c and the potential included. For the method `auto`, the fewest that it may need.
int count_fields(const Physics& physics, const std::string& method) {
  int of_method = method == "etdrk4" ? etdrk4_fields : rkc_states;
  if (method == "euler" || physics.thermal_noise > 0) of_method = euler_states(false);
  return 2 + of_method + (physics.laplacian == Laplacian::spectral ? spectral_fields : 0);
}

void check_ranks(const Setup& setup, const Team& team) {
  if (team.size() > 1 && setup.physics.laplacian == Laplacian::spectral)
    setup.physics.keys["laplacian"].fail(
        "'spectral' cannot be split over ranks; use five-point, or run without mpirun");
  if (team.size() > 1 && setup.stepping.method == "etdrk4")
    setup.stepping.keys["method"].fail("'etdrk4' cannot be split over ranks; use rkc, or run without mpirun");
}

Memory place(const Setup& setup, const std::string& method, double bytes, const Device& device) {
  const std::string grid = setup.physics.mesh.describe();
  if (method != "etdrk4" && setup.physics.laplacian != Laplacian::spectral)
    return device.place_fields(grid, bytes);
  device.require_memory(grid + ", whose transforms take it whole,", bytes, 0);
  return Memory::device;
}

GridPlan plan_grid(const Setup& setup, Precision precision, const Device& device) {
  const Physics& physics = setup.physics;
  const int fields = count_fields(physics, setup.stepping.method);
  check_ranks(setup, device.team());
  if (physics.domain.is_whole_grid())
    place(setup, setup.stepping.method, fields * GridPlan::bytes_of_field(physics.mesh, precision, device),
          device);
  return {physics.mesh, physics.domain, precision, fields, device};
}

std::optional<std::string> obstacle_to_transforms(const Physics& physics, double field_bytes,
                                                  const Device& device) {
  if (device.team().size() > 1) return "etdrk4 cannot be split over ranks";
  if (device.must_stream(field_bytes * count_fields(physics, "etdrk4")))
    return "etdrk4 would not fit into the GPU's memory";
  return std::nullopt;
}

/// See CellFact::mean_offset. Empty unless the long-range term acts in several pieces.
std::function<double(int, int)> mean_offsets(const Physics& physics, const GridPlan& grid,
                                             const InitialField& initial) {
  if (physics.long_range == 0 || physics.domain.is_whole_grid()) return {};
  const auto pieces = std::make_shared<const DomainPieces>(physics.mesh, *grid.walls);
  if (pieces->count() == 1) return {};
  return [pieces, means = pieces->means(std::cref(initial)), mean = initial.summary().mean](int x, int y) {
    return pieces->of(x, y) < 0 ? 0 : means[pieces->of(x, y)] - mean;
  };
}

}  // namespace

RunPlan::RunPlan(const Setup& of, Precision precision, const Device& device, Diagnostics& diagnostics)
    : setup(of),
      grid(plan_grid(of, precision, device)),
      initial(of.initial, of.physics.mesh, *grid.walls, device),
      scales(of.physics, initial.summary()),
      stepping(settle(of.stepping, scales, obstacle_to_transforms(of.physics, grid.field_bytes, device),
                      diagnostics)) {
  grid.mean_offset = mean_offsets(of.physics, grid, initial);
  rules = within_limits(of.physics.keys["free_energy"], [&] {
    return std::make_shared<const MixtureRules>(scales, precision, stepping.method, bool(grid.mean_offset));
  });
  std::vector<const RuleProgram*> programs = rules->all();
  std::ranges::copy(of.needs.rules(), std::back_inserter(programs));
  device_bytes = grid.field_bytes * count_fields(of.physics, stepping.method) +
                 grid.bytes_of_constants(programs) + bytes_for_monitors(of.needs, grid);
  memory = place(of, stepping.method, device_bytes, device);
  advise(scales, initial, *grid.walls, diagnostics);
  check_probes(of.needs, grid.mesh, *grid.walls);
}

}  // namespace stencilsim::cahn_hilliard
