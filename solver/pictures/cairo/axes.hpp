// What surrounds a panel: its axes, its colour bar and its legend.
#pragma once

#include "solver/pictures/cairo/canvas.hpp"

namespace stencilsim::pictures {

/// The room that the axes, the colour bar and the legend need around a panel of this size.
Margin room_around(const Canvas& canvas, const Panel& panel, Extent size);

/// Draws the grid lines, which lie under the panel's contents.
void draw_grid(Canvas& canvas, const Panel& panel, const Rectangle& area);

/// `room` is at least what room_around() asks for.
void draw_axes(Canvas& canvas, const Panel& panel, const Rectangle& area, const Margin& room);

}  // namespace stencilsim::pictures
