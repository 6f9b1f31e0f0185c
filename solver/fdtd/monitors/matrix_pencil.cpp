#include "solver/fdtd/monitors/matrix_pencil.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <limits>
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
  MatrixXcd gram(size, size);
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

/// A matrix L with few columns for which L·L* is a Gram matrix, but for a rest whose eigenvalues lie well
/// below floor(largest eigenvalue). This is Cholesky's method with pivoting, stopped early.
template <class Floor>
MatrixXcd low_rank_factor(const MatrixXcd& gram, const Floor& floor) {
  const Index size = gram.rows();
  Eigen::VectorXd rest = gram.diagonal().real();
  const double rounding = 4 * std::numeric_limits<double>::epsilon() * rest.maxCoeff();
  MatrixXcd factor(size, size);
  Index rank = 0;
  // No column's squared length exceeds the largest eigenvalue, and no eigenvalue of the rest its trace.
  for (double longest = 0; rank < size && rest.sum() > floor(longest) / 10; ++rank) {
    Index pivot = 0;
    if (rest.maxCoeff(&pivot) <= rounding) break;
    VectorXcd column(size);
    for (Index i = 0; i < size; ++i) column[i] = i < pivot ? std::conj(gram(pivot, i)) : gram(i, pivot);
    const VectorXcd weights = factor.row(pivot).head(rank).adjoint();
    column.noalias() -= factor.leftCols(rank) * weights;
    column /= std::sqrt(rest[pivot]);
    rest -= column.cwiseAbs2();
    rest[pivot] = 0;
    longest = std::max(longest, column.squaredNorm());
    factor.col(rank) = column;
  }
  return factor.leftCols(rank);
}

/// The eigenvectors of a Gram matrix whose eigenvalues lie above its rounding and above `noise`, at most the
/// `most` largest. L*·L has the eigenvalues of L·L*, and is as small as the samples are simple.
MatrixXcd dominant_eigenvectors(const MatrixXcd& gram, double noise, Index most) {
  const auto floor = [&](double largest) { return std::max(gram_precision * largest, noise); };
  MatrixXcd factor = low_rank_factor(gram, floor);
  if (factor.cols() == 0) return factor;
  const Eigen::SelfAdjointEigenSolver<MatrixXcd> small(MatrixXcd(factor.adjoint() * factor));
  const Eigen::VectorXd& values = small.eigenvalues();
  const Index count = std::min((values.array() > floor(values.maxCoeff())).count(), most);
  MatrixXcd vectors = factor * MatrixXcd(small.eigenvectors().rightCols(count));
  for (Index k = 0; k < count; ++k) vectors.col(k).normalize();
  return vectors;
}

/// A damped wave on the samples. A growing one is counted from the last sample, so that it cannot overflow.
class SampledWave {
 public:
  using Complex = std::complex<long double>;

  SampledWave(std::complex<double> frequency, Index count)
      : exponent_(Complex(full_turn * frequency)),
        count_(count),
        grows_(frequency.imag() < 0),
        factor_(std::exp(exponent_)),
        first_(at(0)),
        after_last_(at(count)) {}

  [[nodiscard]] Complex first() const { return first_; }

  /// The sum of this wave's conjugate times another wave, which is a geometric series.
  [[nodiscard]] Complex dot(const SampledWave& other) const {
    const Complex ratio = std::conj(factor_) * other.factor_;
    const Complex start = std::conj(first_) * other.first_;
    if (std::abs(ratio - 1.0L) * count_ > 0.01L)
      return (std::conj(after_last_) * other.after_last_ - start) / (ratio - 1.0L);
    // The closed form would lose its digits to cancellation.
    Complex sum = 0;
    for (Index n = 0; n < count_; ++n) sum = sum * ratio + start;
    return sum;
  }

  [[nodiscard]] Complex dot(std::span<const std::complex<double>> samples) const {
    const Complex step = std::conj(grows_ ? 1.0L / factor_ : factor_);
    Complex sum = 0;
    for (Index n = 0; n < count_; ++n) sum = sum * step + Complex(samples[grows_ ? n : count_ - 1 - n]);
    return sum;
  }

 private:
  [[nodiscard]] Complex at(Index n) const {
    return std::exp(exponent_ * static_cast<long double>(grows_ ? n - (count_ - 1) : n));
  }

  Complex exponent_;
  Index count_;
  bool grows_;
  Complex factor_;
  Complex first_;
  Complex after_last_;
};

}  // namespace

std::vector<std::complex<double>> find_frequencies(std::span<const std::complex<double>> samples,
                                                   double noise) {
  const auto count = std::ssize(samples);
  const Index length = std::min<Index>(count / 2, longest_pencil);
  if (length < 2) return {};

  // Each window is a sum of the waves' own windows, and a shift by one sample multiplies each by its factor.
  const MatrixXcd span = dominant_eigenvectors(gram_of_windows({samples.data(), count}, length + 1),
                                               noise * noise * static_cast<double>(count), length * 19 / 20);
  if (span.cols() == 0) return {};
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
  std::vector<SampledWave> waves;
  for (const std::complex<double> frequency : frequencies) waves.emplace_back(frequency, std::ssize(samples));
  // The normal equations, of which only the lower triangle is read.
  MatrixXcd products = MatrixXcd::Zero(std::ssize(waves), std::ssize(waves));
  MatrixXcd projections(products.rows(), 1);
  for (Index j = 0; j < products.rows(); ++j) {
    projections(j, 0) = std::complex<double>(waves[j].dot(samples));
    for (Index k = 0; k <= j; ++k) products(j, k) = std::complex<double>(waves[j].dot(waves[k]));
  }
  const MatrixXcd amplitudes = products.ldlt().solve(projections);
  std::vector<DampedWave> found;
  for (Index k = 0; k < amplitudes.rows(); ++k)
    found.push_back({frequencies[k], amplitudes(k, 0) * std::complex<double>(waves[k].first())});
  return found;
}

}  // namespace stencilsim::fdtd
