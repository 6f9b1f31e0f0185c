// Shapes with labels, later ones over earlier, and their picture on a grid.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "solver/geometry/shape.hpp"

namespace stencilsim {

using Label = std::uint16_t;

/// A list of shapes, each of which has `own` keys too.
schema::Type shape_list(const schema::Keys& own);

class LabelGrid {
 public:
  LabelGrid(Extent extent, Label background) : width_(extent.width), labels_(extent.cells(), background) {}

  Label operator()(int x, int y) const { return labels_[std::int64_t{y} * width_ + x]; }
  Label* row(int y) { return &labels_[std::int64_t{y} * width_]; }

 private:
  int width_;
  std::vector<Label> labels_;
};

class Scene {
 public:
  Scene(const Mesh& mesh, Label background) : mesh_(mesh), background_(background) {}

  /// Reads an item of a shape_list, with its copies.
  void add(const Value& item, Label label, Diagnostics& diagnostics);

  [[nodiscard]] bool is_empty() const { return copies_.empty(); }

  /// The label at origin + ((i, j) + offset)·spacing. A point on a shape's edge belongs to it, and what
  /// sticks out of a periodic side comes in at the other.
  [[nodiscard]] LabelGrid paint(Extent points, Point offset, int threads) const;

 private:
  struct Copy {
    const Shape* shape;
    Point shift;
    Label label;
  };

  Mesh mesh_;
  Label background_;
  std::vector<std::shared_ptr<const Shape>> shapes_;
  std::vector<Copy> copies_;
};

}  // namespace stencilsim
