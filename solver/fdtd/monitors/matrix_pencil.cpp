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
constexpr std::complex<double> full_turn(0, 2 * std::numbers::pi);

/// The eigenvalues of the samples' Gram matrix are squares, and so keep half the digits.
constexpr double gram_precision = 1e-14;

MatrixXcd least_squares(const MatrixXcd& matrix, const MatrixXcd& target) {
  return (matrix.adjoint() * matrix).ldlt().solve(matrix.adjoint() * target);
}

/// The lower triangle of W·W*, where W has each window of the samples as a column. Along a diagonal, the sums
/// differ only by a product at either end.
MatrixXcd gram_of_windows(const Eigen::Map<const VectorXcd>& values, Index size) {
  const Index windows = values.size() - size + 1;
  MatrixXcd gram = MatrixXcd::Zero(size, size);
  for (Index i = 0; i < size; ++i) {
    std::complex<long double> sum = 0;
    const auto product = [&](Index n) {
      return std::complex<long double>(values[n + i]) * std::conj(std::complex<long double>(values[n]));
    };
    for (Index n = 0; n + 1 < windows; ++n) sum += product(n);
    for (Index j = 0; i + j < size; ++j) {
      sum += product(j + windows - 1);
      gram(i + j, j) = std::complex<double>(sum);
      sum -= product(j);
    }
  }
  return gram;
}

}  // namespace

std::vector<std::complex<double>> find_frequencies(std::span<const std::complex<double>> samples,
                                                   double noise) {
  const auto count = std::ssize(samples);
  const Index length = std::min<Index>(count / 2, longest_pencil);
  if (length < 2) return {};

  // Each window is a sum of the waves' own windows, and a shift by one sample multiplies each by its factor.
  const Eigen::SelfAdjointEigenSolver<MatrixXcd> gram(gram_of_windows({samples.data(), count}, length + 1));
  const double floor =
      std::max(gram_precision * gram.eigenvalues()[length], noise * noise * static_cast<double>(count));
  const Index waves = std::min((gram.eigenvalues().array() > floor).count(), length * 19 / 20);
  if (waves == 0) return {};
  const MatrixXcd span = gram.eigenvectors().rightCols(waves);
  const VectorXcd factors = Eigen::ComplexEigenSolver<MatrixXcd>(
                                least_squares(span.topRows(length), span.bottomRows(length)), false)
                                .eigenvalues();
  std::vector<std::complex<double>> frequencies;
  for (const std::complex<double> factor : factors) {
    if (factor != 0.0) frequencies.push_back(std::log(factor) / full_turn);
  }
  return frequencies;
}

std::vector<DampedWave> fit_amplitudes(std::span<const std::complex<double>> samples,
                                       std::span<const std::complex<double>> frequencies) {
  if (frequencies.empty()) return {};
  const auto count = std::ssize(samples);
  // A growing wave is counted from the last sample, so that it cannot overflow.
  const auto wave = [&](Index k, Index n) {
    return std::exp(full_turn * frequencies[k] *
                    static_cast<double>(frequencies[k].imag() < 0 ? n - (count - 1) : n));
  };
  MatrixXcd powers(count, std::ssize(frequencies));
  for (Index k = 0; k < powers.cols(); ++k) {
    for (Index n = 0; n < count; ++n) powers(n, k) = wave(k, n);
  }
  const MatrixXcd amplitudes = least_squares(powers, Eigen::Map<const VectorXcd>(samples.data(), count));
  std::vector<DampedWave> found;
  for (Index k = 0; k < powers.cols(); ++k) found.push_back({frequencies[k], amplitudes(k, 0) * wave(k, 0)});
  return found;
}

}  // namespace stencilsim::fdtd
