// Pictures of the grid.
#pragma once

#include "solver/pictures/figure.hpp"
#include "solver/pictures/shading.hpp"
#include "solver/pictures/sketch.hpp"

namespace stencilsim::pictures {

/// Whether a map has its figure to itself. Several maps are each drawn smaller.
enum class MapSize : std::uint8_t { whole_figure, one_of_several };

/// Every n-th point of a window, with n so that there are about as many as a map has pixels.
Window thinned_for_map(const Window& window, MapSize size = MapSize::whole_figure);
/// The same for a map in a Figure::tile.
Window thinned_for_tile(const Window& window, Extent tile);

/// A field over the sketch's areas.
Panel field_panel(const Sketch& sketch, const Plane& field, FieldKind kind);
/// The same, on a given colour scale.
Panel field_panel(const Sketch& sketch, std::span<const double> values, const ColourBar& bar);

/// The areas, the absorber, the sources and the monitors, with a legend.
Panel setup_panel(const Sketch& sketch);

}  // namespace stencilsim::pictures
