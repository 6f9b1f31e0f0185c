#include "solver/fdtd/media/graded.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "solver/case/text/words.hpp"

namespace stencilsim::fdtd {
namespace {

constexpr int samples_per_side = 8;
/// A cell whose corners' mean is this near its centre's value needs no average.
constexpr double linear_enough = 1e-3;
constexpr std::array<Point, 4> corners{{{-0.49, -0.49}, {0.49, -0.49}, {-0.49, 0.49}, {0.49, 0.49}}};

bool is_usable(double epsilon) { return epsilon > 0 && std::isfinite(epsilon); }

/// Samples the permittivity `offset` cells from `center`. Beyond a periodic side lies the other side, and
/// beyond a wall the mirror image.
double sample(const Material& material, Point center, Point offset, const Mesh& mesh) {
  for (int a = 0; a < 2; ++a) {
    const Axis& axis = mesh.axes[a];
    double at = (center[a] - axis.origin) / axis.spacing + offset[a];
    if (at < 0) at = axis.periodic ? at + axis.cells : -at;
    if (at > axis.cells) at = axis.periodic ? at - axis.cells : 2 * axis.cells - at;
    center[a] = axis.position(at);
  }
  return material.graded(center);
}

}  // namespace

double graded_epsilon(const Material& material, Point at) {
  const double epsilon = material.graded(at);
  if (is_usable(epsilon)) return epsilon;
  throw InputError(material.location, fmt::format("the epsilon of {} is {} at x = {:.6g}, y = {:.6g}; only "
                                                  "one that is finite and greater than 0 can be stable",
                                                  in_quotes(material.name), epsilon, at[0], at[1]));
}

std::optional<double> graded_epsilon_near(const Material& material, Point center, const Mesh& mesh) {
  for (const Point offset : {Point{}, corners[0], corners[1], corners[2], corners[3]}) {
    if (const double epsilon = sample(material, center, offset, mesh); is_usable(epsilon)) return epsilon;
  }
  return std::nullopt;
}

std::vector<Ingredient> graded_samples(const Material& material, Point center, double at_center,
                                       const Mesh& mesh) {
  const auto value_at = [&](Point offset) {
    const double epsilon = sample(material, center, offset, mesh);
    return is_usable(epsilon) ? epsilon : at_center;
  };
  double mean = 0;
  for (const Point corner : corners) mean += value_at(corner) / corners.size();
  if (std::abs(mean - at_center) <= linear_enough * at_center) return {};

  constexpr double side = 1.0 / samples_per_side;
  // The gradient of a cell is the difference between its opposite borders.
  const auto border = [](int i) { return (i == samples_per_side - 1 ? side : 0) - (i == 0 ? side : 0); };
  std::vector<Ingredient> samples;
  for (int j = 0; j < samples_per_side; ++j) {
    for (int i = 0; i < samples_per_side; ++i) {
      samples.push_back(
          {{.label = 0, .fraction = side * side, .gradient = {border(i), border(j)}},
           {value_at({(i + 0.5) * side - 0.5, (j + 0.5) * side - 0.5}), material.conductivity, material.mu}});
    }
  }
  return samples;
}

}  // namespace stencilsim::fdtd
