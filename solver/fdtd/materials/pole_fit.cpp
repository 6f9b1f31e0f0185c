// Poles are added one by one, each where it helps most, and all are then refined by Levenberg and Marquardt's
// method in their logarithms. What starts at 0 stays there: so a pole remains Drude's, or free of loss.
#include "solver/fdtd/materials/pole_fit.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace stencilsim::fdtd {
namespace {

using Complex = std::complex<double>;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr std::size_t most_fitted_poles = 8;
constexpr double good_enough = fit_tolerance / 10;
/// Bounds in units of the band's top frequency. Faster poles would shorten the time step, and add little.
constexpr double highest_resonance = 4;
constexpr double highest_friction = 10;
/// A fraction of |ε|. A fit would only overstate so small a loss.
constexpr double negligible_loss = 1e-6;

/// In a sample, ω is in units of the band's top frequency.
struct Sample {
  double omega;
  Complex epsilon;
  double weight;
};

/// Takes at most a few hundred rows, and adds points between them that keep the fit from straying.
std::vector<Sample> samples_of(const std::vector<Measurement>& rows) {
  constexpr std::size_t most_rows = 200;
  constexpr double weight_between = 0.1;
  const std::size_t gaps = std::min(rows.size() - 1, most_rows);
  const std::size_t parts = std::max<std::size_t>(2, 40 / gaps);
  const auto row = [&](std::size_t i) { return rows[std::min(i, gaps) * (rows.size() - 1) / gaps]; };
  std::vector<Sample> samples;
  for (std::size_t i = 0; i <= gaps * parts; ++i) {
    const Measurement low = row(i / parts);
    const Measurement high = row(i / parts + 1);
    const double along = static_cast<double>(i % parts) / static_cast<double>(parts);
    const Complex index = low.index + along * (high.index - low.index);
    samples.push_back({1 / std::lerp(1 / low.frequency, 1 / high.frequency, along) / rows.back().frequency,
                       index * index, (along == 0 ? 1 : weight_between) / std::norm(index)});
  }
  return samples;
}

Complex permittivity_of(const PoleFit& fit, double omega) {
  Complex sum = fit.epsilon;
  for (const Pole& pole : fit.poles) sum += pole.susceptibility(omega);
  return sum;
}

class PoleFitter {
 public:
  /// An error in a small loss counts up to `loss_emphasis` times as much as one in the real part.
  PoleFitter(const std::vector<Measurement>& rows, double loss_emphasis)
      : rows_(rows), samples_(samples_of(rows)), loss_emphasis_(loss_emphasis) {}

  /// The fits with 0, 1, 2, ... poles, up to the first that is good enough.
  [[nodiscard]] std::vector<PoleFit> fits() const {
    std::vector<PoleFit> found{refined({})};
    while (found.back().poles.size() < most_fitted_poles &&
           residual(found.back()).cwiseAbs().maxCoeff() > good_enough) {
      PoleFit best = found.back();
      for (const Pole& pole : promising_poles(found.back())) {
        PoleFit trial = found.back();
        trial.poles.push_back(pole);
        if (trial = refined(trial); cost(trial) < cost(best)) best = trial;
      }
      if (cost(best) > 0.95 * cost(found.back())) break;
      found.push_back(best);
    }
    for (PoleFit& fit : found) fit.error = error_of(fit);
    return found;
  }

  /// Lawson's method: the worst samples gain weight, which lowers the largest error at the cost of the rest.
  PoleFit levelled(PoleFit fit) {
    constexpr int rounds = 20;
    PoleFit best = fit;
    for (int round = 0; round < rounds; ++round) {
      for (Sample& sample : samples_) {
        const double error = std::abs(permittivity_of(fit, sample.omega) / sample.epsilon - 1.0);
        sample.weight *= std::sqrt(0.5 + 0.5 * error / fit.error);
      }
      fit = refined(fit);
      if (fit.error = error_of(fit); fit.error < best.error) best = fit;
    }
    return best;
  }

 private:
  [[nodiscard]] double error_of(const PoleFit& fit) const {
    double worst = 0;
    for (const auto& [frequency, index] : rows_) {
      const Complex found = permittivity_of(fit, frequency / rows_.back().frequency);
      worst = std::max(worst, std::abs(found / (index * index) - 1.0));
    }
    return worst;
  }

  /// The weighted real and imaginary parts of value(sample).
  template <class Function>
  [[nodiscard]] VectorXd column(const Function& value) const {
    VectorXd parts(2 * std::ssize(samples_));
    for (Index i = 0; const Sample& sample : samples_) {
      const Complex weighted = sample.weight * value(sample);
      const double size = std::abs(sample.epsilon.real()) + sample.epsilon.imag();
      parts[i++] = weighted.real();
      parts[i++] = weighted.imag() /
                   std::clamp(loss_emphasis_ * sample.epsilon.imag() / size, 1 / loss_emphasis_, 1.0);
    }
    return parts;
  }

  [[nodiscard]] VectorXd residual(const PoleFit& fit) const {
    return column([&](const Sample& at) { return at.epsilon - permittivity_of(fit, at.omega); });
  }

  /// A line so narrow that it slips between the samples could be anything.
  [[nodiscard]] bool is_resolved(const Pole& pole) const {
    const auto above = std::ranges::lower_bound(samples_, std::sqrt(pole.stiffness), {}, &Sample::omega);
    return above == samples_.begin() || above == samples_.end() ||
           pole.friction >= above->omega - (above - 1)->omega;
  }

  [[nodiscard]] double cost(const PoleFit& fit) const {
    const bool is_sound = std::ranges::all_of(fit.poles, [&](const Pole& pole) { return is_resolved(pole); });
    return is_sound ? residual(fit).squaredNorm() : HUGE_VAL;
  }

  /// The Jacobian by the logarithms of epsilon and of each pole's strength, stiffness and friction. A
  /// parameter that the residual presses against its bound gets a column of zeros.
  [[nodiscard]] MatrixXd slopes(const PoleFit& fit, const VectorXd& left) const {
    MatrixXd matrix(left.size(), 1 + 3 * std::ssize(fit.poles));
    Index next = 0;
    const auto add = [&](const VectorXd& slope, double bound_ahead) {
      matrix.col(next++) = slope * (bound_ahead * slope.dot(left) > 0 ? 0.0 : 1.0);
    };
    add(column([&](const Sample& /*at*/) { return Complex(fit.epsilon); }), fit.epsilon <= 1 ? -1 : 0);
    for (const Pole& pole : fit.poles) {
      const auto by_denominator = [&](const Sample& at) {
        const Complex part = pole.susceptibility(at.omega);
        return -part * part / pole.strength;
      };
      add(column([&](const Sample& at) { return pole.susceptibility(at.omega); }), 0);
      add(column([&](const Sample& at) { return by_denominator(at) * pole.stiffness; }),
          pole.stiffness >= highest_resonance * highest_resonance ? 1 : 0);
      add(column(
              [&](const Sample& at) { return by_denominator(at) * Complex(0, -at.omega * pole.friction); }),
          pole.friction >= highest_friction ? 1 : 0);
    }
    return matrix;
  }

  static PoleFit moved(PoleFit fit, const VectorXd& step) {
    Index next = 0;
    const auto factor = [&] { return std::exp(std::clamp(step[next++], -1.0, 1.0)); };
    fit.epsilon = std::max(1.0, fit.epsilon * factor());
    for (Pole& pole : fit.poles) {
      pole.strength *= factor();
      pole.stiffness = std::min(pole.stiffness * factor(), highest_resonance * highest_resonance);
      pole.friction = std::min(pole.friction * factor(), highest_friction);
    }
    return fit;
  }

  static Eigen::LDLT<MatrixXd> damped_normal_equations(const MatrixXd& matrix, double damping) {
    MatrixXd normal = matrix.transpose().lazyProduct(matrix);
    normal.diagonal().array() += damping;
    return normal.ldlt();
  }

  [[nodiscard]] PoleFit refined(PoleFit fit) const {
    constexpr int most_steps = 120;
    double damping = 1e-2;
    for (int step = 0; step < most_steps && damping < 1e6; ++step) {
      const VectorXd left = residual(fit);
      const MatrixXd matrix = slopes(fit, left);
      const VectorXd gradient = matrix.transpose() * left;
      const PoleFit trial = moved(fit, damped_normal_equations(matrix, damping).solve(gradient));
      const double ratio = cost(trial) / left.squaredNorm();
      damping = std::max(1e-12, damping * (ratio < 1 ? 0.3 : 4));
      if (ratio < 1) fit = trial;
      if (ratio < 1 && ratio > 1 - 1e-5) break;
    }
    return fit;
  }

  /// Trial poles of strength 1, in and around the band.
  [[nodiscard]] std::vector<Pole> candidate_poles() const {
    constexpr int in_band = 24;
    const double low = samples_.front().omega;
    std::vector<double> resonances{0, 0.5 * low, 0.8 * low, 1.1, 1.3, 1.7, 2.5, highest_resonance};
    for (int i = 0; i <= in_band; ++i) resonances.push_back(std::pow(low, 1.0 * i / in_band));
    const bool is_lossless = std::ranges::all_of(samples_, [](const Sample& at) {
      return at.epsilon.imag() <= negligible_loss * std::abs(at.epsilon);
    });
    std::vector<Pole> poles;
    for (const double resonance : resonances) {
      for (const double width : is_lossless ? std::vector{0.0} : std::vector{0.01, 0.04, 0.15, 0.5, 2.0})
        poles.push_back({1, resonance * resonance, width * std::max(resonance, low), 1});
    }
    std::erase_if(poles, [&](const Pole& pole) { return !is_resolved(pole); });
    return poles;
  }

  /// The trial poles that would remove most of the residual, if the present poles adjusted to them.
  [[nodiscard]] std::vector<Pole> promising_poles(const PoleFit& fit) const {
    constexpr std::size_t tried = 8;
    const VectorXd left = residual(fit);
    const MatrixXd matrix = slopes(fit, left);
    const Eigen::LDLT<MatrixXd> others = damped_normal_equations(matrix, 1e-4);
    std::vector<std::pair<double, Pole>> ranked;
    for (Pole pole : candidate_poles()) {
      const VectorXd whole = column([&](const Sample& at) { return pole.susceptibility(at.omega); });
      const VectorXd overlap = matrix.transpose() * whole;
      const VectorXd own = whole - matrix * VectorXd(others.solve(overlap));
      pole.strength = own.dot(left) / own.squaredNorm();
      if (pole.strength > 0 && std::isfinite(pole.strength))
        ranked.emplace_back(pole.strength * own.dot(left), pole);
    }
    std::ranges::stable_sort(ranked, std::greater(), &std::pair<double, Pole>::first);
    std::vector<Pole> poles;
    for (std::size_t i = 0; i < std::min(tried, ranked.size()); ++i) poles.push_back(ranked[i].second);
    return poles;
  }

  const std::vector<Measurement>& rows_;
  std::vector<Sample> samples_;
  double loss_emphasis_;
};

/// The first fit that is nearly as good as the best, since each pole costs time in every step.
PoleFit thriftiest(const std::vector<PoleFit>& fits) {
  const double least = std::ranges::min(fits, {}, &PoleFit::error).error;
  const double allowed = least <= fit_tolerance ? std::min(1.2 * least, fit_tolerance) : 1.05 * least;
  return *std::ranges::find_if(fits, [&](const PoleFit& fit) { return fit.error <= allowed; });
}

}  // namespace

PoleFit fit_poles(const std::vector<Measurement>& measurements) {
  // An error of 1 % of ε may be all of a good metal's loss, so the loss is favoured if the tolerance allows
  // it.
  constexpr double loss_emphasis = 10;
  PoleFit fit = thriftiest(PoleFitter(measurements, loss_emphasis).fits());
  if (fit.error > fit_tolerance) {
    PoleFitter plain(measurements, 1);
    fit = thriftiest({fit, plain.levelled(thriftiest(plain.fits()))});
  }
  const double top = 2 * std::numbers::pi * measurements.back().frequency;
  for (Pole& pole : fit.poles)
    pole = {pole.strength * top * top, pole.stiffness * top * top, pole.friction * top, 1};
  return fit;
}

}  // namespace stencilsim::fdtd
