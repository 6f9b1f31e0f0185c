// Makes a flow in a closed 3D box free of divergence, by taking away the gradient of a pressure. The grid is
// staggered: u, v and w lie on each cell's east, north and upper face, and the spacing is 1.
#include <numbers>

#include "add_difference.hpp"
#include "example.hpp"

using namespace stencilsim;

namespace {

/// One Jacobi iteration toward the pressure whose Laplacian is the constant field.
struct JacobiSweep {
  static constexpr Margin reach{1, 1, 1, 1, 1, 1};
  static constexpr int constants = 1;

  template <class Cell>
  STENCILSIM_INLINE double operator()(const Cell& p) const {
    return (p(-1, 0, 0) + p(1, 0, 0) + p(0, -1, 0) + p(0, 1, 0) + p(0, 0, -1) + p(0, 0, 1) - p.constant(0)) /
           6;
  }
};

constexpr Extent3 box{24, 20, 16};
constexpr double wave_x = std::numbers::pi / box.width;
constexpr double wave_y = std::numbers::pi / box.height;
constexpr double wave_z = std::numbers::pi / box.depth;

// The flow is a vortex, which must stay, and a gradient, which must go. The vortex is the curl of a vector
// whose three components are all this stream function.
double stream(int x, int y, int z) {
  return 10 * std::sin((x + 1) * wave_x) * std::sin((y + 1) * wave_y) * std::sin((z + 1) * wave_z);
}
double vortex_u(int x, int y, int z) { return stream(x, y, z - 1) - stream(x, y - 1, z); }
double vortex_v(int x, int y, int z) { return stream(x - 1, y, z) - stream(x, y, z - 1); }
double vortex_w(int x, int y, int z) { return stream(x, y - 1, z) - stream(x - 1, y, z); }
double potential(int x, int y, int z) {
  return 5 * std::cos(2 * (x + 0.5) * wave_x) * std::cos((y + 0.5) * wave_y) * std::cos((z + 0.5) * wave_z);
}

bool leaves_the_vortex(Device& device) {
  const Grid grid = make_grid<double>(device, box, 6);
  Array<double> u(grid), v(grid), w(grid), divergence(grid), pressure(grid), spare(grid);
  u.fill([](int x, int y, int z) { return vortex_u(x, y, z) + potential(x + 1, y, z) - potential(x, y, z); });
  v.fill([](int x, int y, int z) { return vortex_v(x, y, z) + potential(x, y + 1, z) - potential(x, y, z); });
  w.fill([](int x, int y, int z) { return vortex_w(x, y, z) + potential(x, y, z + 1) - potential(x, y, z); });

  // Nothing flows through a wall, so the pressure has no normal gradient there.
  const Sides no_flow = Sides::all(Side::fixed(0));
  const Sides no_slope = Sides::all(Side::mirrored());
  const auto find_divergence = [&] {
    Stencil<double>(grid, Weights::along_x({-1, 1}, -1), no_flow).apply(u, divergence);
    Stencil<double>(grid, AddDifference{{.south = 1}, 1}, no_flow).apply(v, spare, {divergence});
    Stencil<double>(grid, AddDifference{{.below = 1}, 1}, no_flow).apply(w, divergence, {spare});
    return statistics_of(divergence).max_norm;
  };
  const auto take_gradient_from = [&](Array<double>& component, Margin forward) {
    Stencil<double>(grid, AddDifference{forward, -1}, no_slope).apply(pressure, spare, {component});
    std::swap(component, spare);
  };

  const double before = find_divergence();
  Stencil<double>(grid, JacobiSweep{}, no_slope).iterate(pressure, spare, 1200, {divergence});
  take_gradient_from(u, {.east = 1});
  take_gradient_from(v, {.north = 1});
  take_gradient_from(w, {.above = 1});
  const double after = find_divergence();

  const double error = largest_error(u, vortex_u) + largest_error(v, vortex_v) + largest_error(w, vortex_w);
  std::printf("largest divergence: %.2e before, %.2e after\ndistance from the vortex: %.2e\n", before, after,
              error);
  return after < 1e-9 * before && error < 1e-9;
}

}  // namespace

int main(int count, char** arguments) { return run_example(count, arguments, leaves_the_vortex); }
