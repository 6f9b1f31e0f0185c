// Materials, and where they are.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "solver/case/units.hpp"
#include "solver/geometry/scene.hpp"

namespace stencilsim::fdtd {

struct Material {
  /// Relative to the vacuum's.
  double epsilon = 1;
  double mu = 1;
  double conductivity = 0;
  bool is_perfect_conductor = false;
};

struct Media {
  /// Those in use, by their labels in the scene. The background is first.
  std::vector<Material> materials;
  Scene scene;

  [[nodiscard]] const Material& background() const { return materials.front(); }
  /// A bound on the speed of any wave, over the vacuum's. It holds where materials meet too.
  [[nodiscard]] double top_speed() const;
};

/// `materials`, `background`, `geometry` and `smoothing`.
schema::Keys media_keys();

Media read_media(const Value& root, const Mesh& mesh, Diagnostics& diagnostics);

}  // namespace stencilsim::fdtd
