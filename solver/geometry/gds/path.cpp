#include "solver/geometry/gds/path.hpp"

#include <algorithm>
#include <cmath>

namespace stencilsim::gds {
namespace {

constexpr int cap_sides = 48;

/// A point of the spine, and the unit vector along it.
struct Station {
  Point at;
  Point ahead;

  [[nodiscard]] Point moved(double forward, double left) const {
    return {at[0] + forward * ahead[0] - left * ahead[1], at[1] + forward * ahead[1] + left * ahead[0]};
  }
};

struct Leg {
  Station start;
  double length;

  [[nodiscard]] Station end() const { return {start.moved(length, 0), start.ahead}; }
};

/// The straight legs of a spine. A single point gives a leg of no length, along x.
std::vector<Leg> legs_of(Corners spine) {
  spine.erase(std::ranges::unique(spine).begin(), spine.end());
  if (spine.size() == 1) return {{{spine[0], {1, 0}}, 0}};
  std::vector<Leg> legs;
  for (std::size_t i = 1; i < spine.size(); ++i) {
    const Point step{spine[i][0] - spine[i - 1][0], spine[i][1] - spine[i - 1][1]};
    const double length = std::hypot(step[0], step[1]);
    legs.push_back({{spine[i - 1], {step[0] / length, step[1] / length}}, length});
  }
  return legs;
}

/// Lengthens a path at both ends. A negative extension shortens it, and may use up whole legs.
void extend(std::vector<Leg>& legs, double before, double after) {
  auto first = legs.begin();
  for (; first + 1 != legs.end() && first->length + before <= 0; ++first) before += first->length;
  legs.erase(legs.begin(), first);
  legs.front() = {{legs.front().start.moved(-before, 0), legs.front().start.ahead},
                  legs.front().length + before};
  for (; legs.size() > 1 && legs.back().length + after <= 0; legs.pop_back()) after += legs.back().length;
  legs.back().length += after;
}

/// The polygon that fills the outer side of a corner.
Corners mitre(const Station& in, const Station& out, double half_width) {
  const double sine = in.ahead[0] * out.ahead[1] - in.ahead[1] * out.ahead[0];
  const double cosine = in.ahead[0] * out.ahead[0] + in.ahead[1] * out.ahead[1];
  const double reach = half_width * (cosine > 0 ? std::abs(sine) / (1 + cosine) : 1);
  const double outward = sine > 0 ? -half_width : half_width;
  return {out.at, in.moved(0, outward), in.moved(reach, outward), out.moved(-reach, outward),
          out.moved(0, outward)};
}

/// Half a disc ahead of a station, or with a negative radius behind it.
Corners cap(const Station& station, double radius) {
  Corners corners;
  for (int i = 0; i <= cap_sides; ++i) {
    const auto [left, forward] = direction(180.0 * i / cap_sides);
    corners.push_back(station.moved(radius * forward, radius * left));
  }
  return corners;
}

}  // namespace

std::vector<Corners> path_pieces(Corners spine, const Pen& pen, double magnification) {
  const double half = (pen.width < 0 ? -pen.width / magnification : pen.width) / 2;
  std::vector<Leg> legs = legs_of(std::move(spine));
  if (pen.ends == PathEnds::square) extend(legs, half, half);
  if (pen.ends == PathEnds::extended) extend(legs, pen.extensions[0], pen.extensions[1]);
  std::vector<Corners> pieces;
  for (std::size_t i = 0; i < legs.size(); ++i) {
    const auto& [start, length] = legs[i];
    if (length <= 0) continue;
    pieces.push_back(
        {start.moved(0, half), start.moved(0, -half), start.moved(length, -half), start.moved(length, half)});
    if (i > 0) pieces.push_back(mitre(legs[i - 1].end(), start, half));
  }
  if (pen.ends == PathEnds::round)
    pieces.insert(pieces.end(), {cap(legs.front().start, -half), cap(legs.back().end(), half)});
  return pieces;
}

double path_corner_count(const Corners& spine, const Pen& pen) {
  constexpr double of_leg_and_mitre = 4 + 5;
  return of_leg_and_mitre * static_cast<double>(spine.size()) +
         (pen.ends == PathEnds::round ? 2 * (cap_sides + 1) : 0);
}

}  // namespace stencilsim::gds
