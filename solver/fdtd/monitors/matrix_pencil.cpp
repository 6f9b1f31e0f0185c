#include "solver/fdtd/monitors/matrix_pencil.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <numbers>

namespace stencilsim::fdtd {
namespace {

using Eigen::Index;
using Eigen::MatrixXcd;
using Eigen::VectorXcd;

constexpr Index longest_pencil = 250;

/// The eigenvalues of the samples' Gram matrix are squares, and so keep half the digits.
constexpr double gram_precision = 1e-14;

MatrixXcd least_squares(const MatrixXcd& matrix, const MatrixXcd& target) {
  return (matrix.adjoint() * matrix).ldlt().solve(matrix.adjoint() * target);
}

}  // namespace

std::vector<DampedWave> fit_damped_waves(std::span<const std::complex<double>> samples, double noise) {
  const auto count = std::ssize(samples);
  const Index length = std::min<Index>(count * 2 / 5, longest_pencil);
  if (length < 2) return {};
  const Eigen::Map<const VectorXcd> values(samples.data(), count);
  MatrixXcd windows(length + 1, count - length);
  for (Index start = 0; start < windows.cols(); ++start)
    windows.col(start) = values.segment(start, length + 1);

  // Each window is a sum of the waves' own windows, and a shift by one sample multiplies each by its factor.
  const Eigen::SelfAdjointEigenSolver<MatrixXcd> gram(windows * windows.adjoint());
  const double floor =
      std::max(gram_precision * gram.eigenvalues()[length], noise * noise * static_cast<double>(count));
  const Index waves = std::min((gram.eigenvalues().array() > floor).count(), length * 4 / 5);
  if (waves == 0) return {};
  const MatrixXcd span = gram.eigenvectors().rightCols(waves);
  const VectorXcd factors = Eigen::ComplexEigenSolver<MatrixXcd>(
                                least_squares(span.topRows(length), span.bottomRows(length)), false)
                                .eigenvalues();

  // A growing wave is counted from the last sample, so that it cannot overflow.
  const VectorXcd rates = factors.array().log();
  const auto anchor = [&](Index k) { return rates[k].real() > 0 ? static_cast<double>(count - 1) : 0.0; };
  MatrixXcd powers(count, waves);
  for (Index k = 0; k < waves; ++k) {
    for (Index n = 0; n < count; ++n)
      powers(n, k) = factors[k] == 0.0 ? 0 : std::exp(rates[k] * (static_cast<double>(n) - anchor(k)));
  }
  const MatrixXcd amplitudes = least_squares(powers, values);
  std::vector<DampedWave> found;
  for (Index k = 0; k < waves; ++k) {
    found.push_back({rates[k] / std::complex(0.0, 2 * std::numbers::pi),
                     amplitudes(k, 0) * std::exp(-rates[k] * anchor(k))});
  }
  return found;
}

}  // namespace stencilsim::fdtd
