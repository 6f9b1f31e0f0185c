// Arnoldi's method with shift and invert. Metals make the weights negative, so no symmetric solver would do.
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
using Factors = Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>;

constexpr double converged = 1e-9;
/// Values of K² that are this near, relatively, count as one.
constexpr double degenerate = 1e-6;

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

using Profile = std::vector<std::complex<double>>;

Profile profile_of(const VectorXd& parts, Index size) {
  Profile profile;
  for (Index i = 0; i < size; ++i) profile.emplace_back(parts[i], parts.size() > size ? parts[size + i] : 0);
  return profile;
}

double peak_of(const Profile& profile) {
  return std::abs(std::ranges::max(profile, {}, [](std::complex<double> value) { return std::norm(value); }));
}

/// Scales a profile to a peak of 1, and turns its phase so that its first lobe is real and positive.
void turn_to_first_lobe(Profile& profile) {
  const double peak = peak_of(profile);
  auto lobe = std::ranges::find_if(profile,
                                   [&](std::complex<double> value) { return std::abs(value) > 1e-3 * peak; });
  while (lobe + 1 != profile.end() && (lobe[1] / lobe[0]).real() > 1) ++lobe;
  const std::complex<double> scale = std::conj(*lobe) / (std::abs(*lobe) * peak);
  for (std::complex<double>& value : profile) value *= scale;
}

/// Modes of one K², as of two like guides far apart, are made orthogonal. That leaves nothing of i·u beside
/// u, which are two solutions of the real problem.
void add_if_new(Mode mode, const CrossSection& section, std::vector<Mode>& modes) {
  const auto product = [&](const Profile& first, const Profile& second) {
    std::complex<double> sum;
    for (std::size_t i = 0; i < first.size(); ++i)
      sum += section.weights[i] * std::conj(first[i]) * second[i];
    return sum;
  };
  const double peak = peak_of(mode.profile);
  for (const auto& [wavenumber_squared, other] : modes) {
    if (std::abs(wavenumber_squared / mode.wavenumber_squared - 1) > degenerate) continue;
    const std::complex<double> overlap = product(other, mode.profile) / product(other, other);
    for (std::size_t i = 0; i < other.size(); ++i) mode.profile[i] -= overlap * other[i];
  }
  if (!(peak_of(mode.profile) > 1e-3 * peak)) return;
  turn_to_first_lobe(mode.profile);
  modes.push_back(std::move(mode));
}

/// Counts by Sylvester's law of inertia. No weight may be negative.
Index count_modes_above(const CrossSection& section, double wavenumber_squared) {
  const Factors factors(shifted_operator(section, wavenumber_squared));
  if (factors.info() != Eigen::Success) return -1;
  return (factors.vectorD().array() > 0).count() / parts_of(section) - std::ranges::count(section.weights, 0);
}

class Arnoldi {
 public:
  // The shift lies just above `top`, since a uniform section has a mode at the top itself.
  Arnoldi(const CrossSection& section, double top)
      : section_(section), shift_(1.001 * top), inverse_(shifted_operator(section, shift_)) {
    weights_.resize(inverse_.rows());
    for (Index i = 0; i < weights_.size(); ++i) weights_[i] = section.weights[i % section.weights.size()];
  }

  /// The modes that converge in a Krylov space of at most this size.
  [[nodiscard]] std::vector<Mode> run(Index size) const {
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
  [[nodiscard]] std::vector<Mode> ritz_modes(const MatrixXd& basis, const MatrixXd& projected,
                                             Index size) const {
    const Eigen::EigenSolver<MatrixXd> ritz(projected.topLeftCorner(size, size));
    std::vector<Mode> modes;
    for (Index k = 0; k < size; ++k) {
      const std::complex<double> value = ritz.eigenvalues()[k];
      const VectorXd vector = ritz.pseudoEigenvectors().col(k).normalized();
      const double error = projected(size, size - 1) * std::abs(vector[size - 1]) + std::abs(value.imag());
      if (error > converged * std::abs(value)) continue;
      add_if_new({shift_ + 1 / value.real(),
                  profile_of(basis.leftCols(size) * vector, std::ssize(section_.weights))},
                 section_, modes);
    }
    std::ranges::sort(modes, std::greater(), &Mode::wavenumber_squared);
    return modes;
  }

  const CrossSection& section_;
  double shift_;
  Factors inverse_;
  VectorXd weights_;
};

}  // namespace

std::vector<Mode> solve_modes(const CrossSection& section, const ModeSearch& search) {
  const Arnoldi arnoldi(section, search.top);
  const auto wanted_from = [&](int size) {
    std::vector<Mode> modes = arnoldi.run(parts_of(section) * (size + 4 * search.count));
    std::erase_if(modes, [&](const Mode& mode) {
      return mode.wavenumber_squared <= search.above || mode.wavenumber_squared >= search.below;
    });
    modes.resize(std::min<std::size_t>(modes.size(), search.count));
    return modes;
  };
  // A port solves at every frequency, so a small Krylov space is tried first. Without metal, a count of the
  // modes tells whether it was enough.
  if (std::ranges::min(section.weights) >= 0) {
    std::vector<Mode> modes = wanted_from(28);
    const double lowest =
        std::ssize(modes) == search.count ? modes.back().wavenumber_squared * (1 - degenerate) : search.above;
    if (count_modes_above(section, lowest) == std::ssize(modes)) return modes;
  }
  return wanted_from(120);
}

}  // namespace stencilsim::fdtd
