#include "solver/cahn_hilliard/monitors/poisson.hpp"

#include <Eigen/SparseCholesky>

namespace stencilsim::cahn_hilliard {

/// The sparse LDLᵀ factorisation of −dx²·∇².
struct Poisson::Factor {
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> solver;
  double dx_squared = 0;
};

Poisson::Poisson(const Mesh& mesh, const Walls& walls) : factor_(std::make_unique<Factor>()) {
  const int width = mesh.x().cells;
  std::vector<int> index_of(mesh.extent().cells(), -1);
  std::vector<Eigen::Triplet<double>> entries;
  const auto unknown_at = [&](Walls::Cell cell) {
    const std::int64_t place = std::int64_t{cell[1]} * width + cell[0];
    if (index_of[place] < 0) {
      index_of[place] = static_cast<int>(unknowns_.size());
      unknowns_.push_back(
          {place, walls.capacity(cell[0], cell[1]), static_cast<int>(piece_capacities_.size()) - 1});
      piece_capacities_.back() += unknowns_.back().capacity;
    }
    return index_of[place];
  };
  const auto cell_at = [&](std::int64_t place) {
    return Walls::Cell{static_cast<int>(place % width), static_cast<int>(place / width)};
  };
  const auto connect = [&](int i) {
    const Walls::Cell cell = cell_at(unknowns_[i].cell);
    const std::array apertures = walls.apertures(cell[0], cell[1]);
    for (int face = 0; face < 4; ++face) {
      if (apertures[face] == 0) continue;
      const double conductance = apertures[face] * (face < 2 ? 1 : mesh.aspect());
      entries.emplace_back(i, i, conductance);
      entries.emplace_back(i, unknown_at(*walls.beyond(cell, face)), -conductance);
    }
  };
  for (std::int64_t place = 0; place < mesh.extent().cells(); ++place) {
    const Walls::Cell seed = cell_at(place);
    if (index_of[place] >= 0 || !walls.contains(seed[0], seed[1])) continue;
    // Grounding one cell of a piece fixes the constant in ψ, and draws no current, since the sources cancel.
    piece_capacities_.push_back(0);
    const int first = unknown_at(seed);
    entries.emplace_back(first, first, 1);
    for (int i = first; i < std::ssize(unknowns_); ++i) connect(i);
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
