#include "solver/geometry/shapes/polygon.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stencilsim {
namespace {

struct Edge {
  Point lower;
  Point upper;
  /// 1 if the outline runs upward here, else −1.
  int sense;

  /// The x at a height, for an edge that is not level. Beyond an end, it is that end's x.
  [[nodiscard]] double x_at(double y) const {
    return std::lerp(lower[0], upper[0], std::clamp((y - lower[1]) / (upper[1] - lower[1]), 0.0, 1.0));
  }
  /// The range of x that the edge spans between two heights.
  [[nodiscard]] Interval x_between(double low, double high) const {
    const bool is_level = lower[1] == upper[1];
    const double first = is_level ? lower[0] : x_at(low);
    const double second = is_level ? upper[0] : x_at(high);
    return {std::min(first, second), std::max(first, second)};
  }
};

class Polygon final : public Shape {
 public:
  Polygon(const Corners& vertices, FillRule rule) : rule_(rule) {
    edges_.reserve(vertices.size());
    Point last = vertices.back();
    for (const Point& next : vertices) {
      edges_.push_back(last[1] < next[1] ? Edge{last, next, 1} : Edge{next, last, -1});
      for (int a = 0; a < 2; ++a) box_[a] = {std::min(box_[a].low, next[a]), std::max(box_[a].high, next[a])};
      last = next;
    }
  }

  [[nodiscard]] std::array<Interval, 2> bounds() const override { return box_; }

  void cut(double y, double slack, std::vector<Interval>& stretches) const override {
    std::vector<std::pair<double, int>> crossings;
    std::vector<Interval> pieces;
    for (const Edge& edge : edges_) {
      if (y + slack < edge.lower[1] || y - slack > edge.upper[1]) continue;
      pieces.push_back(edge.x_between(y - slack, y + slack));
      if (y >= edge.lower[1] && y < edge.upper[1]) crossings.emplace_back(edge.x_at(y), edge.sense);
    }
    std::ranges::sort(crossings);
    int winding = 0;
    for (std::size_t i = 1; i < crossings.size(); ++i) {
      winding += crossings[i - 1].second;
      if (rule_ == FillRule::even_odd ? winding % 2 != 0 : winding != 0)
        pieces.push_back({crossings[i - 1].first, crossings[i].first});
    }
    append_merged(std::move(pieces), slack, stretches);
  }

  void add_corner_heights(Interval /*range*/, std::vector<double>& heights) const override {
    for (const Edge& edge : edges_) heights.push_back((edge.sense > 0 ? edge.upper : edge.lower)[1]);
  }

 private:
  FillRule rule_;
  std::vector<Edge> edges_;
  std::array<Interval, 2> box_{{{HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, -HUGE_VAL}}};
};

std::unique_ptr<Shape> read_polygon(const Value& shape, const Mesh& /*mesh*/) {
  Corners vertices;
  for (const Value& vertex : shape["vertices"].items()) vertices.push_back(vertex.pair());
  return make_polygon(vertices, FillRule::even_odd);
}

}  // namespace

std::unique_ptr<Shape> make_polygon(const Corners& corners, FillRule rule) {
  return std::make_unique<Polygon>(corners, rule);
}

ShapeKind polygon_kind() {
  using namespace schema;
  return {
      variant("polygon",
              {required("vertices", list(point(), 3), "The polygon's corners, clockwise or anticlockwise.")},
              "A filled polygon."),
      read_polygon};
}

}  // namespace stencilsim
