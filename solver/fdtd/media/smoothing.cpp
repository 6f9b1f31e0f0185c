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

/// Gives a point of a graded material its substance or, if there are any, the mean of these samples.
void set_graded_point(Media& media, const Component& component, int x, int y, const Material& material,
                      const Substance& own, std::span<const Ingredient> samples, Extremes& seen) {
  const bool has_graded_poles = material.graded.has(Gradation::Of::strength);
  if (samples.empty()) {
    seen.include(own);
    if (own.deviator || material.graded.has(Gradation::Of::conductivity)) {
      media.set_constants(
          component, x, y,
          seen_along(component.direction, {own.epsilon, own.conductivity, material.mu}, own.deviator));
    } else {
      media.set_epsilon(component, x, y, own.epsilon);
    }
    if (has_graded_poles) media.set_graded_poles(component, x, y, own.poles);
    return;
  }
  const Mean mean = average(samples, component.direction, media.grid().mesh);
  media.set_constants(component, x, y, mean.constants);
  if (has_graded_poles) media.set_graded_poles(component, x, y, mean.poles);
  seen.include(mean.constants.epsilon);
  if (!material.is_crystal() && !material.graded.has_response()) return;
  for (const auto& [share, constants, poles, deviator] : samples) {
    seen.include(Substance{{constants.epsilon, constants.conductivity,
                            has_graded_poles ? std::vector(poles.begin(), poles.end()) : own.poles},
                           deviator});
  }
}

void sample_graded_row(Media& media, const Component& component, int y) {
  const YeeGrid& grid = media.grid();
  const double height = grid.position(component.lattice, 0, y)[1];
  for (const auto& [label, columns] : graded_columns(media, component, y)) {
    const Material& material = media.materials()[label];
    std::vector<double> centers;
    for (const int x : columns) centers.push_back(grid.position(component.lattice, x, y)[0]);
    Extremes seen;
    for_graded_cells(
        material, centers, height, grid.mesh, media.options().smoothing,
        [&, &xs = columns](std::size_t i, const Substance& own, std::span<const Ingredient> samples) {
          set_graded_point(media, component, xs[i], y, material, own, samples, seen);
        });
    media.widen(label, seen);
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
  media.adopt_extremes();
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
  media.adopt_extremes();
}

}  // namespace stencilsim::fdtd
