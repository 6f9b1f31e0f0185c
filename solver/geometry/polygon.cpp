#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/geometry/shape.hpp"

namespace stencilsim {
namespace {

struct Edge {
  Point lower;
  Point upper;

  /// Of an edge that is not level. Beyond its ends, it is the end's.
  [[nodiscard]] double x_at(double y) const {
    return std::lerp(lower[0], upper[0], std::clamp((y - lower[1]) / (upper[1] - lower[1]), 0.0, 1.0));
  }
  /// What it spans between two heights.
  [[nodiscard]] Interval x_between(double low, double high) const {
    const bool is_level = lower[1] == upper[1];
    const double first = is_level ? lower[0] : x_at(low);
    const double second = is_level ? upper[0] : x_at(high);
    return {std::min(first, second), std::max(first, second)};
  }
};

/// Where the outline crosses itself, inside is what an odd number of edges surround.
class Polygon final : public Shape {
 public:
  explicit Polygon(const std::vector<Point>& vertices) {
    Point last = vertices.back();
    for (const Point& next : vertices) {
      edges_.push_back(last[1] < next[1] ? Edge{last, next} : Edge{next, last});
      for (int a = 0; a < 2; ++a) box_[a] = {std::min(box_[a].low, next[a]), std::max(box_[a].high, next[a])};
      last = next;
    }
  }

  [[nodiscard]] std::array<Interval, 2> bounds() const override { return box_; }

  void cut(double y, double slack, std::vector<Interval>& stretches) const override {
    std::vector<double> crossings;
    std::vector<Interval> pieces;
    for (const Edge& edge : edges_) {
      if (y + slack < edge.lower[1] || y - slack > edge.upper[1]) continue;
      pieces.push_back(edge.x_between(y - slack, y + slack));
      if (y >= edge.lower[1] && y < edge.upper[1]) crossings.push_back(edge.x_at(y));
    }
    std::ranges::sort(crossings);
    for (std::size_t i = 1; i < crossings.size(); i += 2) pieces.push_back({crossings[i - 1], crossings[i]});

    std::ranges::sort(pieces, {}, &Interval::low);
    const std::size_t earlier = stretches.size();
    for (const auto [low, high] : pieces) {
      if (stretches.size() > earlier && low - slack <= stretches.back().high) {
        stretches.back().high = std::max(stretches.back().high, high + slack);
      } else {
        stretches.push_back({low - slack, high + slack});
      }
    }
  }

 private:
  std::vector<Edge> edges_;
  std::array<Interval, 2> box_{{{HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, -HUGE_VAL}}};
};

std::unique_ptr<Shape> read_polygon(const Value& shape, const Mesh& /*mesh*/) {
  std::vector<Point> vertices;
  for (const Value& vertex : shape["vertices"].items()) vertices.push_back(vertex.pair());
  return std::make_unique<Polygon>(vertices);
}

}  // namespace

ShapeKind polygon_kind() {
  using namespace schema;
  return {variant("polygon", {required("vertices", list(point(), 3), "its corners, in either order")},
                  "a polygon"),
          read_polygon};
}

}  // namespace stencilsim
