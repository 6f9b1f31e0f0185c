#include "solver/cahn_hilliard/monitors/poisson.hpp"

#include <Eigen/SparseCholesky>

namespace stencilsim::cahn_hilliard {

/// The sparse LDLᵀ factorisation of −dx²·∇².
struct Poisson::Factor {
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver;
  double dx_squared = 0;
};

Poisson::Poisson(const Mesh& mesh, const Walls& walls, const DomainPieces& pieces)
    : factor_(std::make_unique<Factor>()) {
  const int width = mesh.x().cells;
  const auto cell_at = [&](std::int64_t place) {
    return Walls::Cell{static_cast<int>(place % width), static_cast<int>(place / width)};
  };
  std::vector<int> index_of(mesh.extent().cells(), -1);
  piece_capacities_.resize(pieces.count());
  std::vector<Eigen::Triplet<double>> entries;
  for (std::int64_t place = 0; place < mesh.extent().cells(); ++place) {
    const auto [x, y] = cell_at(place);
    const int piece = pieces.of(x, y);
    if (piece < 0) continue;
    const int i = index_of[place] = static_cast<int>(unknowns_.size());
    // Grounding one cell of a piece fixes the constant in ψ, and draws no current, since the sources cancel.
    if (piece_capacities_[piece] == 0) entries.emplace_back(i, i, 1);
    unknowns_.push_back({place, walls.capacity(x, y), piece});
    piece_capacities_[piece] += unknowns_.back().capacity;
  }
  for (int i = 0; i < std::ssize(unknowns_); ++i) {
    const auto [x, y] = cell_at(unknowns_[i].cell);
    const std::array apertures = walls.apertures(x, y);
    for (int face = 0; face < 4; ++face) {
      if (apertures[face] == 0) continue;
      const double conductance = apertures[face] * (face < 2 ? 1 : mesh.aspect());
      const Walls::Cell other = *walls.beyond({x, y}, face);
      entries.emplace_back(i, i, conductance);
      entries.emplace_back(i, index_of[other[1] * width + other[0]], -conductance);
    }
  }
  Eigen::SparseMatrix<double> matrix(std::ssize(unknowns_), std::ssize(unknowns_));
  matrix.setFromTriplets(entries.begin(), entries.end());
  factor_->solver.compute(matrix);
  factor_->dx_squared = mesh.x().spacing * mesh.x().spacing;
}

Poisson::~Poisson() = default;

double Poisson::energy_sum(std::span<const double> c) const {
  std::vector<double> means(piece_capacities_.size());
  for (const auto [cell, capacity, piece] : unknowns_)
    means[piece] += capacity * c[cell] / piece_capacities_[piece];
  Eigen::VectorXd sources(unknowns_.size());
  for (Eigen::Index i = 0; const auto [cell, capacity, piece] : unknowns_)
    sources[i++] = capacity * (c[cell] - means[piece]);
  return factor_->dx_squared * sources.dot(factor_->solver.solve(sources));
}

}  // namespace stencilsim::cahn_hilliard
