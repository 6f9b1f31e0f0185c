#pragma once

#include <memory>
#include <span>

#include "solver/phase_field/domain/pieces.hpp"

namespace stencilsim::cahn_hilliard {

using phase_field::DomainPieces;
using phase_field::Walls;

/// Solves −∇²ψ = c − mean on a domain, with a matrix that is factorised once on the host. Each connected
/// piece of the domain has its own mean.
class Poisson {
 public:
  /// Factorising this many cells takes about a minute, and over a gigabyte.
  static std::int64_t most_cells(const Mesh& mesh) { return mesh.z ? 1 << 16 : 1 << 21; }

  /// The walls have to outlive this.
  Poisson(const Mesh& mesh, const Walls& walls);
  ~Poisson();

  /// The sum of (c − mean)·ψ over the cells. `c` holds the whole grid, row by row.
  [[nodiscard]] double energy_sum(std::span<const double> c) const;

 private:
  struct Factor;

  [[nodiscard]] std::int64_t place_of(Walls::Cell cell) const { return cell[1] * width_ + cell[0]; }

  const Walls& walls_;
  DomainPieces pieces_;
  std::int64_t width_;
  /// The cells that hold material.
  std::vector<Walls::Cell> unknowns_;
  std::unique_ptr<Factor> factor_;
};

}  // namespace stencilsim::cahn_hilliard
