#include "solver/fdtd/design/adjoint_pulse.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace stencilsim::fdtd {
namespace {

/// A run's errors grow with the pulse's energy, over that of a plain pulse for each frequency.
constexpr double most_energy = 100;
/// Keeps the factors finite for frequencies that the window cannot tell apart.
constexpr double ridge = 1e-11;

/// Σ cos⁴(πn/2N)·cos(turn·n), over n from −N to N − 1.
double window_spectrum(double turn, std::int64_t centre) {
  const auto half = static_cast<double>(centre);
  const auto of_box = [&](int harmonic) {
    const double angle = turn + harmonic * std::numbers::pi / half;
    return std::abs(std::sin(angle / 2)) < 1e-14 ? 2 * half : std::sin(half * angle) / std::tan(angle / 2);
  };
  return (6 * of_box(0) + 4 * (of_box(1) + of_box(-1)) + of_box(2) + of_box(-2)) / 16;
}

}  // namespace

AdjointPulse AdjointPulse::fitting(const std::vector<double>& turns, const Spectra& spectra,
                                   double least_steps) {
  constexpr double lengthening = 1.25;
  for (double steps = least_steps;; steps *= lengthening) {
    AdjointPulse pulse(turns, std::llround(steps / 2));
    double energy = 0;
    for (const std::vector<std::complex<double>>& spectrum : spectra) {
      const std::vector<double> weights = pulse.weights_for(spectrum);
      energy += std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
    }
    if (!(energy > most_energy * static_cast<double>(turns.size()))) return pulse;
  }
}

AdjointPulse::AdjointPulse(std::vector<double> turns, std::int64_t centre)
    : turns_(std::move(turns)), centre_(centre), weight_(window_spectrum(0, centre) / 2) {
  for (double sign = 1; std::vector<std::vector<double>> & rows : factors_) {
    for (std::size_t i = 0; i < turns_.size(); ++i) {
      std::vector<double>& row = rows.emplace_back();
      for (std::size_t j = 0; j <= i; ++j) {
        const double product = (window_spectrum(turns_[i] - turns_[j], centre) +
                                sign * window_spectrum(turns_[i] + turns_[j], centre)) /
                               2 / weight_;
        const double rest = product - std::inner_product(row.begin(), row.end(), rows[j].begin(), 0.0);
        row.push_back(j < i ? rest / rows[j][j] : std::sqrt(std::max(rest, 0.0) + ridge));
      }
    }
    sign = -1;
  }
}

double AdjointPulse::window_at(double step) const {
  const double share = step / 2 / static_cast<double>(centre_);
  return share > 0 && share < 1 ? std::pow(std::sin(std::numbers::pi * share), 4) : 0;
}

void AdjointPulse::orthonormalize(std::span<double> values) const {
  for (const std::vector<std::vector<double>>& rows : factors_) {
    for (std::size_t i = 0; i < rows.size(); ++i)
      values[i] = (values[i] - std::inner_product(rows[i].begin(), rows[i].end() - 1, values.begin(), 0.0)) /
                  rows[i][i];
    values = values.subspan(rows.size());
  }
}

void AdjointPulse::signals_at(std::int64_t step, std::span<double> signals) const {
  const double window = window_at(static_cast<double>(step)) / weight_;
  if (window == 0) return std::fill(signals.begin(), signals.end(), 0);
  for (std::size_t f = 0; f < turns_.size(); ++f) {
    const std::complex<double> wave = std::polar(window, turns_[f] * static_cast<double>(step - centre_));
    signals[f] = wave.real();
    signals[turns_.size() + f] = wave.imag();
  }
  orthonormalize(signals);
}

std::vector<double> AdjointPulse::weights_for(std::span<const std::complex<double>> spectrum) const {
  std::vector<double> weights(signal_count());
  for (std::size_t f = 0; f < turns_.size(); ++f) {
    weights[f] = spectrum[f].real();
    weights[turns_.size() + f] = spectrum[f].imag();
  }
  orthonormalize(weights);
  return weights;
}

}  // namespace stencilsim::fdtd
