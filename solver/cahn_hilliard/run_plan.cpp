#include "solver/cahn_hilliard/run_plan.hpp"

#include "solver/cahn_hilliard/integrators/scheme.hpp"
#include "solver/cahn_hilliard/monitors/monitors.hpp"
#include "solver/cahn_hilliard/physics/advice.hpp"

namespace stencilsim::cahn_hilliard {
namespace {

/// The fields of a run, c and the potential included. For the method `auto`, the fewest that it may need.
int count_fields(const Physics& physics, const std::string& method) {
  int of_method = method == "etdrk4" ? etdrk4_fields : rkc_fields;
  if (method == "euler" || physics.thermal_noise > 0) of_method = 1;
  return 2 + of_method + (physics.laplacian == Laplacian::spectral ? spectral_fields : 0);
}

Slab slab_for(const Setup& setup, const Team& team) {
  if (team.size() > 1 && setup.physics.laplacian == Laplacian::spectral)
    setup.physics.keys["laplacian"].fail(
        "'spectral' cannot be split over ranks; use five-point, or run without mpirun");
  if (team.size() > 1 && setup.stepping.method == "etdrk4")
    setup.stepping.keys["method"].fail("'etdrk4' cannot be split over ranks; use rkc, or run without mpirun");
  return Slab::part_of(setup.physics.mesh.y().cells, team.rank(), team.size(), usual_halo);
}

Memory place(const Setup& setup, const std::string& method, double bytes, const Device& device) {
  const std::string grid = setup.physics.mesh.describe();
  if (method != "etdrk4" && setup.physics.laplacian != Laplacian::spectral)
    return device.place_fields(grid, bytes);
  device.require_memory(grid + ", whose transforms take it whole,", bytes, 0);
  return Memory::device;
}

/// Refuses a grid that is too large before anything is worked out for each cell.
double checked_field_bytes(const Setup& setup, const Slab& slab, Precision precision, const Device& device) {
  const double bytes =
      static_cast<double>(Grid::field_size({setup.physics.mesh.x().cells, slab.stored().count})) *
      bytes_of(precision);
  place(setup, setup.stepping.method, bytes * count_fields(setup.physics, setup.stepping.method), device);
  return bytes;
}

std::optional<std::string> obstacle_to_transforms(const Physics& physics, double field_bytes,
                                                  const Device& device) {
  if (device.team().size() > 1) return "etdrk4 cannot be split over ranks";
  if (device.must_stream(field_bytes * count_fields(physics, "etdrk4")))
    return "etdrk4 would not fit into the GPU's memory";
  return std::nullopt;
}

/// With several pieces, every cell needs its mean_offset.
FeatureMap features_of(const Walls& walls, const std::optional<DomainPieces>& pieces, const Slab& slab) {
  FeatureMap features = walls.features(slab);
  if (pieces && pieces->count() > 1) {
    features.mark({0, 0, features.extent().width, features.extent().height},
                  rules::CahnHilliardLayout::walled | rules::CahnHilliardLayout::cut);
  }
  return features;
}

}  // namespace

RunPlan::RunPlan(const Setup& of, Precision precision, const Device& device, Diagnostics& diagnostics)
    : setup(of),
      slab(slab_for(of, device.team())),
      field_bytes(checked_field_bytes(of, slab, precision, device)),
      walls(of.physics.mesh, of.physics.domain, device.options().threads),
      pieces(of.physics.long_range > 0 && !of.physics.domain.is_whole_grid()
                 ? std::optional(DomainPieces(of.physics.mesh, walls))
                 : std::nullopt),
      initial(of.initial, of.physics.mesh, walls, device),
      scales(of.physics, initial.summary()),
      stepping(
          settle(of.stepping, scales, obstacle_to_transforms(of.physics, field_bytes, device), diagnostics)),
      features(features_of(walls, pieces, slab)),
      device_bytes(field_bytes * count_fields(of.physics, stepping.method) +
                   static_cast<double>(Grid::field_size(features, rules::CahnHilliardLayout::walled) +
                                       2 * Grid::field_size(features, rules::CahnHilliardLayout::cut)) *
                       bytes_of(precision) +
                   (of.needs_phase_map ? field_bytes / bytes_of(precision) : 0)),
      memory(place(of, stepping.method, device_bytes, device)) {
  advise(scales, initial, walls, diagnostics);
  check_probes(setup, walls);
}

}  // namespace stencilsim::cahn_hilliard
