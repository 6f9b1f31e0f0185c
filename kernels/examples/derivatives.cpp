// Differentiates sin(x) cos(2y) with central differences of orders 2 to 8. Twice the cells must divide the
// error by 2 to the order.
#include <numbers>

#include "example.hpp"

using namespace stencilsim;

namespace {

/// The largest error of the derivative that is taken `in_x` times along x and `in_y` times along y.
double error_of(Device& device, int in_x, int in_y, int order, int cells) {
  const double h = 2 * std::numbers::pi / cells;
  const Grid grid = make_grid<double>(device, {cells, cells}, 2);
  Array<double> f(grid);
  Array<double> derivative(grid);
  f.fill([&](int x, int y) { return std::sin(x * h) * std::cos(2 * y * h); });

  Stencil<double> stencil(grid, Weights::along_x(central_weights(in_x, order, h)) *
                                    Weights::along_y(central_weights(in_y, order, h)));
  stencil.apply(f, derivative);

  // Each derivative moves a wave by a quarter of its period.
  constexpr double quarter = std::numbers::pi / 2;
  return largest_error(derivative, [&](int x, int y) {
    return std::sin(x * h + in_x * quarter) * std::pow(2, in_y) * std::cos(2 * y * h + in_y * quarter);
  });
}

bool converges(Device& device) {
  struct Derivative {
    const char* name;
    int in_x;
    int in_y;
  };
  bool all_right = true;
  std::puts("derivative  order  error on 48²  measured order");
  for (const auto [name, in_x, in_y] :
       {Derivative{"x", 1, 0}, {"y", 0, 1}, {"xx", 2, 0}, {"yy", 0, 2}, {"xy", 1, 1}}) {
    for (const int order : {2, 4, 6, 8}) {
      const double fine = error_of(device, in_x, in_y, order, 48);
      const double measured = std::log2(error_of(device, in_x, in_y, order, 24) / fine);
      std::printf("%-10s %6d %13.2e %15.2f\n", name, order, fine, measured);
      all_right = all_right && std::abs(measured - order) < 0.15;
    }
  }
  return all_right;
}

}  // namespace

int main(int count, char** arguments) { return run_example(count, arguments, converges); }
