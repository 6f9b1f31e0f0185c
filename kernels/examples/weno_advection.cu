// Carries a scalar through a steady shear flow, with fifth-order WENO differences (Jiang and Peng, 2000) and
// the third-order Runge-Kutta method of Shu and Osher. It shows a formula with coefficients and constant
// fields.
#include <numbers>

#include "example.hpp"

using namespace stencilsim;

namespace {

/// One stage: a blend of the step's start and an Euler step from the last stage.
struct WenoStage {
  static constexpr Margin reach{3, 3, 3, 3};
  enum Constant { u, v, start };
  static constexpr int constants = 3;

  double step_over_spacing;
  double share_of_start;

  template <class Cell>
  STENCILSIM_INLINE double operator()(const Cell& cell) const {
    const double flow = transport(cell, cell.constant(u), 1, 0) + transport(cell, cell.constant(v), 0, 1);
    return share_of_start * cell.constant(start) +
           (1 - share_of_start) * (cell(0, 0) - step_over_spacing * flow);
  }

  /// The speed times the upwind slope, along the axis (dx, dy).
  template <class Cell>
  STENCILSIM_INLINE static double transport(const Cell& cell, double speed, int dx, int dy) {
    const auto at = [&](int i) { return speed > 0 ? cell(i * dx, i * dy) : cell(-i * dx, -i * dy); };
    return ::fabs(speed) *
           slope(at(-2) - at(-3), at(-1) - at(-2), at(0) - at(-1), at(1) - at(0), at(2) - at(1));
  }

  /// The WENO slope: three third-order estimates from five differences, each weighted by its smoothness.
  STENCILSIM_INLINE static double slope(double a, double b, double c, double d, double e) {
    const double upwind = 0.1 * smoothness(a - 2 * b + c, a - 4 * b + 3 * c);
    const double middle = 0.6 * smoothness(b - 2 * c + d, b - d);
    const double downwind = 0.3 * smoothness(c - 2 * d + e, 3 * c - 4 * d + e);
    return (upwind * (2 * a - 7 * b + 11 * c) + middle * (-b + 5 * c + 2 * d) +
            downwind * (2 * c + 5 * d - e)) /
           (6 * (upwind + middle + downwind));
  }
  STENCILSIM_INLINE static double smoothness(double bend, double tilt) {
    const double roughness = 1e-6 + 13.0 / 12 * bend * bend + tilt * tilt / 4;
    return 1 / (roughness * roughness);
  }
};

/// The flow is (sin y, drift), so each point can be traced back to where it started.
constexpr double drift = -0.5;
double exact(double x, double y, double time) {
  const double first_y = y - drift * time;
  return std::sin(x + (std::cos(y) - std::cos(first_y)) / drift) * std::cos(first_y);
}

double error_on(Device& device, int cells) {
  constexpr double end = 0.5;
  const double h = 2 * std::numbers::pi / cells;
  // The step shrinks as h^(5/3), so that the error in time is of fifth order too.
  const int steps = static_cast<int>(std::ceil(2 * end / std::pow(h, 5.0 / 3)));

  const Grid grid = make_grid<double>(device, {cells, cells}, 5);
  Array<double> scalar(grid), first(grid), second(grid), u(grid), v(grid);
  scalar.fill([&](int x, int y) { return exact(x * h, y * h, 0); });
  u.fill([&](int /*x*/, int y) { return std::sin(y * h); });
  v.fill([](int /*x*/, int /*y*/) { return drift; });

  const auto stage = [&](double share) { return Stencil<double>(grid, WenoStage{end / steps / h, share}); };
  Stencil<double> stages[]{stage(0), stage(3.0 / 4), stage(1.0 / 3)};
  for (int step = 0; step < steps; ++step) {
    stages[0].apply(scalar, first, {u, v, scalar});
    stages[1].apply(first, second, {u, v, scalar});
    stages[2].apply(second, first, {u, v, scalar});
    std::swap(scalar, first);
  }
  return largest_error(scalar, [&](int x, int y) { return exact(x * h, y * h, end); });
}

bool converges(Device& device) {
  double coarse = error_on(device, 16);
  double order = 0;
  std::puts("cells     error  order");
  for (const int cells : {32, 64, 128}) {
    const double fine = error_on(device, cells);
    order = std::log2(coarse / fine);
    std::printf("%5d %9.2e %6.2f\n", cells, fine, order);
    coarse = fine;
  }
  return order > 4.7 && coarse < 1e-6;
}

}  // namespace

int main(int count, char** arguments) { return run_example(count, arguments, converges); }
