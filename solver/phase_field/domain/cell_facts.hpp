// What the discrete equations may ask of a cell.
#pragma once

#include <array>
#include <optional>
#include <span>

namespace stencilsim::phase_field {

/// Faces are counted west, east, south, north, bottom and top. So are the walls at the grid's sides, after
/// which comes the domain's edge.
inline constexpr int face_count = 6;
inline constexpr int edge_wall = face_count;
inline constexpr int wall_count = face_count + 1;
inline constexpr std::array all_faces{0, 1, 2, 3, 4, 5};

/// A number for each face. Those that a 2D cell lacks have 0.
using PerFace = std::array<double, face_count>;

constexpr std::span<const int> faces_in(int dimensions) {
  return std::span(all_faces).first(std::size_t{2} * dimensions);
}

constexpr int axis_of(int face) { return face / 2; }
constexpr int outward(int face) { return face % 2 == 0 ? -1 : 1; }
constexpr int opposite(int face) { return face ^ 1; }
constexpr int low_face(int axis) { return 2 * axis; }
constexpr int high_face(int axis) { return 2 * axis + 1; }

/// The bits of CellFact::flags.
constexpr int closed_flag(int face) { return 1 << face; }
constexpr int side_flag(int face) { return 1 << (face_count + face); }
inline constexpr int empty_flag = 1 << 2 * face_count;

struct CellFact {
  /// Where there are several of a kind, add the axis, the face or the wall.
  enum Number {
    position = 0,
    /// The middle of the domain's edge within the cell.
    edge_position = position + 3,
    /// The mean of a field in the cell's piece of the domain, less that in the whole.
    mean_offset = edge_position + 3,
    /// A whole number: which faces are closed, which of those lie at a side of the grid, and whether the cell
    /// holds no material.
    flags,
    /// What the cell counts for in a mass, and the share of that which is not open area.
    capacity,
    padding,
    /// The share of a face that the edge covers, unless that face is closed.
    covered,
    /// The true area of a wall that the cell stands for, over the volume of its capacity. In 2D those are a
    /// length and an area.
    exposure = covered + face_count,
  };

  /// The value in the blocks that no wall touches, if they all have the same.
  static constexpr std::optional<double> away_from_walls(int fact) {
    return fact < flags ? std::nullopt : std::optional(fact == capacity ? 1.0 : 0.0);
  }
};

}  // namespace stencilsim::phase_field
