// A standing sound wave in a cubic room with rigid walls, by leapfrog steps and a Laplacian of eighth order
// on 25 points. The room's side and the speed of sound are 1.
#include <numbers>

#include "example.hpp"

using namespace stencilsim;

namespace {

/// Gives the next pressure from the present one and, as the constant field, the previous one.
struct Leapfrog {
  static constexpr int radius = 4;
  static constexpr Margin reach{radius, radius, radius, radius, radius, radius};
  static constexpr int constants = 1;

  /// The second difference's weights from the cell outward, times the square of the time step.
  double weights[radius + 1];

  template <class Cell>
  STENCILSIM_INLINE double operator()(const Cell& p) const {
    double change = 3 * weights[0] * p(0, 0, 0);
    for (int i = 1; i <= radius; ++i)
      change += weights[i] * (p(-i, 0, 0) + p(i, 0, 0) + p(0, -i, 0) + p(0, i, 0) + p(0, 0, -i) + p(0, 0, i));
    return 2 * p(0, 0, 0) - p.constant(0) + change;
  }
};

constexpr double wave_x = 3 * std::numbers::pi;
constexpr double wave_y = 4 * std::numbers::pi;
constexpr double wave_z = 5 * std::numbers::pi;
constexpr double time_step = 0.005;
constexpr int steps = 130;

/// The largest error in the pressure at the end, with this many cells along each side.
double error_with(Device& device, int cells) {
  const double h = 1.0 / cells;
  // Leapfrog steps raise a wave's frequency by a known amount. Allowing for it leaves the error in space.
  const double phase_per_step = 2 * std::asin(std::hypot(wave_x, wave_y, wave_z) * time_step / 2);
  const auto pressure_after = [&](int step) {
    return [&, step](int x, int y, int z) {
      return std::cos(wave_x * (x + 0.5) * h) * std::cos(wave_y * (y + 0.5) * h) *
             std::cos(wave_z * (z + 0.5) * h) * std::cos(step * phase_per_step);
    };
  };

  const Grid grid = make_grid<double>(device, {cells, cells, cells}, 3);
  Array<double> previous(grid), present(grid), next(grid);
  previous.fill(pressure_after(-1));
  present.fill(pressure_after(0));

  Leapfrog formula{};
  const std::vector<double> weights = central_weights(2, 2 * Leapfrog::radius, h / time_step);
  std::copy(weights.begin() + Leapfrog::radius, weights.end(), formula.weights);
  Stencil<double> leapfrog(grid, formula, Sides::all(Side::mirrored()));
  for (int step = 0; step < steps; ++step) {
    leapfrog.apply(present, next, {previous});
    std::swap(previous, present);
    std::swap(present, next);
  }
  return largest_error(present, pressure_after(steps));
}

bool converges(Device& device) {
  const double coarse = error_with(device, 24);
  const double fine = error_with(device, 48);
  const double order = std::log2(coarse / fine);
  std::printf("largest error: %.2e on 24³, %.2e on 48³\nmeasured order: %.2f\n", coarse, fine, order);
  return fine < 1e-6 && std::abs(order - 8) < 0.2;
}

}  // namespace

int main(int count, char** arguments) { return run_example(count, arguments, converges); }
