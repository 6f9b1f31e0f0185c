// The equation's parameters, as a case gives them.
#pragma once

#include "kernels/transforms/mode_basis.hpp"
#include "solver/cahn_hilliard/physics/free_energy.hpp"
#include "solver/phase_field/domain/domain.hpp"

namespace stencilsim::cahn_hilliard {

/// The cosine of the contact angle at each wall. It is 0 where there is no such wall.
struct Wetting {
  std::array<double, wall_count> cosines{};

  [[nodiscard]] double strongest() const;
};

struct Physics {
  Mesh mesh;
  Wetting wetting;
  Domain domain;
  FreeEnergy energy;
  double kappa = 0;
  Formula mobility;
  /// kT.
  double thermal_noise = 0;
  double long_range = 0;
  Laplacian laplacian = Laplacian::five_point;
  /// The case's keys, for messages that come only once the initial field is known.
  Value keys;

  /// dx²·k² of the shortest wave.
  [[nodiscard]] double largest_eigenvalue() const;
  /// Under thermal noise, the most that a face moves in a step, of a cell's way to a singular end of f. A cut
  /// cell may hold as little as half of what a whole one does.
  [[nodiscard]] double confining_share() const {
    return (domain.cuts_cells() ? 0.12 : 0.24) * (2.0 / mesh.dimensions());
  }
  /// What keeps the equation from being diagonal among the Laplacian's modes, if anything does.
  [[nodiscard]] std::optional<std::string> obstacle_to_modes() const;
};

/// `boundary`, `free_energy`, `kappa`, `mobility` and their kin.
schema::Keys physics_keys();

Physics read_physics(Value& root, Diagnostics& diagnostics);

}  // namespace stencilsim::cahn_hilliard
