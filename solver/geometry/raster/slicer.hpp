// A scene along horizontal lines, exact in x. Positions are in cells from the grid's origin.
#pragma once

#include <vector>

#include "solver/geometry/raster/label_runs.hpp"
#include "solver/geometry/raster/scene.hpp"

namespace stencilsim {

/// An edge this near to a node or a midpoint lies on it.
inline constexpr double edge_tolerance = 1e-5;

struct Slice {
  double y;
  /// The runs from x = 0, or from −½ if x is periodic, to the grid's end. Neighbours differ in their labels.
  std::vector<LabelRun> runs;
};

class Slicer {
 public:
  explicit Slicer(const Scene& scene);

  /// The x at which slices begin.
  [[nodiscard]] double start() const { return scene_.mesh().x().periodic ? -0.5 : 0; }

  /// Slices from just above y = half / 2 to just below y = (half + 1) / 2, in order. They are close enough
  /// for the trapezoidal rule, and crowd around horizontal edges.
  [[nodiscard]] std::vector<Slice> slice_half_row(int half) const;

 private:
  /// One copy of a shape, in one period of y.
  struct Image {
    const Scene::Copy* copy;
    /// What to add to the grid's y to get the copy's, in cells.
    double lift;
    Interval height;
  };

  void add_images(const Scene::Copy& copy);
  [[nodiscard]] Slice slice(const std::vector<Image>& images, double y) const;
  void refine(const std::vector<Image>& images, Slice upper, int depth, std::vector<Slice>& slices) const;

  const Scene& scene_;
  std::vector<std::vector<Image>> bands_;
};

/// Calls visit(from, to) for each stretch in which two slices differ.
template <class Visit>
void for_differences(const Slice& a, const Slice& b, double start, const Visit& visit) {
  double from = start;
  for (auto i = a.runs.begin(), j = b.runs.begin(); i != a.runs.end() && j != b.runs.end();) {
    const double to = std::min(i->end, j->end);
    if (i->label != j->label) visit(from, to);
    from = to;
    if (i->end == to) ++i;
    if (j->end == to) ++j;
  }
}

}  // namespace stencilsim
