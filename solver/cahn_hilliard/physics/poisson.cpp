#include "solver/cahn_hilliard/physics/poisson.hpp"

#include <Eigen/SparseCholesky>

namespace stencilsim::cahn_hilliard {

/// The sparse LDLᵀ factorisation of −dx²·∇².
struct Poisson::Factor {
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver;
  double dx_squared = 0;
};

Poisson::Poisson(const Mesh& mesh, const Walls& walls)
    : walls_(walls), pieces_(mesh, walls_), width_(mesh.x().cells), factor_(std::make_unique<Factor>()) {
  std::vector<int> index_of(mesh.extent().cells(), -1);
  std::vector<bool> is_grounded(pieces_.count());
  std::vector<Eigen::Triplet<double>> entries;
  for (int y = 0; y < mesh.extent().height; ++y) {
    for (int x = 0; x < width_; ++x) {
      const int piece = pieces_.of(x, y);
      if (piece < 0) continue;
      const int i = index_of[place_of({x, y})] = static_cast<int>(unknowns_.size());
      // Grounding one cell of a piece fixes the constant in ψ, and draws no current, since the sources
      // cancel.
      if (!is_grounded[piece]) entries.emplace_back(i, i, 1);
      is_grounded[piece] = true;
      unknowns_.push_back({x, y});
    }
  }
  for (int i = 0; i < std::ssize(unknowns_); ++i) {
    const std::array apertures = walls_.apertures(unknowns_[i]);
    for (const int face : phase_field::all_faces) {
      if (apertures[face] == 0) continue;
      const double conductance = apertures[face] * mesh.aspect(phase_field::axis_of(face));
      entries.emplace_back(i, i, conductance);
      entries.emplace_back(i, index_of[place_of(*walls_.beyond(unknowns_[i], face))], -conductance);
    }
  }
  Eigen::SparseMatrix<double> matrix(std::ssize(unknowns_), std::ssize(unknowns_));
  matrix.setFromTriplets(entries.begin(), entries.end());
  factor_->solver.compute(matrix);
  factor_->dx_squared = mesh.x().spacing * mesh.x().spacing;
}

Poisson::~Poisson() = default;

double Poisson::energy_sum(std::span<const double> c) const {
  const std::vector<double> means = pieces_.means([&](int x, int y) { return c[place_of({x, y})]; });
  Eigen::VectorXd sources(unknowns_.size());
  for (Eigen::Index i = 0; const auto [x, y] : unknowns_)
    sources[i++] = walls_.capacity(x, y) * (c[place_of({x, y})] - means[pieces_.of(x, y)]);
  return factor_->dx_squared * sources.dot(factor_->solver.solve(sources));
}

}  // namespace stencilsim::cahn_hilliard
