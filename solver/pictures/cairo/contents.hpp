// What a panel shows within its axes.
#pragma once

#include "solver/pictures/cairo/canvas.hpp"

namespace stencilsim::pictures {

/// Where a point of the panel lies, if the panel fills this area.
Point place_in(const Rectangle& area, const Panel& panel, Point point);

/// The points are in pixels. Stems rise from `floor`.
void draw_curve(Canvas& canvas, const Pen& pen, std::span<const Point> points, double floor);

void draw_contents(Canvas& canvas, const Panel& panel, const Rectangle& area);

}  // namespace stencilsim::pictures
