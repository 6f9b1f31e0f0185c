// A scene around one node, exact enough for films and walls that are far thinner than a cell.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "solver/geometry/raster/label_runs.hpp"
#include "solver/geometry/raster/tracing.hpp"

namespace stencilsim {

struct LabelShare {
  Label label;
  double fraction;
};

/// Adds to a label's share, or appends it.
void add_share(std::vector<LabelShare>& shares, Label label, double fraction);

/// The shapes around one node. Positions are in cells from the node, and at most `reach` along each axis.
class Patch {
 public:
  static constexpr double reach = 2.5;

  Patch(const Scene& scene, Point node, std::vector<const Trapezoid*> trapezoids)
      : scene_(&scene), node_(node), trapezoids_(std::move(trapezoids)) {}

  /// The labels along a straight line. Each run's end is a fraction of the line's length.
  [[nodiscard]] std::vector<LabelRun> along(Point from, Point to) const;
  /// The share of a box that each label covers, sorted by label.
  [[nodiscard]] std::vector<LabelShare> shares(Interval x, Interval y) const;

  /// The indices of the scene's copies that reach into the patch, in ascending order.
  [[nodiscard]] std::vector<std::size_t> ranks() const;
  /// Whether the patch may hold a label that passes the test.
  [[nodiscard]] bool may_hold(const std::function<bool(Label)>& test) const;
  [[nodiscard]] bool holds_an_image() const;
  [[nodiscard]] Patch without(std::span<const std::size_t> ranks) const;

 private:
  [[nodiscard]] Label label_of(const Trapezoid& trapezoid) const {
    return scene_->copies()[trapezoid.rank].label;
  }

  const Scene* scene_;
  Point node_;
  std::vector<const Trapezoid*> trapezoids_;
};

}  // namespace stencilsim
