// What the maps of all models share.
#pragma once

#include "solver/run/model.hpp"

namespace stencilsim {

/// The two axes of a plane across a third.
constexpr std::array<int, 2> axes_across(int axis) { return {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2}; }

/// Every stride-th point of the grid's middle plane across an axis, in the order of a picture's pixels.
Window middle_plane(const Mesh& mesh, int across, int stride);

/// The whole grid or, in 3D, its middle plane across z, at about as many points as a map has pixels.
Window map_window(const OutputSpec& spec);

/// A sketch of the window's points, with nothing on it yet.
pictures::Sketch blank_sketch(const OutputSpec& spec, const Window& window);

/// A sketch of the map_window(), with the model's materials and the case's sources and monitors.
pictures::Sketch sketch_of(const Problem& problem, const Value& root);
/// The same at the points of another window that covers the grid.
pictures::Sketch sketch_of(const Problem& problem, const Value& root, const Window& window);

/// Widens a window of a packed field to double. The field's rows are `width` long.
std::vector<double> unpack(std::span<const std::byte> bytes, Precision precision, int width,
                           const Window& window);

/// All ranks' rows of a plane, at the leader.
std::vector<double> joined_rows(Team& team, std::vector<double> own);

}  // namespace stencilsim
