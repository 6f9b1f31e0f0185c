#pragma once

#include <vector>

#include "solver/fdtd/grid/polarization.hpp"
#include "solver/geometry/raster/label_grid.hpp"

namespace stencilsim::fdtd {

/// What a design adds to the media in a window of points. It is cheap to replace, unlike the media.
struct Overlay {
  struct Change {
    double epsilon;
    double conductivity;
    /// The material that the point shows in pictures.
    Label label;
  };

  Window window;
  /// By component, and then row by row. TM has only the first, which its H shares.
  std::vector<std::vector<Change>> changes;

  [[nodiscard]] bool has_row(int y) const { return y >= window.y && y < window.y + window.points.height; }
  /// Whether a point lies in the window, or next to it.
  [[nodiscard]] bool is_near(int x, int y) const {
    return x >= window.x - 1 && x <= window.x + window.points.width && y >= window.y - 1 &&
           y <= window.y + window.points.height;
  }
  /// Null outside the window.
  [[nodiscard]] const Change* find(const Component& component, int x, int y) const {
    if (!has_row(y) || x < window.x || x >= window.x + window.points.width) return nullptr;
    return &changes[changes.size() > 1 ? component.field : 0]
                   [(y - window.y) * window.points.width + x - window.x];
  }
};

}  // namespace stencilsim::fdtd
