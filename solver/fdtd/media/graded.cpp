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
constexpr std::array<Point, 4> corner_offsets{{{-0.49, -0.49}, {0.49, -0.49}, {-0.49, 0.49}, {0.49, 0.49}}};

bool is_usable(double epsilon) { return epsilon > 0 && std::isfinite(epsilon); }

/// The coordinate `offset` cells from `center`. Beyond a periodic side lies the other side, and beyond a wall
/// the mirror image.
double beside(double center, double offset, const Axis& axis) {
  double at = (center - axis.origin) / axis.spacing + offset;
  if (at < 0) at = axis.periodic ? at + axis.cells : -at;
  if (at > axis.cells) at = axis.periodic ? at - axis.cells : 2 * axis.cells - at;
  return axis.position(at);
}

double sample(const Material& material, Point center, Point offset, const Mesh& mesh) {
  return material.graded({beside(center[0], offset[0], mesh.x()), beside(center[1], offset[1], mesh.y())});
}

std::vector<double> along_row(const Material& material, std::vector<double> x, double y) {
  // A short row does not repay the set-up of its loops.
  constexpr std::size_t shortest_row = 64;
  if (material.graded_row && x.size() >= shortest_row) {
    material.graded_row(y, x);
  } else {
    for (double& value : x) value = material.graded({value, y});
  }
  return x;
}

}  // namespace

std::vector<GradedCell> graded_cells(const Material& material, const std::vector<double>& x, double y,
                                     const Mesh& mesh) {
  const std::vector<double> centers = along_row(material, x, y);
  std::vector<double> means(x.size());
  for (const Point corner : corner_offsets) {
    std::vector<double> values = x;
    for (double& value : values) value = beside(value, corner[0], mesh.x());
    values = along_row(material, std::move(values), beside(y, corner[1], mesh.y()));
    for (std::size_t i = 0; i < x.size(); ++i)
      means[i] += (is_usable(values[i]) ? values[i] : centers[i]) / corner_offsets.size();
  }
  std::vector<GradedCell> cells;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!is_usable(centers[i])) {
      throw InputError(material.location,
                       fmt::format("the epsilon of {} is {} at x = {:.6g}, y = {:.6g}; only "
                                   "one that is finite and greater than 0 can be stable",
                                   in_quotes(material.name), centers[i], x[i], y));
    }
    cells.push_back({centers[i], std::abs(means[i] - centers[i]) > linear_enough * centers[i]});
  }
  return cells;
}

std::optional<double> graded_epsilon_near(const Material& material, Point center, const Mesh& mesh) {
  for (const Point offset :
       {Point{}, corner_offsets[0], corner_offsets[1], corner_offsets[2], corner_offsets[3]}) {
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
