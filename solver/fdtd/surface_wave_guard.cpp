#include "solver/fdtd/surface_wave_guard.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stencilsim::fdtd {
namespace {

/// Over the absorber's own rate. Half of it left slots and thin films barely stable.
constexpr double loss_ratio = 4;

/// It is lowest toward 0 for a Drude pole, and half a line's width above a Lorentz pole.
bool turns_negative(const Material& material, double epsilon) {
  return std::ranges::any_of(material.poles, [&](const Pole& pole) {
    const double resonance = std::sqrt(pole.stiffness);
    const double omega =
        std::sqrt(pole.stiffness + resonance * pole.friction) * (1 + 1e-6) + 1e-6 * std::sqrt(pole.strength);
    return pole.inertia > 0 && epsilon + material.susceptibility(omega / (2 * std::numbers::pi)).real() < 0;
  });
}

int side_of(const YeeLine& line, double at) {
  return line.walls[0] == Wall::pml && at < line.thickness ? 0 : 1;
}

}  // namespace

SurfaceWaveGuard::SurfaceWaveGuard(const Space& space) : space_(space) {
  const std::vector<Material>& materials = space.materials.materials();
  for (Label label = 0; label < materials.size(); ++label) {
    negative_.push_back(!space.polarization->is_tm() &&
                        turns_negative(materials[label], space.materials.epsilon_range(label).low));
    densest_ = std::max(densest_, negative_.back() ? 1 : space.materials.epsilon_range(label).high);
  }
  if (std::ranges::count(negative_, true) == 0) return;
  for (int axis = 0; axis < 2; ++axis) {
    const YeeLine& line = space.grid.lines[axis];
    for (int across = 0; across < line.axis.cells; ++across) {
      if (line.depth(across + 0.5) == 0 || !is_layered(axis, across)) continue;
      is_layered_[axis][side_of(line, across + 0.5)] = true;
      has_layered_side_ = true;
    }
  }
}

bool SurfaceWaveGuard::is_layered(int axis, int across) const {
  const YeeLine& line = space_.grid.lines[1 - axis];
  int surfaces = 0;
  std::optional<Label> last;
  for (int half = 0; half < 2 * line.axis.cells; ++half) {
    // The two components of E take turns along the line.
    const Component& component = space_.polarization->partner(half % 2 == 0 ? 1 - axis : axis);
    const Label label = space_.medium(space_.spot(component, axis, across, half / 2)).label;
    if (last.value_or(label) != label) ++surfaces;
    last = label;
  }
  // A wall or a period repeats a surface.
  return surfaces > (std::ranges::count(line.walls, Wall::pml) == 2 ? 1 : 0);
}

double SurfaceWaveGuard::depth(const Component& component, int x, int y) const {
  double deepest = 0;
  for (int axis = 0; axis < 2; ++axis) {
    const YeeLine& line = space_.grid.lines[axis];
    const double at = (axis == 0 ? x : y) + offset_of(component.lattice[axis]);
    if (is_layered_[axis][side_of(line, at)]) deepest = std::max(deepest, line.depth(at));
  }
  return deepest;
}

double SurfaceWaveGuard::loss_per_step(Label label, double depth) const {
  if (depth == 0) return 0;
  // Beside a dense material, less of such a wave lies in the metal.
  const double dilution = 1 + densest_ / space_.materials.epsilon_range(label).low;
  const double spacing = std::min(space_.mesh().x().spacing, space_.mesh().y().spacing);
  return -loss_ratio * dilution *
         std::log1p(-absorber_decay(depth, space_.top_speed * space_.clock.step / spacing));
}

}  // namespace stencilsim::fdtd
