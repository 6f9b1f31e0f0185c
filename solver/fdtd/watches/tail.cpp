#include "solver/fdtd/watches/tail.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

namespace stencilsim::fdtd {
namespace {

/// A change that does not slow down at all counts this many times.
constexpr double longest_extrapolation = 1e4;

}  // namespace

double length_of(Reading reading) {
  double sum = 0;
  for (const std::complex<double> value : reading) sum += std::norm(value);
  return std::sqrt(sum);
}

double distance_between(Reading a, Reading b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += std::norm(a[i] - b[i]);
  return std::sqrt(sum);
}

/// One wave multiplies each change by a factor z, so that the last is followed by z/(1 − z) times itself
/// (Aitken). With several, |z| and |1 − z| are means over all the changes, which no single beat can upset.
double tail_after(std::span<const Reading> readings) {
  double earlier = 0;
  double later = 0;
  double turning = 0;
  for (std::size_t k = 2; k < readings.size(); ++k) {
    for (std::size_t i = 0; i < readings[k].size(); ++i) {
      const std::complex<double> before = readings[k - 1][i] - readings[k - 2][i];
      const std::complex<double> after = readings[k][i] - readings[k - 1][i];
      earlier += std::norm(before);
      later += std::norm(after);
      turning += std::norm(after - before);
    }
  }
  if (later == 0) return 0;
  // The last change may fall into a beat's trough, or between two echoes.
  const double fading = later < earlier ? std::sqrt(later / earlier) : 1;
  double change = 0;
  for (std::size_t k = 1; k < readings.size(); ++k)
    change = std::max(change * fading, distance_between(readings[k], readings[k - 1]));
  return change * std::min(std::sqrt(later / turning), longest_extrapolation);
}

double distance_to_limit(Reading from, std::span<const Reading, 3> readings) {
  const auto [first, second, third] = std::tie(readings[0], readings[1], readings[2]);
  const double before = distance_between(second, first);
  std::complex<double> overlap;
  for (std::size_t i = 0; i < from.size(); ++i)
    overlap += std::conj(second[i] - first[i]) * (third[i] - second[i]);
  const std::complex<double> factor = before > 0 ? overlap / before / before : 0;
  const bool is_level = std::abs(1.0 - factor) * longest_extrapolation < 1;
  const std::complex<double> to_come = is_level ? longest_extrapolation : factor / (1.0 - factor);
  std::vector<std::complex<double>> limit;
  for (std::size_t i = 0; i < from.size(); ++i) limit.push_back(third[i] + to_come * (third[i] - second[i]));
  // Changes that grow have no limit.
  return std::max(distance_between(from, limit), distance_between(third, second) - before);
}

}  // namespace stencilsim::fdtd
