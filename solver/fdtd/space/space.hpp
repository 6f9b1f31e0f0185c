#pragma once

#include <optional>
#include <vector>

#include "solver/fdtd/absorber/absorber.hpp"
#include "solver/fdtd/grid/clock.hpp"
#include "solver/fdtd/media/material_map.hpp"

namespace stencilsim::fdtd {

/// A point of some component.
struct YeePoint {
  const Component* component;
  int x;
  int y;
  /// For a point beyond a periodic side, x and y are those of its image on the grid, and this says how far
  /// away it is.
  Periods periods = {};
};

/// The grid with its materials and its clock: all that sources and monitors are placed in.
struct Space {
  Vacuum vacuum;
  Band band;
  const Polarization* polarization;
  YeeGrid grid;
  MaterialMap materials;
  Clock clock;
  Absorber absorber;

  [[nodiscard]] const Mesh& mesh() const { return grid.mesh; }
  [[nodiscard]] const Component& main() const { return polarization->main(); }
  [[nodiscard]] Medium medium(const YeePoint& point) const {
    return materials.at(*point.component, point.x, point.y);
  }

  /// The point with the index `across` on `axis` and `along` on the other axis. Periodic indices wrap.
  [[nodiscard]] YeePoint point(const Component& component, int axis, int across, int along) const;

  /// The four points of Ey around a point of Ex, or of Ex around a point of Ey.
  [[nodiscard]] std::array<YeePoint, 4> crossing_edges(const YeePoint& edge) const;

  [[nodiscard]] Point position(const YeePoint& point) const;

  /// Whether the sides across this axis let a plane wave run along them.
  [[nodiscard]] bool fits_plane_wave(int axis) const;

  /// The component's ε or μ, absolute, at a frequency and without the losses.
  [[nodiscard]] double inertia(const YeePoint& point, double frequency) const;

  /// Whether waves of this frequency hardly enter the material at a point.
  [[nodiscard]] bool is_in_metal(const YeePoint& point, double frequency) const;

  /// The one lossless material that all these points lie in, if there is such.
  [[nodiscard]] std::optional<Medium> clear_medium(const std::vector<YeePoint>& points) const;

  /// μ₀' of kernels/rules/yee.hpp.
  [[nodiscard]] double reference_permeability() const {
    return vacuum.permeability * materials.materials().front().mu;
  }
  /// μ₀'·dx²/dt, which turns a current density or a conductivity into the rules' units.
  [[nodiscard]] double current_scale() const;
  /// ε' per relative permittivity.
  [[nodiscard]] double permittivity_scale() const {
    return vacuum.permittivity() * current_scale() / clock.step;
  }
  /// The factor from what the rule stores to the component in the case's units.
  [[nodiscard]] double scale_of(const Component& component) const;
  /// The factor that makes a component comparable with an E: the vacuum's impedance for an H.
  [[nodiscard]] double as_electric(const Component& component) const {
    return component.is_electric ? 1 : vacuum.permeability * vacuum.speed;
  }
};

/// A plane wave in a lossless material.
struct Optics {
  double speed;
  /// The main component over its partner.
  double ratio;

  Optics(const Medium& medium, const Space& space);
};

}  // namespace stencilsim::fdtd
