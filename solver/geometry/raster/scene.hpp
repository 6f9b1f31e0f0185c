// Shapes with labels, later ones over earlier, and their picture on a grid.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "solver/geometry/raster/label_grid.hpp"
#include "solver/geometry/shapes/shape.hpp"

namespace stencilsim {

/// The type of a list of shapes, each of which also takes the keys in `own`. An image takes `own_of_image`
/// instead, if that is given.
schema::Type shape_list(const schema::Keys& own,
                        const std::optional<schema::Keys>& own_of_image = std::nullopt);

/// The key `repeat`, for so many dimensions.
schema::Key repeat_key(int dimensions);
/// Reads an item's `repeat`. Throws InputError if that makes too many copies, with the `earlier` ones.
Repeat read_copies(const Value& item, const Mesh& mesh, std::size_t earlier);
/// The 2D shapes, without the keys of a list.
schema::Keys shape_variants();
std::unique_ptr<Shape> read_shape(const Value& keys, const Mesh& mesh, Diagnostics& diagnostics);

/// How often a slanted or round shape may wrap around a periodic axis.
inline constexpr double max_periods = 1000;

class Scene {
 public:
  Scene(const Mesh& mesh, Label background) : mesh_(mesh), background_(background) {}

  /// A shape, and the label of its copy at each shift.
  struct Drawing {
    std::shared_ptr<const Shape> shape;
    std::function<Label(Point shift)> label;

    Drawing(std::shared_ptr<const Shape> made, std::function<Label(Point)> label_at)
        : shape(std::move(made)), label(std::move(label_at)) {}
    Drawing(std::shared_ptr<const Shape> made, Label one)
        : Drawing(std::move(made), [one](Point /*shift*/) { return one; }) {}
  };

  /// Reads an item of a shape_list, and adds its shape with all the copies that `repeat` asks for.
  void add(const Value& item, Label label, Diagnostics& diagnostics);
  /// The same for a shape that the caller makes. `draw` gets the item itself or, if that uses `i` or `j`, the
  /// keys of each copy.
  void add(const Value& item, const std::function<Drawing(const Value& keys)>& draw,
           Diagnostics& diagnostics);
  /// Adds a single copy, and returns whether it reaches the grid.
  bool add_copy(const Drawing& drawing, Point shift, const Value& item);

  struct Copy {
    const Shape* shape;
    Point shift;
    Label label;
    /// The item of the case that the copy comes from. Valid only while the case is being read.
    const Value* item;
  };

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] Label background() const { return background_; }
  [[nodiscard]] const std::vector<Copy>& copies() const { return copies_; }
  [[nodiscard]] bool is_empty() const { return copies_.empty(); }

  /// Samples the labels at the points origin + ((i, j) + offset)·spacing. A point on a straight edge is
  /// inside, and shapes that wrap come in again across a periodic side.
  [[nodiscard]] LabelGrid paint(Extent points, Point offset, int threads) const;

 private:
  Mesh mesh_;
  Label background_;
  std::vector<std::shared_ptr<const Shape>> shapes_;
  std::vector<Copy> copies_;
};

}  // namespace stencilsim
