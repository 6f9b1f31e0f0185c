#include "solver/geometry/raster/patch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace stencilsim {
namespace {

/// Narrows `kept` to where a linear function, which is `first` at 0 and `last` at 1, is not negative.
void keep_positive(double first, double last, Interval& kept) {
  if (first < 0 && last < 0) kept = {1, 0};
  if (first < 0 && last >= 0) kept.low = std::max(kept.low, first / (first - last));
  if (first >= 0 && last < 0) kept.high = std::min(kept.high, first / (first - last));
}

/// The heights between which all lengths along x within a box are linear, unless two shapes cross.
std::vector<double> kinks_in(std::span<const Trapezoid* const> trapezoids, Interval x, Interval y) {
  constexpr int steps_for_crossings = 16;
  std::vector<double> heights{y.low, y.high};
  for (const Trapezoid* one : trapezoids) {
    heights.insert(heights.end(), {one->y.low, one->y.high});
    for (double Interval::* end : {&Interval::low, &Interval::high}) {
      for (const double side : {x.low, x.high}) {
        const double up = (side - one->bottom.*end) / (one->top.*end - one->bottom.*end);
        if (up > 0 && up < 1) heights.push_back(std::lerp(one->y.low, one->y.high, up));
      }
    }
  }
  const auto is_other = [&](const Trapezoid* one) { return one->rank != trapezoids.front()->rank; };
  if (std::ranges::any_of(trapezoids, is_other)) {
    for (int i = 1; i < steps_for_crossings; ++i)
      heights.push_back(std::lerp(y.low, y.high, 1.0 * i / steps_for_crossings));
  }
  std::erase_if(heights, [&](double height) { return height < y.low || height > y.high; });
  std::ranges::sort(heights);
  heights.erase(std::ranges::unique(heights).begin(), heights.end());
  return heights;
}

}  // namespace

void add_share(std::vector<LabelShare>& shares, Label label, double fraction) {
  const auto at = std::ranges::lower_bound(shares, label, {}, &LabelShare::label);
  if (at != shares.end() && at->label == label) {
    at->fraction += fraction;
  } else {
    shares.insert(at, {label, fraction});
  }
}

std::vector<LabelRun> Patch::along(Point from, Point to) const {
  from = {node_[0] + from[0], node_[1] + from[1]};
  to = {node_[0] + to[0], node_[1] + to[1]};
  // Most trapezoids lie well beside the line. The margin is far wider than any rounding.
  const auto misses = [&](int axis, Interval span) {
    constexpr double margin = 1e-3;
    return span.high < std::min(from[axis], to[axis]) - margin ||
           span.low > std::max(from[axis], to[axis]) + margin;
  };
  std::vector<LinePiece> pieces;
  for (const Trapezoid* one : trapezoids_) {
    if (misses(1, one->y) || misses(0, one->x())) continue;
    Interval inside{0, 1};
    keep_positive(from[1] - one->y.low, to[1] - one->y.low, inside);
    keep_positive(one->y.high - from[1], one->y.high - to[1], inside);
    if (inside.low >= inside.high) continue;
    // Do not extrapolate a trapezoid's sides: those of a very low one are nearly level.
    const auto offsets = [&](double at) {
      const double x = std::lerp(from[0], to[0], at);
      const Interval cut = one->cut(std::clamp(std::lerp(from[1], to[1], at), one->y.low, one->y.high));
      return Interval{x - cut.low, cut.high - x};
    };
    const Interval first = offsets(inside.low);
    const Interval last = offsets(inside.high);
    Interval part{0, 1};
    keep_positive(first.low, last.low, part);
    keep_positive(first.high, last.high, part);
    if (part.low >= part.high) continue;
    pieces.push_back(
        {{std::lerp(inside.low, inside.high, part.low), std::lerp(inside.low, inside.high, part.high)},
         one->rank,
         label_of(*one)});
  }
  return visible_runs(pieces, scene_->background(), {0, 1});
}

std::vector<LabelShare> Patch::shares(Interval x, Interval y) const {
  x = {node_[0] + x.low, node_[0] + x.high};
  y = {node_[1] + y.low, node_[1] + y.high};
  std::vector<const Trapezoid*> inside;
  std::ranges::copy_if(trapezoids_, std::back_inserter(inside), [&](const Trapezoid* one) {
    return one->y.high > y.low && one->y.low < y.high && one->x().high > x.low && one->x().low < x.high;
  });
  const std::vector<double> heights = kinks_in(inside, x, y);
  std::vector<LabelShare> shares;
  std::vector<LinePiece> pieces;
  for (std::size_t i = 1; i < heights.size(); ++i) {
    const double middle = std::midpoint(heights[i - 1], heights[i]);
    pieces.clear();
    for (const Trapezoid* one : inside) {
      if (one->y.low <= middle && middle < one->y.high)
        pieces.push_back({one->cut(middle), one->rank, label_of(*one)});
    }
    const double weight = (heights[i] - heights[i - 1]) / (y.high - y.low) / (x.high - x.low);
    for (double from = x.low; const auto [end, label] : visible_runs(pieces, scene_->background(), x))
      add_share(shares, label, weight * (end - std::exchange(from, end)));
  }
  return shares;
}

std::vector<std::size_t> Patch::ranks() const {
  std::vector<std::size_t> found;
  for (const Trapezoid* one : trapezoids_) {
    if (std::ranges::count(found, one->rank) == 0) found.push_back(one->rank);
  }
  std::ranges::sort(found);
  return found;
}

bool Patch::may_hold(const std::function<bool(Label)>& test) const {
  return test(scene_->background()) ||
         std::ranges::any_of(trapezoids_, [&](const Trapezoid* one) { return test(label_of(*one)); });
}

bool Patch::holds_an_image() const {
  return std::ranges::any_of(trapezoids_, [&](const Trapezoid* one) {
    return (*scene_->copies()[one->rank].item)["shape"].is("image");
  });
}

Patch Patch::without(std::span<const std::size_t> ranks) const {
  Patch rest = *this;
  std::erase_if(rest.trapezoids_,
                [&](const Trapezoid* one) { return std::ranges::count(ranks, one->rank) > 0; });
  return rest;
}

}  // namespace stencilsim
