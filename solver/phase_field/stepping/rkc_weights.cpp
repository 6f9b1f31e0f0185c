#include "solver/phase_field/stepping/rkc_weights.hpp"

#include <algorithm>
#include <cmath>

namespace stencilsim::phase_field {
namespace {

constexpr double damping = 2.0 / 13;
constexpr double stages_squared_per_stiffness = 1.54;

/// A Chebyshev polynomial and its first two derivatives, at one point.
struct Chebyshev {
  double value;
  double slope;
  double curvature;
};

std::vector<Chebyshev> chebyshev_up_to(int degree, double x) {
  std::vector<Chebyshev> t{{1, 0, 0}, {x, 1, 0}};
  for (int j = 2; j <= degree; ++j) {
    const Chebyshev last = t[j - 1];
    const Chebyshev older = t[j - 2];
    t.push_back({2 * x * last.value - older.value, 2 * last.value + 2 * x * last.slope - older.slope,
                 4 * last.slope + 2 * x * last.curvature - older.curvature});
  }
  return t;
}

}  // namespace

double rkc_stages_for(double stiffness) {
  return 1 + std::floor(std::sqrt(1 + stages_squared_per_stiffness * stiffness));
}

double rkc_stiffness_for(int stages) { return (1.0 * stages * stages - 2) / stages_squared_per_stiffness; }

std::vector<rules::RkcWeights<double>> rkc_weights(int stages, double step) {
  const double w0 = 1 + damping / stages / stages;
  const std::vector<Chebyshev> t = chebyshev_up_to(stages, w0);
  const double w1 = t[stages].slope / t[stages].curvature;
  const auto b = [&](int j) {
    const Chebyshev& at = t[std::max(j, 2)];
    return at.curvature / (at.slope * at.slope);
  };
  std::vector<rules::RkcWeights<double>> weights{
      {.last = 0, .older = 0, .rate = 0, .start_rate = b(1) * w1 * step}};
  for (int j = 2; j <= stages; ++j) {
    const double rate = 2 * b(j) * w1 / b(j - 1);
    weights.push_back({.last = 2 * b(j) * w0 / b(j - 1),
                       .older = j > 2 ? -b(j) / b(j - 2) : 0,
                       .rate = rate * step,
                       .start_rate = -(1 - b(j - 1) * t[j - 1].value) * rate * step});
  }
  return weights;
}

std::vector<rules::RkcWeights<double>> third_order_weights(double step) {
  return {{.last = 0, .older = 0, .rate = 0, .start_rate = step},
          {.last = 1.0 / 4, .older = 0, .rate = step / 4, .start_rate = 0},
          {.last = 2.0 / 3, .older = 0, .rate = 2 * step / 3, .start_rate = 0}};
}

/// The stages of du/dt = 1.
std::vector<double> stage_times(const std::vector<rules::RkcWeights<double>>& stages) {
  std::vector<double> times;
  double change = 0;
  double older_change = 0;
  for (const rules::RkcWeights<double>& weights : stages) {
    times.push_back(change);
    weights.advance(change, older_change, 1, 1);
  }
  return times;
}

}  // namespace stencilsim::phase_field
