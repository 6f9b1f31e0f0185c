// What docs/library.md shows.
#include <stencilsim/stencil.hpp>

#include <cmath>

using namespace stencilsim;

struct Upwind {
  static constexpr Margin reach{.west = 1};  // or an ordinary member, set at run time
  static constexpr int constants = 1;        // other arrays that it reads: up to 7
  float step;

  template <class Cell>
  STENCILSIM_INLINE float operator()(const Cell& cell) const {
    return cell(0, 0) - step * cell.constant(0) * (cell(0, 0) - cell(-1, 0));
  }
};

double heat_left_in_a_box(const std::unique_ptr<Device>& device) {
  const Grid grid = make_grid<double>(*device, {64, 48, 32}, 2);
  Array<double> heat(grid);
  Array<double> spare(grid);
  heat.fill([](int /*x*/, int /*y*/, int z) { return z < 16 ? 1 : 0; });

  const std::vector<double> second = central_weights(2, 8);
  const Weights laplacian = Weights::along_x(second) + Weights::along_y(second) + Weights::along_z(second);
  const Sides sides{.below = Side::mirrored(), .above = Side::mirrored()};
  Stencil<double>(grid, Weights::identity() + 0.05 * laplacian, sides).iterate(heat, spare, 10);
  return statistics_of(heat).sum;
}

int main() try {
  const auto device = open_device(DeviceKind::cpu, {.threads = usable_cores()});  // or DeviceKind::cuda
  const Grid grid = make_grid<float>(*device, {128, 64}, 3);                      // for three arrays
  Array<float> heat(grid);
  Array<float> spare(grid);
  heat.fill([](int x, int /*y*/) { return x < 64 ? 1 : 0; });

  const Weights laplacian = Weights::along_x({1, -2, 1}) + Weights::along_y({1, -2, 1});
  Stencil<float> step(grid, Weights::identity() + 0.25 * laplacian, Sides::all(Side::mirrored()));
  step.apply(heat, spare);
  std::swap(heat, spare);
  step.iterate(heat, spare, 100);  // several applications per launch

  Array<float> speed(grid);
  speed.fill([](int /*x*/, int /*y*/) { return 2; });
  Stencil<float>(grid, Upwind{0.5F}).iterate(heat, spare, 10, {speed});

  if (std::abs(heat_left_in_a_box(device) - 64 * 48 * 16) > 1e-6) return 1;
  // The step has spread as an error function, and moved by ten cells.
  return std::abs(heat.at(80, 5) - std::erfc(6.5 / std::sqrt(101.0)) / 2) < 1e-3 ? 0 : 1;
} catch (const std::exception&) {
  return 2;
}
