#include "solver/pictures/borders.hpp"

namespace stencilsim::pictures {
namespace {

using Node = std::array<int, 2>;

/// Marching squares. The outermost points are continued by one, so that a border reaches the picture's edge.
class BorderTracer {
 public:
  explicit BorderTracer(const Sketch& sketch) : sketch_(sketch) {}

  /// Adds the border segments between the rows y and y + 1.
  void trace_row(int y, std::vector<Point>& ends) const {
    const std::uint16_t* const lower = row(y);
    const std::uint16_t* const upper = row(y + 1);
    const int last = sketch_.x.count - 1;
    trace(-1, y, ends);
    for (int x = 0; x < last; ++x) {
      if (lower[x] != lower[x + 1] || lower[x] != upper[x] || lower[x] != upper[x + 1]) trace(x, y, ends);
    }
    trace(last, y, ends);
  }

 private:
  /// Adds the border segments within the square whose lower left corner is (x, y).
  void trace(int x, int y, std::vector<Point>& ends) const {
    const std::array<Node, 5> corners{{{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}, {x, y}}};
    std::array<Point, 4> crossings{};
    int count = 0;
    for (int side = 0; side < 4; ++side) {
      if (label(corners[side]) != label(corners[side + 1]))
        crossings[count++] = crossing(corners[side], corners[side + 1]);
    }
    if (count == 2) ends.insert(ends.end(), {crossings[0], crossings[1]});
    for (int i = 0; count > 2 && i < count; ++i)
      ends.insert(ends.end(), {crossings[i], place(x + 0.5, y + 0.5)});
  }

  [[nodiscard]] const std::uint16_t* row(int y) const {
    return &sketch_.labels[std::size_t{1} * std::clamp(y, 0, sketch_.y.count - 1) * sketch_.x.count];
  }
  [[nodiscard]] int label(Node node) const {
    return row(node[1])[std::clamp(node[0], 0, sketch_.x.count - 1)];
  }

  [[nodiscard]] Point place(double x, double y) const {
    return {sketch_.x.first + x * sketch_.x.step, sketch_.y.first + y * sketch_.y.step};
  }

  /// By how much a node's neighbourhood has more of its own label than of the other. It is at least 1.
  [[nodiscard]] double majority(Node node, int other) const {
    int votes = 0;
    for (int j = -1; j <= 1; ++j) {
      for (int i = -1; i <= 1; ++i) {
        const int neighbour = label({node[0] + i, node[1] + j});
        const int weight = (2 - std::abs(i)) * (2 - std::abs(j));
        votes += neighbour == label(node) ? weight : (neighbour == other ? -weight : 0);
      }
    }
    return std::max(votes, 1);
  }

  /// Weighing the neighbours takes the stairs out of a curve.
  [[nodiscard]] Point crossing(Node a, Node b) const {
    const double from_a = majority(a, label(b));
    const double share = from_a / (from_a + majority(b, label(a)));
    return place(std::lerp(a[0], b[0], share), std::lerp(a[1], b[1], share));
  }

  const Sketch& sketch_;
};

}  // namespace

std::vector<Point> borders_of(const Sketch& sketch) {
  constexpr std::size_t most_ends = 80'000;
  std::vector<Point> ends;
  if (sketch.labels.empty()) return ends;
  const BorderTracer tracer(sketch);
  for (int y = -1; y < sketch.y.count; ++y) {
    tracer.trace_row(y, ends);
    if (ends.size() > most_ends) return {};
  }
  return ends;
}

}  // namespace stencilsim::pictures
