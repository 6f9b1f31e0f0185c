#include "solver/fdtd/space/sketch.hpp"

#include <algorithm>

#include "kernels/core/parallel.hpp"

namespace stencilsim::fdtd {
namespace {

std::optional<pictures::Corners> interior_of(const YeeGrid& grid) {
  pictures::Corners interior;
  bool has_absorber = false;
  for (int axis = 0; axis < 2; ++axis) {
    const YeeLine& line = grid.lines[axis];
    const auto depth = [&](int side) { return line.walls[side] == Wall::pml ? line.thickness : 0; };
    interior[0][axis] = line.axis.position(depth(0));
    interior[1][axis] = line.axis.position(line.axis.cells - depth(1));
    has_absorber = has_absorber || depth(0) + depth(1) > 0;
  }
  return has_absorber ? std::optional(interior) : std::nullopt;
}

}  // namespace

void sketch_space(const Space& space, const Window& window, pictures::Sketch& sketch) {
  const std::vector<Material>& materials = space.materials.materials();
  for (Label label = 0; label < materials.size(); ++label) {
    const Material& material = materials[label];
    const Medium medium = space.materials.densest(label);
    sketch.areas.push_back(
        material.is_perfect_conductor
            ? pictures::Area{material.name, pictures::conductor_colour}
            : pictures::Area{
                  material.name, {}, std::abs(medium.permittivity(space.band.central, space.vacuum))});
  }
  if (std::ranges::any_of(materials, [](const Material& material) { return bool(material.graded); }))
    sketch.plane = {{"epsilon", "1"}, std::vector<double>(window.points.cells())};
  sketch.labels.resize(window.points.cells());
  parallel_rows(space.materials.options().threads, window.points.height, window.points.width, [&](int j) {
    for (int i = 0; i < window.points.width; ++i) {
      const Medium medium =
          space.materials.at(space.main(), window.x + i * window.stride, window.y + j * window.stride);
      const int point = j * window.points.width + i;
      sketch.labels[point] = medium.label;
      if (sketch.plane)
        sketch.plane->values[point] = medium.material->is_perfect_conductor ? NAN : medium.epsilon;
    }
  });
  sketch.interior = interior_of(space.grid);
}

}  // namespace stencilsim::fdtd
