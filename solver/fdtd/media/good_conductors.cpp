#include "solver/fdtd/media/good_conductors.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>

#include "solver/geometry/raster/outline_nodes.hpp"

namespace stencilsim::fdtd {
namespace {

/// The largest skin depth, in cells, of a conductor that may count as perfect.
constexpr double deepest_skin = 0.15;
/// A sheet with this admittance, over the vacuum's, passes 4·10⁻⁶ of the power.
constexpr double opaque_admittance = 1000;

/// The thickness in cells from which a material is as good as perfect; 0 if no cell of it is.
double opaque_thickness(const Material& material, double spacing, const MediaOptions& options) {
  if (material.is_perfect_conductor || material.graded.has_response()) return 0;
  double thickness = 0;
  // A conductor is worst at low frequencies, and a metal with poles at high ones.
  for (const double frequency : {options.band.central, options.band.high}) {
    const std::complex<double> epsilon =
        Permittivity{material.epsilon, material.conductivity, material.poles}.at(
            frequency, options.vacuum.permittivity());
    const double phase_per_cell = 2 * std::numbers::pi * frequency / options.vacuum.speed * spacing;
    if (!(std::abs(std::sqrt(epsilon * material.mu).imag()) * phase_per_cell * deepest_skin > 1)) return 0;
    thickness = std::max(thickness, opaque_admittance / (std::abs(epsilon) * phase_per_cell));
  }
  return thickness < 1 ? thickness : 0;
}

}  // namespace

std::vector<Material> with_good_conductors_perfect(std::vector<Material> materials, const Scene& scene,
                                                   const YeeGrid& grid, const MediaOptions& options) {
  const double spacing = std::min(grid.mesh.x().spacing, grid.mesh.y().spacing);
  std::vector<double> opaque;
  for (const Material& material : materials) opaque.push_back(opaque_thickness(material, spacing, options));
  const auto is_good = [&](Label label) { return opaque[label] > 0; };

  std::vector<std::atomic<bool>> has_thin_film(materials.size());
  const OutlineSearch search{grid.points(), is_good, [](Label /*label*/) { return false; }, options.threads};
  for_outline_nodes(scene, search, [&](int /*x*/, int /*y*/, const Patch& patch) {
    const std::vector<LabelShare> own = patch.shares({-0.5, 0.5}, {-0.5, 0.5});
    if (own.size() < 2) return;
    // A film through the middle one of 3 × 3 cells covers about a third of its thickness of them.
    for (const auto [label, fraction] : patch.shares({-1.5, 1.5}, {-1.5, 1.5})) {
      if (3 * fraction < opaque[label] && std::ranges::count(own, label, &LabelShare::label) > 0)
        has_thin_film[label] = true;
    }
  });
  for (Label label = 0; label < materials.size(); ++label) {
    if (is_good(label) && !has_thin_film[label])
      materials[label] = {.name = materials[label].name, .mu = materials[0].mu, .is_perfect_conductor = true};
  }
  return materials;
}

}  // namespace stencilsim::fdtd
