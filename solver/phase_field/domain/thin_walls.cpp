#include "solver/phase_field/domain/thin_walls.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/core/parallel.hpp"
#include "kernels/core/portable.hpp"
#include "solver/geometry/raster/outline_nodes.hpp"

namespace stencilsim::phase_field {
namespace {

/// Shapes that abut leave seams of no width, which are no walls.
constexpr double thinnest_wall = 1e-4;

bool meets_wall(const Patch& patch, Point from, Point to) {
  double before = 0;
  return std::ranges::any_of(patch.along(from, to), [&](const LabelRun& run) {
    return run.end - std::exchange(before, run.end) > thinnest_wall && run.label == 0;
  });
}

/// Whether a wall blocks the straight way between two centres, and a detour of half a cell to either side.
/// The rim of a round post, which only clips the straight way, does not.
bool is_parted(const Patch& patch, Point from, Point to) {
  const auto blocks_detour = [&](double side) {
    const Point step{side * (to[1] - from[1]), side * (to[0] - from[0])};
    const Point first{from[0] + step[0], from[1] + step[1]};
    const Point second{to[0] + step[0], to[1] + step[1]};
    return meets_wall(patch, from, first) || meets_wall(patch, first, second) ||
           meets_wall(patch, second, to);
  };
  // Not quite half a cell, where the edges of rectangles often lie.
  return meets_wall(patch, from, to) && blocks_detour(0.49) && blocks_detour(-0.49);
}

OutlineSearch all_outlines(const Scene& scene, int threads) {
  return {scene.mesh().extent(), [](Label /*label*/) { return true; }, [](Label /*label*/) { return false; },
          threads};
}

/// Lists the faces along x and y that pass a test, in the plane that begins at a row.
void list_in_plane(const Scene& scene, const LabelGrid& mask, int first_row,
                   bool (*test)(const Patch&, Point, Point), int threads, FaceList& faces) {
  const Extent cells = scene.mesh().extent();
  // Node (x, y) is the south-west corner of its cell.
  for_outline_nodes(scene, all_outlines(scene, threads), [&](int x, int y, const Patch& patch) {
    const auto is_open = [&](int i, int j) {
      return mask(wrapped(i, cells.width), first_row + wrapped(j, cells.height)) != 0;
    };
    if (!is_open(x, y)) return;
    if (is_open(x - 1, y) && test(patch, {-0.5, 0.5}, {0.5, 0.5})) faces[0][first_row + y].push_back(x);
    if (is_open(x, y - 1) && test(patch, {0.5, -0.5}, {0.5, 0.5})) faces[1][first_row + y].push_back(x);
  });
}

/// Lists the faces along z with a wall between their two centres, in row y of every plane.
void list_between_planes(const SolidScene& scene, const LabelGrid& mask, int y, FaceList& faces) {
  const int planes = scene.mesh().axis(2).cells;
  const auto row = [&](int z) { return wrapped(z, planes) * scene.mesh().y().cells + y; };
  for (int x = 0; const std::vector<LabelRun>& line : scene.upright_runs(y)) {
    for (std::size_t i = 1; i + 1 < line.size(); ++i) {
      const double thickness = line[i].end - line[i - 1].end;
      const auto z = static_cast<int>(std::lround(line[i].end - thickness / 2));
      if (line[i].label != 0 || thickness <= thinnest_wall || thickness >= 1 || z == planes ||
          mask(x, row(z)) == 0 || mask(x, row(z - 1)) == 0)
        continue;
      if (std::abs(line[i].end - thickness / 2 - z) + thickness / 2 < 0.5 + cell_tolerance)
        faces[2][row(z)].push_back(x);
    }
    ++x;
  }
}

/// The faces of a volume whose straight ways are blocked.
class BlockedWays {
 public:
  using Cell = std::array<int, 3>;

  BlockedWays(const Mesh& mesh, const LabelGrid& mask, const FaceList& faces)
      : mesh_(mesh), mask_(mask), faces_(faces) {}

  /// Whether the way to the cell before is blocked through each of the four cells beside them too. The rim of
  /// a ball, which only clips the straight way, leaves one open.
  [[nodiscard]] bool has_no_detour(Cell cell, int axis) const {
    for (const int across : {(axis + 1) % 3, (axis + 2) % 3}) {
      for (const int side : {-1, 1}) {
        const Cell upper = moved(cell, across, std::max(side, 0));
        if (!is_blocked(moved(cell, across, side), axis) && !is_blocked(upper, across) &&
            !is_blocked(moved(upper, axis, -1), across))
          return false;
      }
    }
    return true;
  }

 private:
  static Cell moved(Cell cell, int axis, int by) {
    cell[axis] += by;
    return cell;
  }

  /// Empty outside the domain.
  [[nodiscard]] std::optional<std::array<int, 2>> column_and_row(Cell cell) const {
    for (int a = 0; a < 3; ++a) {
      const int index = std::exchange(cell[a], wrapped(cell[a], mesh_.axis(a).cells));
      if (index != cell[a] && !mesh_.axis(a).periodic) return std::nullopt;
    }
    const int row = cell[2] * mesh_.y().cells + cell[1];
    return mask_(cell[0], row) != 0 ? std::optional(std::array{cell[0], row}) : std::nullopt;
  }

  /// The way from a cell to the one before it.
  [[nodiscard]] bool is_blocked(Cell cell, int axis) const {
    const auto own = column_and_row(cell);
    return !own || !column_and_row(moved(cell, axis, -1)) ||
           std::ranges::binary_search(faces_[axis][(*own)[1]], (*own)[0]);
  }

  const Mesh& mesh_;
  const LabelGrid& mask_;
  const FaceList& faces_;
};

}  // namespace

FaceList find_sealed_faces(const SolidScene& scene, const LabelGrid& mask, int threads) {
  const Mesh& mesh = scene.mesh();
  const int height = mesh.y().cells;
  FaceList sealed;
  sealed.fill(std::vector<std::vector<int>>(mesh.extent().height));
  if (!mesh.z) {
    list_in_plane(scene.section(0), mask, 0, is_parted, threads, sealed);
    return sealed;
  }
  FaceList blocked = sealed;
  parallel_for(threads, mesh.z->cells, [&](int z) {
    list_in_plane(scene.section(z + 0.5), mask, z * height, meets_wall, 1, blocked);
  });
  parallel_for(threads, height, [&](int y) { list_between_planes(scene, mask, y, blocked); });
  const BlockedWays ways(mesh, mask, blocked);
  for (int axis = 0; axis < 3; ++axis) {
    for (int row = 0; row < mesh.extent().height; ++row) {
      std::ranges::copy_if(blocked[axis][row], std::back_inserter(sealed[axis][row]),
                           [&](int x) { return ways.has_no_detour({x, row % height, row / height}, axis); });
    }
  }
  return sealed;
}

bool is_way_open(const SolidScene& scene, const Point3& from, const std::array<int, 3>& cell) {
  const Mesh& mesh = scene.mesh();
  // The nearest node, and both ends of the way as seen from there.
  std::array<int, 3> node{};
  Point3 start{};
  Point3 end{};
  for (int a = 0; a < mesh.dimensions(); ++a) {
    const Axis& axis = mesh.axis(a);
    const auto nearest = static_cast<int>(std::lround(from[a]));
    node[a] = axis.periodic ? wrapped(nearest, axis.cells) : std::min(nearest, axis.cells - 1);
    const auto seen = [&](double at) {
      return axis.periodic ? std::remainder(at - node[a], axis.cells) : at - node[a];
    };
    start[a] = seen(from[a]);
    end[a] = seen(cell[a] + 0.5);
  }
  const Scene plane = scene.section(from[2]);
  OutlineSearch search = all_outlines(plane, 1);
  search.only_row = node[1];
  bool is_open = true;
  for_outline_nodes(plane, search, [&](int x, int y, const Patch& patch) {
    if (x == node[0] && y == node[1]) is_open = !meets_wall(patch, {start[0], start[1]}, {end[0], end[1]});
  });
  if (!mesh.z || !is_open) return is_open;
  const double low = node[2] + std::min(start[2], end[2]);
  const double high = node[2] + std::max(start[2], end[2]);
  double before = low;
  return std::ranges::none_of(scene.upright_runs(cell[1])[cell[0]], [&](const LabelRun& run) {
    const double until = std::clamp(run.end, low, high);
    return until - std::exchange(before, until) > thinnest_wall && run.label == 0;
  });
}

}  // namespace stencilsim::phase_field
