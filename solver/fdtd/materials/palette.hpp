// Reads materials and geometry into labelled scenes.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "solver/fdtd/materials/material.hpp"
#include "solver/geometry/gds/gds.hpp"
#include "solver/geometry/raster/scene.hpp"
#include "solver/geometry/shapes/image.hpp"

namespace stencilsim::fdtd {

/// The top bit of a label is left for MaterialMap.
inline constexpr Label max_labels = 1 << 15;

/// A list of shapes with their materials.
schema::Type geometry_type();

/// The keys `materials`, `background`, `geometry` and `smoothing`.
schema::Keys media_keys();

/// Gives each material a label when it is first used. The background has label 0.
class Palette {
 public:
  Palette(const Value& root, const Vacuum& vacuum, Diagnostics& diagnostics);

  /// Throws AlreadyReported if some shape had an error.
  Scene read_scene(const Value& geometry, const Mesh& mesh, Diagnostics& diagnostics);

  /// The label of the material that a key names.
  Label label_of(const Value& name);
  /// The materials in use, indexed by label.
  [[nodiscard]] const std::vector<Material>& used() const { return used_; }

 private:
  Label add(const Material& material, const Value& cause);
  /// Reads an image as a map of permittivities. Each copy of it becomes a graded material.
  Scene::Drawing draw_map(const Value& keys, const std::shared_ptr<const Image>& image);
  void add_image(const Value& item, Scene& scene, Diagnostics& diagnostics);

  std::map<std::string, std::optional<Material>> defined_;
  LayoutUnit layout_unit_;
  std::map<std::string, Label> labels_;
  std::vector<Material> used_;
  bool has_background_ = false;
};

}  // namespace stencilsim::fdtd
