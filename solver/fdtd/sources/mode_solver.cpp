// Arnoldi's method on the shifted inverse. Metals make the weights negative, so no symmetric solver would do.
#include "solver/fdtd/sources/mode_solver.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>

#include "kernels/core/philox.hpp"

namespace stencilsim::fdtd {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double converged = 1e-9;

Eigen::SparseMatrix<double> shifted_operator(const CrossSection& section, double shift) {
  const auto size = static_cast<int>(section.weights.size());
  std::vector<Eigen::Triplet<double>> entries;
  for (int i = 0; i < size; ++i) {
    const int next = (i + 1) % size;
    if (section.weights[i] == 0) {
      entries.emplace_back(i, i, 1);
      continue;
    }
    entries.emplace_back(
        i, i, section.potentials[i] - section.links[i] - section.links[i + 1] - shift * section.weights[i]);
    if ((next == 0 && !section.is_ring) || section.weights[next] == 0) continue;
    entries.emplace_back(i, next, section.links[i + 1]);
    entries.emplace_back(next, i, section.links[i + 1]);
  }
  Eigen::SparseMatrix<double> matrix(size, size);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

std::vector<double> signed_by_first_lobe(const VectorXd& profile) {
  const double peak = profile.cwiseAbs().maxCoeff();
  const double lobe =
      *std::ranges::find_if(profile, [&](double value) { return std::abs(value) > 1e-3 * peak; });
  const VectorXd scaled = profile / std::copysign(peak, lobe);
  return {scaled.begin(), scaled.end()};
}

}  // namespace

std::vector<Mode> solve_modes(const CrossSection& section, double top, int count) {
  const Eigen::Map<const VectorXd> weights(section.weights.data(), std::ssize(section.weights));
  // Just above, since a uniform section has a mode at the top itself.
  const double shift = 1.001 * top;
  const Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> inverse(shifted_operator(section, shift));
  const auto apply = [&](const VectorXd& u) -> VectorXd { return inverse.solve(weights.cwiseProduct(u)); };

  Index size = std::min<Index>((weights.array() != 0).count(), 120 + 4 * count);
  if (size == 0 || inverse.info() != Eigen::Success) return {};
  MatrixXd basis = MatrixXd::Zero(weights.size(), size + 1);
  MatrixXd projected = MatrixXd::Zero(size + 1, size);
  for (Index i = 0; i < weights.size(); ++i)
    basis(i, 0) = weights[i] == 0 ? 0 : philox(0, i, 0).word[0] - 2e9;
  basis.col(0).normalize();
  for (Index j = 0; j < size; ++j) {
    VectorXd next = apply(basis.col(j));
    const double length = next.norm();
    for (int pass = 0; pass < 2; ++pass) {
      const VectorXd overlap = basis.leftCols(j + 1).transpose() * next;
      next -= basis.leftCols(j + 1) * overlap;
      projected.col(j).head(j + 1) += overlap;
    }
    projected(j + 1, j) = next.norm();
    if (next.norm() <= 1e-13 * length) size = j + 1;
    basis.col(j + 1) = next.normalized();
  }

  const Eigen::EigenSolver<MatrixXd> ritz(projected.topLeftCorner(size, size));
  std::vector<Mode> modes;
  for (Index k = 0; k < size; ++k) {
    const std::complex<double> value = ritz.eigenvalues()[k];
    const VectorXd vector = ritz.pseudoEigenvectors().col(k).normalized();
    if (value.imag() != 0 ||
        projected(size, size - 1) * std::abs(vector[size - 1]) > converged * std::abs(value))
      continue;
    modes.push_back({shift + 1 / value.real(), signed_by_first_lobe(basis.leftCols(size) * vector)});
  }
  std::ranges::sort(modes, std::greater(), &Mode::wavenumber_squared);

  return modes;
}

}  // namespace stencilsim::fdtd
