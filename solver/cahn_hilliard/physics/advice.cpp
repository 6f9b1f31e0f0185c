#include "solver/cahn_hilliard/physics/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace stencilsim::cahn_hilliard {
namespace {

/// Warns of an under-resolved interface. A long ripple on the double well's interface decays 2 % off its true
/// rate at a width of 4.7 cells, 7 % at 3.9, and 40 % or more at 3.1.
void check_interface(const Physics& physics, const Phases& phases, const Walls& walls,
                     Diagnostics& diagnostics) {
  constexpr double fewest_cells = 4.5;
  const double spacing = widest_spacing(physics.mesh);
  if (phases.interface_width >= fewest_cells * spacing) return;
  physics.keys["grid"].warn(
      diagnostics,
      fmt::format(
          "is too coarse: an interface is {:.3g} cells wide, and under {} the grid slows it or holds it "
          "fast{}. Lower the spacing to {:.3g}, or raise kappa",
          phases.interface_width / spacing, fewest_cells,
          walls.has_cut_cells() ? ", so that a contact angle may be several degrees off" : "",
          0.99 * phases.interface_width / fewest_cells));
}

void check_staircase(const Physics& physics, const Phases& phases, const Walls& walls,
                     Diagnostics& diagnostics) {
  constexpr double fewest_cells = 6;
  if (phases.interface_width >= fewest_cells * widest_spacing(physics.mesh) || !walls.has_wetted_staircase())
    return;
  physics.keys["domain"].warn(
      diagnostics,
      fmt::format(
          "has an edge in steps of whole cells, at which contact lines stick. Give it as shapes or as "
          "a finer image, or lower the spacing to {:.3g}",
          0.99 * phases.interface_width / fewest_cells));
}

void check_purity(const Scales& scales, Diagnostics& diagnostics) {
  const FreeEnergy& energy = scales.physics().energy;
  const Range phases = scales.wells();
  const double room = std::min(phases.low - energy.range.low, energy.range.high - phases.high);
  if (room <= 1e-7 * phases.width()) {
    energy.keys.warn(diagnostics,
                     fmt::format("has the phases {:.7g} and {:.7g}, one of them at an end of its range. As c "
                                 "gets there, the steps will become very short, or c will leave the range",
                                 phases.low, phases.high));
    return;
  }
  const double stiffening =
      scales.spectral_radius(phases) / scales.spectral_radius(Range::of(phases.middle()));
  if (energy.double_well || !scales.physics().mobility.is_constant() || stiffening < 100) return;
  energy.keys.warn(
      diagnostics,
      fmt::format("is so steep in its phases that the run will slow {:.0f} times or more as they "
                  "form. A mobility that falls toward the ends of the range, such as c * (1 - c), "
                  "avoids that",
                  std::sqrt(stiffening)));
}

/// Warns if the initial field jumps across the periodic sides of axis `a`. A smooth field changes about as
/// much there as across the neighbouring faces.
void check_seam(const Scales& scales, const InitialField& initial, const Walls& walls, int a,
                Diagnostics& diagnostics) {
  const Mesh& mesh = scales.physics().mesh;
  const int cells = mesh.axis(a).cells;
  if (!mesh.axis(a).periodic || cells < 4) return;
  double across = 0;
  double beside = 0;
  double largest = 0;
  const std::array others{mesh.axis((a + 1) % 3).cells, mesh.axis((a + 2) % 3).cells};
  for (int line = 0; line < others[0] * others[1]; ++line) {
    const auto at = [&](int i) {
      std::array<int, 3> cell{};
      cell[a] = i;
      cell[(a + 1) % 3] = line % others[0];
      cell[(a + 2) % 3] = line / others[0];
      const int x = cell[0];
      const int y = cell[2] * mesh.y().cells + cell[1];
      return walls.contains(x, y) ? initial.without_noise(x, y) : NAN;
    };
    const double jump = std::abs(at(0) - at(cells - 1));
    if (std::isnan(jump)) continue;
    across += jump;
    beside += std::max({0.0, std::abs(at(1) - at(0)), std::abs(at(cells - 1) - at(cells - 2))});
    largest = std::max(largest, jump);
  }
  if (across <= 3 * beside || largest <= 1e-3 * scales.initial().range.width() ||
      largest <= 1e-12 * scales.wells().width())
    return;
  scales.physics().keys["initial"].warn(
      diagnostics,
      fmt::format("has a jump of up to {:.3g} across the periodic sides along {}, which will seed a "
                  "pattern there. Make it periodic, or use 'boundary: no-flux'",
                  largest, axis_names[a]));
}

void check_spinodal(const Scales& scales, Diagnostics& diagnostics) {
  const Physics& physics = scales.physics();
  const Range values = scales.initial().range_without_noise;
  // Thermal noise or a wetted wall can nucleate a new phase by itself.
  if (physics.thermal_noise > 0 || physics.wetting.strongest() > 0) return;
  // Look for a falling f′, not a negative f″, which would miss a kink.
  const auto falls = [&](double from, double to) {
    return physics.energy(to).slope < physics.energy(from).slope;
  };
  constexpr int parts = 1000;
  const double margin = 1e-3 * scales.wells().width();
  const auto point = [&](double i) {
    return std::lerp(values.low - margin, values.high + margin, i / parts);
  };
  for (int i = 0; i < parts; ++i) {
    if (falls(point(i), point(i + 1))) return;
  }
  physics.keys["initial"].warn(
      diagnostics,
      fmt::format(
          "has the mean {:.6g}, which is outside the spinodal, so small fluctuations will only decay{}",
          scales.mean(),
          scales.phases() ? "; seed drops with initial.shapes" : "; this free energy has only one phase"));
}

}  // namespace

double widest_spacing(const Mesh& mesh) {
  double spacing = 0;
  for (int a = 0; a < mesh.dimensions(); ++a) {
    if (const Axis& axis = mesh.axis(a); axis.cells > 1) spacing = std::max(spacing, axis.spacing);
  }
  return spacing;
}

void advise(const Scales& scales, const InitialField& initial, const Walls& walls, Diagnostics& diagnostics) {
  if (scales.phases()) {
    check_interface(scales.physics(), *scales.phases(), walls, diagnostics);
    check_staircase(scales.physics(), *scales.phases(), walls, diagnostics);
    check_purity(scales, diagnostics);
  }
  for (int a = 0; a < scales.physics().mesh.dimensions(); ++a)
    check_seam(scales, initial, walls, a, diagnostics);
  check_spinodal(scales, diagnostics);
}

}  // namespace stencilsim::cahn_hilliard
