#include "solver/fdtd/media/smoothing.hpp"

#include <algorithm>
#include <map>

#include "kernels/core/parallel.hpp"
#include "solver/fdtd/media/conformal_te.hpp"
#include "solver/fdtd/media/conformal_tm.hpp"
#include "solver/fdtd/media/cut_node_survey.hpp"
#include "solver/fdtd/media/graded.hpp"
#include "solver/geometry/raster/outline_nodes.hpp"

namespace stencilsim::fdtd {
namespace {

/// The points of a row that take their constants from a graded material, by its label.
std::map<Label, std::vector<int>> graded_columns(const Media& media, const Component& component, int y) {
  const YeeGrid& grid = media.grid();
  std::map<Label, std::vector<int>> columns;
  for (int x = 0; x < grid.points().width; ++x) {
    const Label label = media.label(component, x, y);
    if (!media.materials()[label].graded || media.has_own(component, x, y)) continue;
    const Point center = grid.position(component.lattice, x, y);
    const bool is_beyond_wall = grid.mesh.x().in_cells(center[0]) > grid.mesh.x().cells ||
                                grid.mesh.y().in_cells(center[1]) > grid.mesh.y().cells;
    if (!is_beyond_wall) columns[label].push_back(x);
  }
  return columns;
}

void sample_graded_row(Media& media, const Component& component, int y) {
  const YeeGrid& grid = media.grid();
  const double height = grid.position(component.lattice, 0, y)[1];
  for (const auto& [label, columns] : graded_columns(media, component, y)) {
    const Material& material = media.materials()[label];
    std::vector<double> centers;
    for (const int x : columns) centers.push_back(grid.position(component.lattice, x, y)[0]);
    Interval range{HUGE_VAL, -HUGE_VAL};
    for (std::size_t i = 0; auto [epsilon, is_uneven] : graded_cells(material, centers, height, grid.mesh)) {
      if (is_uneven && media.options().smoothing) {
        const Mean mean = average(graded_samples(material, {centers[i], height}, epsilon, grid.mesh),
                                  component.direction, grid.mesh);
        epsilon = mean.constants.epsilon;
        media.set_constants(component, columns[i++], y, mean.constants);
      } else {
        media.set_epsilon(component, columns[i++], y, epsilon);
      }
      range = {std::min(range.low, epsilon), std::max(range.high, epsilon)};
    }
    media.widen_range(label, range);
  }
}

/// In TM the mean of ε(ω) over a node's cell is all that a strong material needs.
void set_exact_mean(Media& media, int x, int y, const Patch& patch) {
  const Component& ez = tm_polarization.main();
  if (media.is_perfect(media.label(ez, x, y))) return;
  const auto [along_x, along_y] = cell_around(media.grid(), x, y);
  std::vector<Share> shares;
  for (const auto [label, fraction] : patch.shares(along_x, along_y)) shares.push_back({label, fraction});
  if (shares.size() > 1) media.set_mean(ez, x, y, shares);
}

}  // namespace

void smooth_interfaces(const Scene& scene, Media& media) {
  std::vector<Point> offsets;
  for (const Component& component : media.mapped()) offsets.push_back(offset_of(component.lattice));
  find_mixed_cells(scene, media.grid().points(), offsets, media.options().threads,
                   [&](const MixedCell& cell) {
                     const Component& component = media.mapped()[cell.lattice];
                     if (!media.is_perfect(media.label(component, cell.x, cell.y)))
                       media.set_mean(component, cell.x, cell.y, cell.shares);
                   });
}

void sample_graded(Media& media) {
  if (std::ranges::none_of(media.materials(), [](const Material& material) { return bool(material.graded); }))
    return;
  for (const Component& component : media.mapped()) {
    parallel_for(media.options().threads, media.grid().points().height,
                 [&](int y) { sample_graded_row(media, component, y); });
  }
}

void refine_outlines(const Scene& scene, Media& media) {
  const auto is_perfect = [&](Label label) { return media.is_perfect(label); };
  const auto is_strong = [&](Label label) { return media.behaviour(label).is_strong; };
  std::vector<bool> has_film(media.materials().size());
  media.film_cells().for_each([&](int /*x*/, int /*y*/, Label label) { has_film[label] = true; });
  // The background has no outline of its own.
  if (has_film[scene.background()]) has_film.assign(has_film.size(), true);
  const OutlineSearch search{
      media.grid().points(),
      [&](Label label) { return is_perfect(label) || is_strong(label) || has_film[label]; }, is_perfect,
      media.options().threads};
  if (media.options().polarization->is_tm()) {
    ConformalTm metal(scene, media);
    for_outline_nodes(scene, search, [&](int x, int y, const Patch& patch) {
      if (patch.may_hold(is_perfect)) metal.survey(x, y, patch);
      if (patch.may_hold(is_strong)) set_exact_mean(media, x, y, patch);
    });
    metal.apply();
  } else {
    ConformalTe metal(media);
    for_outline_nodes(scene, search, [&](int x, int y, const Patch& patch) {
      if (patch.may_hold(is_perfect)) metal.survey(x, y, patch);
      survey_cut_node(media, x, y, patch);
    });
    metal.apply();
    hand_over_slivers(media);
  }
}

}  // namespace stencilsim::fdtd
