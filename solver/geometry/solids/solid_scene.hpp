// Shapes and solids with labels, later ones over earlier, on a 2D or a 3D grid.
#pragma once

#include <functional>
#include <vector>

#include "solver/geometry/raster/label_runs.hpp"
#include "solver/geometry/raster/scene.hpp"
#include "solver/geometry/solids/solid.hpp"

namespace stencilsim {

/// Like shape_list(), with the solids, and with the key `z` for each 2D shape.
schema::Type solid_list(const schema::Keys& own);

class SolidScene {
 public:
  SolidScene(const Mesh& mesh, Label background) : mesh_(mesh), flat_(mesh.plane(), background) {}

  /// Gets an item itself or, if that uses the indices of its `repeat`, the keys of each copy.
  using LabelOf = std::function<Label(const Value& keys)>;

  /// Reads an item of a solid_list, and adds it with all the copies that `repeat` asks for.
  void add(const Value& item, const LabelOf& label_of, Diagnostics& diagnostics);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] bool is_empty() const { return flat_.is_empty() && copies_.empty(); }

  /// The plane at a height, in cells from the grid's origin. It must not outlive this scene. All heights of a
  /// 2D grid are alike.
  [[nodiscard]] Scene section(double height) const;
  /// The heights at which the section may jump, in cells and in rising order.
  [[nodiscard]] std::vector<double> ledges() const;
  /// The labels along the upright line through each cell centre of row y of a plane. Their ends are in cells.
  /// If z is periodic, they begin at −½.
  [[nodiscard]] std::vector<std::vector<LabelRun>> upright_runs(int y) const;

  /// The label at each cell's centre.
  [[nodiscard]] LabelGrid paint(int threads) const;

 private:
  struct Copy {
    std::shared_ptr<const Solid> solid;
    Point3 shift;
    /// The solid's bounds before the shift, narrowed by its key `z`.
    std::array<Interval, 3> bounds;
    Label label;
    /// Its index in shape_keys_.
    std::size_t item;
  };

  /// Calls visit(the solid's own coordinate) for each period in which a position lies within its bounds.
  template <class Visit>
  void for_images(const Copy& copy, int a, double position, const Visit& visit) const;
  /// Returns whether the copy reaches the grid.
  bool add_copy(Copy copy, const Value& keys);

  Mesh mesh_;
  /// All shapes of a 2D grid.
  Scene flat_;
  std::vector<Copy> copies_;
  /// The key `shape` of each item of a 3D grid, which the messages of a section name.
  std::vector<Value> shape_keys_;
};

}  // namespace stencilsim
