// Shapes with labels, later ones over earlier, and their picture on a grid.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "solver/geometry/raster/label_grid.hpp"
#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {

/// A list of shapes, each of which has `own` keys too. An image may have others.
schema::Type shape_list(const schema::Keys& own,
                        const std::optional<schema::Keys>& own_of_image = std::nullopt);

class Scene {
 public:
  Scene(const Mesh& mesh, Label background) : mesh_(mesh), background_(background) {}

  /// Reads an item of a shape_list, with its copies.
  void add(const Value& item, Label label, Diagnostics& diagnostics);
  /// The same with a shape that the caller has made from the item.
  void add(std::shared_ptr<const Shape> made, const Value& item, Label label, Diagnostics& diagnostics);
  /// The same with a label for each copy, by its shift.
  void add(std::shared_ptr<const Shape> made, const Value& item, const std::function<Label(Point)>& label,
           Diagnostics& diagnostics);

  struct Copy {
    const Shape* shape;
    Point shift;
    Label label;
    /// The item of the case that it comes from, for as long as the case is being read.
    const Value* item;
  };

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] Label background() const { return background_; }
  [[nodiscard]] const std::vector<Copy>& copies() const { return copies_; }
  [[nodiscard]] bool is_empty() const { return copies_.empty(); }

  /// The label at origin + ((i, j) + offset)·spacing. A point on a straight edge is inside, and
  /// shapes that wrap come in again across a periodic side.
  [[nodiscard]] LabelGrid paint(Extent points, Point offset, int threads) const;

 private:
  Mesh mesh_;
  Label background_;
  std::vector<std::shared_ptr<const Shape>> shapes_;
  std::vector<Copy> copies_;
};

}  // namespace stencilsim
