// Where the material is: the keys `domain` and `boundary`.
#pragma once

#include <functional>
#include <optional>

#include "solver/geometry/solids/solid_scene.hpp"
#include "solver/phase_field/domain/cell_facts.hpp"

namespace stencilsim::phase_field {

schema::Key domain_key();
schema::Key sides_key();

/// Reads the grid and its sides. With a domain, the sides that the case leaves open are walls.
Mesh read_grid(Value& root, Diagnostics& diagnostics);

/// The entry for a wall, in a record with the keys x, y, z and domain.
const Value& at_wall(const Value& record, int wall);
/// The walls that a grid may have: its sides, and the domain's edge.
std::vector<int> possible_walls(const Mesh& mesh);
/// Whether a case has one of them: a side that is not periodic or, if it `has_edge`, the domain's edge.
inline bool wall_exists(int wall, const Mesh& mesh, bool has_edge) {
  return wall == edge_wall ? has_edge : !mesh.axis(axis_of(wall)).periodic;
}
/// Holds a record of walls to the grid's axes. On a 2D grid its z is refused if it is given, and else left
/// out.
void fit_to_axes(Value& record, int dimensions);

class Domain {
 public:
  /// How much the equations need to know of the domain's edge.
  enum class Edge : std::uint8_t {
    /// It follows the cells' faces.
    staircase,
    /// It follows the faces too, but each cell knows the true length of edge that it stands for.
    measured,
    /// It cuts through cells. A contact line would stick at the steps of a staircase.
    cut
  };

  Domain(const Value& root, const Mesh& mesh, Edge edge, Diagnostics& diagnostics);

  [[nodiscard]] const Value& keys() const { return keys_; }
  [[nodiscard]] bool is_whole_grid() const { return scene_.is_empty(); }
  [[nodiscard]] bool measures_edge() const { return !is_whole_grid() && edge_ != Edge::staircase; }
  [[nodiscard]] bool cuts_cells() const { return !is_whole_grid() && edge_ == Edge::cut; }
  /// The domain's shapes. The label is 1 inside the domain, and 0 outside.
  [[nodiscard]] const SolidScene& scene() const { return scene_; }
  /// A mask that is 1 in the cells whose centres lie in the domain. Empty if the domain is the whole grid.
  [[nodiscard]] std::optional<LabelGrid> paint(int threads) const;
  /// See Problem::setup_values().
  [[nodiscard]] std::function<float(int x, int y)> indicator(int threads) const;

 private:
  Value keys_;
  SolidScene scene_;
  Edge edge_;
};

}  // namespace stencilsim::phase_field
