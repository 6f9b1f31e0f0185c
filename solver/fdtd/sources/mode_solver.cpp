// Arnoldi's method on the shifted inverse. Metals make the weights negative, so no symmetric solver would do.
// A complex mode is solved as its real parts, followed by its imaginary parts.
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

int parts_of(const CrossSection& section) { return section.ring_phase.imag() == 0 ? 1 : 2; }

Eigen::SparseMatrix<double> shifted_operator(const CrossSection& section, double shift) {
  const auto size = static_cast<int>(section.weights.size());
  const int parts = parts_of(section);
  std::vector<Eigen::Triplet<double>> entries;
  const auto add = [&](int row, int column, std::complex<double> value) {
    for (int part = 0; part < parts; ++part)
      entries.emplace_back(part * size + row, part * size + column, value.real());
    if (value.imag() == 0) return;
    entries.emplace_back(row, size + column, -value.imag());
    entries.emplace_back(size + row, column, value.imag());
  };
  for (int i = 0; i < size; ++i) {
    const int next = (i + 1) % size;
    if (section.weights[i] == 0) {
      add(i, i, 1);
      continue;
    }
    add(i, i, section.potentials[i] - section.links[i] - section.links[i + 1] - shift * section.weights[i]);
    const std::complex<double> link = section.links[i + 1] * (next == 0 ? section.ring_phase : 1);
    if (link == 0.0 || section.weights[next] == 0) continue;
    add(i, next, link);
    add(next, i, std::conj(link));
  }
  Eigen::SparseMatrix<double> matrix(parts * size, parts * size);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

/// With a peak of 1.
std::vector<std::complex<double>> profile_of(const VectorXd& parts, Index size) {
  std::vector<std::complex<double>> profile;
  for (Index i = 0; i < size; ++i) profile.emplace_back(parts[i], parts.size() > size ? parts[size + i] : 0);
  const auto height = [](std::complex<double> value) { return std::abs(value); };
  const double peak = height(std::ranges::max(profile, {}, height));
  auto lobe =
      std::ranges::find_if(profile, [&](std::complex<double> value) { return height(value) > 1e-3 * peak; });
  while (lobe + 1 != profile.end() && (lobe[1] / lobe[0]).real() > 1) ++lobe;
  const std::complex<double> scale = std::conj(*lobe) / (height(*lobe) * peak);
  for (std::complex<double>& value : profile) value *= scale;
  return profile;
}

/// u and i·u are two solutions of the real problem.
bool is_same_mode(const Mode& a, const Mode& b, const CrossSection& section) {
  const auto product = [&](const Mode& first, const Mode& second) {
    std::complex<double> sum;
    for (std::size_t i = 0; i < section.weights.size(); ++i)
      sum += section.weights[i] * std::conj(first.profile[i]) * second.profile[i];
    return std::abs(sum);
  };
  return parts_of(section) == 2 && std::pow(product(a, b), 2) > product(a, a) * product(b, b) / 2;
}

class Arnoldi {
 public:
  struct Outcome {
    std::vector<Mode> modes;
    /// The highest K² that a mode which has not converged may have.
    double doubt = -HUGE_VAL;
  };

  // The shift lies just above, since a uniform section has a mode at the top itself.
  Arnoldi(const CrossSection& section, double top)
      : section_(section), shift_(1.001 * top), inverse_(shifted_operator(section, shift_)) {
    weights_.resize(inverse_.rows());
    for (Index i = 0; i < weights_.size(); ++i) weights_[i] = section.weights[i % section.weights.size()];
  }

  /// From a Krylov space of at most this size.
  [[nodiscard]] Outcome run(Index size) const {
    size = std::min<Index>(size, (weights_.array() != 0).count());
    if (size == 0 || inverse_.info() != Eigen::Success) return {};
    MatrixXd basis = MatrixXd::Zero(weights_.size(), size + 1);
    MatrixXd projected = MatrixXd::Zero(size + 1, size);
    for (Index i = 0; i < weights_.size(); ++i)
      basis(i, 0) = weights_[i] == 0 ? 0 : philox(0, i, 0).word[0] - 2e9;
    basis.col(0).normalize();
    for (Index j = 0; j < size; ++j) {
      VectorXd next = inverse_.solve(weights_.cwiseProduct(basis.col(j)));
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
    return ritz_modes(basis, projected, size);
  }

 private:
  [[nodiscard]] Outcome ritz_modes(const MatrixXd& basis, const MatrixXd& projected, Index size) const {
    const Eigen::EigenSolver<MatrixXd> ritz(projected.topLeftCorner(size, size));
    Outcome outcome;
    for (Index k = 0; k < size; ++k) {
      const std::complex<double> value = ritz.eigenvalues()[k];
      const VectorXd vector = ritz.pseudoEigenvectors().col(k).normalized();
      const double error = projected(size, size - 1) * std::abs(vector[size - 1]) + std::abs(value.imag());
      if (error > converged * std::abs(value)) {
        outcome.doubt = std::max(outcome.doubt, shift_ - 1 / (std::abs(value) + 10 * error));
        continue;
      }
      Mode mode{shift_ + 1 / value.real(),
                profile_of(basis.leftCols(size) * vector, std::ssize(section_.weights))};
      if (std::ranges::none_of(outcome.modes,
                               [&](const Mode& other) { return is_same_mode(mode, other, section_); }))
        outcome.modes.push_back(std::move(mode));
    }
    std::ranges::sort(outcome.modes, std::greater(), &Mode::wavenumber_squared);
    return outcome;
  }

  const CrossSection& section_;
  double shift_;
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> inverse_;
  VectorXd weights_;
};

}  // namespace

std::vector<Mode> solve_modes(const CrossSection& section, const ModeSearch& search) {
  const Arnoldi arnoldi(section, search.top);
  const auto wanted_from = [&](int size) {
    Arnoldi::Outcome outcome = arnoldi.run(parts_of(section) * (size + 4 * search.count));
    std::erase_if(outcome.modes, [&](const Mode& mode) {
      return mode.wavenumber_squared <= search.above || mode.wavenumber_squared >= search.below;
    });
    return outcome;
  };
  // A port solves at every frequency. A small space mostly does, unless a metal puts modes far above the top.
  const auto is_negative = [](double value) { return value < 0; };
  if (std::ranges::none_of(section.weights, is_negative) &&
      std::ranges::none_of(section.links, is_negative)) {
    const auto [modes, doubt] = wanted_from(28);
    if (doubt <
        (std::ssize(modes) >= search.count ? modes[search.count - 1].wavenumber_squared : search.above))
      return modes;
  }
  return wanted_from(120).modes;
}

}  // namespace stencilsim::fdtd
