#include "solver/fdtd/media/open_cell.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stencilsim::fdtd {
namespace {

/// Sides are followed this far inside, so that a face on a grid line belongs to one cell only.
constexpr double inset = 1e-8;
constexpr double least_area = 1e-3;

/// The way round a cell is measured from 0 to 4, anticlockwise from its lower left corner.
Point point_on_rim(double way) {
  constexpr std::array<Point, 4> turns{
      {{inset, inset}, {1 - inset, inset}, {1 - inset, 1 - inset}, {inset, 1 - inset}}};
  const auto side = static_cast<int>(way);
  const Point from = turns[side % 4];
  const Point to = turns[(side + 1) % 4];
  return {std::lerp(from[0], to[0], way - side), std::lerp(from[1], to[1], way - side)};
}

/// The stretches of the rim outside metal, in order. The last may pass 4.
std::vector<Interval> open_arcs(const Patch& patch, const std::function<bool(Label)>& is_metal) {
  std::vector<Interval> pieces;
  for (int side = 0; side < 4; ++side) {
    for (double from = 0; const auto [end, label] : patch.along(point_on_rim(side), point_on_rim(side + 1))) {
      if (!is_metal(label)) pieces.push_back({side + from, side + end});
      from = end;
    }
  }
  std::vector<Interval> arcs;
  append_merged(std::move(pieces), 0, arcs);
  if (arcs.size() > 1 && arcs.front().low == 0 && arcs.back().high == 4) {
    arcs.back().high += arcs.front().high;
    arcs.erase(arcs.begin());
  }
  return arcs;
}

/// For each arc, the number of its piece. Arcs that see each other, or both the cell's centre, share one.
std::vector<int> number_pieces(const std::vector<Interval>& arcs, const Patch& patch,
                               const std::function<bool(Label)>& is_metal) {
  std::vector<std::vector<Point>> lookouts;
  for (const auto [low, high] : arcs) {
    lookouts.push_back({point_on_rim(std::lerp(low, high, 0.5)), point_on_rim(std::lerp(low, high, 0.1)),
                        point_on_rim(std::lerp(low, high, 0.9))});
  }
  if (arcs.size() > 1) lookouts.push_back({{0.5, 0.5}});
  const auto see_each_other = [&](const std::vector<Point>& these, const std::vector<Point>& those) {
    return std::ranges::any_of(these, [&](Point from) {
      return std::ranges::any_of(those, [&](Point to) {
        return std::ranges::none_of(patch.along(from, to), is_metal, &LabelRun::label);
      });
    });
  };
  std::vector<int> pieces(lookouts.size());
  std::iota(pieces.begin(), pieces.end(), 0);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (pieces[i] != pieces[j] && see_each_other(lookouts[i], lookouts[j]))
        std::ranges::replace(pieces, int{pieces[i]}, int{pieces[j]});
    }
  }
  pieces.resize(arcs.size());
  return pieces;
}

/// A connected open piece of a cell. Its outline across the cell is taken for straight.
struct Piece {
  std::vector<Interval> arcs;

  [[nodiscard]] std::vector<Point> corners() const {
    std::vector<Point> found;
    for (const auto [low, high] : arcs) {
      found.push_back(point_on_rim(low));
      for (auto corner = static_cast<int>(low) + 1; corner < high; ++corner)
        found.push_back(point_on_rim(corner));
      found.push_back(point_on_rim(high));
    }
    return found;
  }
  [[nodiscard]] double area() const {
    const std::vector<Point> points = corners();
    double twice = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Point next = points[(i + 1) % points.size()];
      twice += points[i][0] * next[1] - points[i][1] * next[0];
    }
    return twice / 2;
  }
  /// The area, plus a term that breaks ties: all cells along a wall through their centres must take the same
  /// side of it.
  [[nodiscard]] double merit() const {
    const std::vector<Point> points = corners();
    double lean = 0;
    for (const auto [x, y] : points) lean += (x + 2 * y) / static_cast<double>(points.size());
    return area() + 1e-5 * lean;
  }
};

std::array<std::vector<Interval>, 4> sides_of(const std::vector<Interval>& arcs) {
  // The rim runs along the south, east, north and west sides, and along the last two backward.
  constexpr std::array index_of{3, 0, 2, 1};
  std::array<std::vector<Interval>, 4> sides;
  for (const auto [low, high] : arcs) {
    for (auto side = static_cast<int>(low); side < high; ++side) {
      const Interval part{std::max(low - side, 0.0), std::min(high - side, 1.0)};
      sides[index_of[side % 4]].push_back(side % 4 < 2 ? part : Interval{1 - part.high, 1 - part.low});
    }
  }
  return sides;
}

}  // namespace

OpenCell survey_open_cell(const Patch& patch, const std::function<bool(Label)>& is_metal) {
  const std::vector<Interval> arcs = open_arcs(patch, is_metal);
  if (arcs.empty()) return {};
  double area = 0;
  for (const auto [label, fraction] : patch.shares({0, 1}, {0, 1})) area += is_metal(label) ? 0 : fraction;

  std::vector<Piece> pieces(arcs.size() + 1);
  for (std::size_t i = 0; const int piece : number_pieces(arcs, patch, is_metal))
    pieces[piece].arcs.push_back(arcs[i++]);
  std::erase_if(pieces, [](const Piece& piece) { return piece.arcs.empty(); });
  const Piece& largest = *std::ranges::max_element(pieces, {}, &Piece::merit);
  double all = 0;
  for (const Piece& piece : pieces) all += piece.area();
  if (all > 0) area *= largest.area() / all;
  if (area < least_area) return {};

  OpenCell cell{area, sides_of(largest.arcs)};
  // A wire that touches no side is still polarised. This gives the cell about its dipole moment.
  if (arcs.front().high - arcs.front().low == 4) cell.sides.fill({{0, area}});
  return cell;
}

}  // namespace stencilsim::fdtd
