// Makes a flow in a closed box free of divergence, by taking away the gradient of a pressure. The grid is
// staggered: u lies on each cell's east face and v on its north face, and the spacing is 1.
#include <numbers>

#include "add_difference.hpp"
#include "example.hpp"

using namespace stencilsim;

namespace {

/// One Jacobi iteration toward the pressure whose Laplacian is the constant field.
struct JacobiSweep {
  static constexpr Margin reach{1, 1, 1, 1};
  static constexpr int constants = 1;

  template <class Cell>
  STENCILSIM_INLINE double operator()(const Cell& p) const {
    return (p(-1, 0) + p(1, 0) + p(0, -1) + p(0, 1) - p.constant(0)) / 4;
  }
};

constexpr Extent box{40, 32};
constexpr double wave_x = std::numbers::pi / box.width;
constexpr double wave_y = std::numbers::pi / box.height;

// The flow is a vortex, which must stay, and a gradient, which must go.
double stream_function(int x, int y) { return 10 * std::sin((x + 1) * wave_x) * std::sin((y + 1) * wave_y); }
double vortex_u(int x, int y) { return stream_function(x, y) - stream_function(x, y - 1); }
double vortex_v(int x, int y) { return stream_function(x - 1, y) - stream_function(x, y); }
double potential(int x, int y) { return 5 * std::cos(2 * (x + 0.5) * wave_x) * std::cos((y + 0.5) * wave_y); }

bool leaves_the_vortex(Device& device) {
  const Grid grid = make_grid<double>(device, box, 5);
  Array<double> u(grid), v(grid), divergence(grid), pressure(grid), spare(grid);
  u.fill([](int x, int y) { return vortex_u(x, y) + potential(x + 1, y) - potential(x, y); });
  v.fill([](int x, int y) { return vortex_v(x, y) + potential(x, y + 1) - potential(x, y); });

  // Nothing flows through a wall, so the pressure has no normal gradient there.
  const Sides no_flow = Sides::all(Side::fixed(0));
  const Sides no_slope = Sides::all(Side::mirrored());
  const auto find_divergence = [&] {
    Stencil<double>(grid, Weights::along_x({-1, 1}, -1), no_flow).apply(u, spare);
    Stencil<double>(grid, AddDifference{{.south = 1}, 1}, no_flow).apply(v, divergence, {spare});
    return statistics_of(divergence).max_norm;
  };

  const double before = find_divergence();
  Stencil<double>(grid, JacobiSweep{}, no_slope).iterate(pressure, spare, 3000, {divergence});
  Stencil<double>(grid, AddDifference{{.east = 1}, -1}, no_slope).apply(pressure, spare, {u});
  std::swap(u, spare);
  Stencil<double>(grid, AddDifference{{.north = 1}, -1}, no_slope).apply(pressure, spare, {v});
  std::swap(v, spare);
  const double after = find_divergence();

  const double error = largest_error(u, vortex_u) + largest_error(v, vortex_v);
  std::printf("largest divergence: %.2e before, %.2e after\ndistance from the vortex: %.2e\n", before, after,
              error);
  return after < 1e-9 * before && error < 1e-9;
}

}  // namespace

int main(int count, char** arguments) { return run_example(count, arguments, leaves_the_vortex); }
