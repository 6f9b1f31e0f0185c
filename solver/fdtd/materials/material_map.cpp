#include "solver/fdtd/materials/material_map.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numbers>

#include "kernels/core/parallel.hpp"
#include "solver/fdtd/materials/graded.hpp"
#include "solver/fdtd/materials/lattice_map.hpp"

namespace stencilsim::fdtd {
namespace {

/// A field that falls by e^this within a cell is not resolved, and averaging would only fatten the shape.
constexpr double metallic_loss_per_cell = 1.5;

Constants constants_of(const Material& material) {
  return {material.epsilon, material.conductivity, material.mu};
}

}  // namespace

struct MaterialMap::Data {
  /// The components' lattices by their fields. TM's H needs none if μ is the same in
  /// all.
  struct Layer {
    Lattice lattice;
    int direction;
    LatticeMap map;
  };

  std::vector<Material> materials;
  YeeGrid grid;
  Options options;
  std::vector<Layer> layers = {};
  std::vector<Interval> epsilon_ranges = {};
  std::mutex range_mutex = {};

  void build(const Scene& scene) {
    for (const Material& material : materials) {
      epsilon_ranges.push_back(material.graded ? Interval{HUGE_VAL, -HUGE_VAL}
                                               : Interval{material.epsilon, material.epsilon});
    }
    const auto add_layer = [&](Lattice lattice, int direction) {
      layers.push_back(
          {lattice,
           direction,
           {scene.paint(grid.points(), offset_of(lattice), options.threads), grid.points().height}});
    };
    const bool is_tm = options.polarization->is_tm();
    const bool is_magnetic =
        std::ranges::any_of(materials, [&](const Material& other) { return other.mu != materials[0].mu; });
    for (const Component& component :
         std::span(options.polarization->components).first(is_tm && !is_magnetic ? 1 : 3)) {
      add_layer(component.lattice, component.direction);
    }

    std::vector<Point> offsets;
    for (const Layer& layer : layers) offsets.push_back(offset_of(layer.lattice));
    if (options.smoothing && !scene.is_empty()) {
      find_mixed_cells(scene, grid.points(), offsets, options.threads,
                       [&](const MixedCell& cell) { smooth(cell); });
    }
    if (std::ranges::none_of(materials, [](const Material& material) { return bool(material.graded); }))
      return;
    for (Layer& layer : layers)
      parallel_for(options.threads, grid.points().height, [&](int y) { grade_row(layer, y); });
  }

  [[nodiscard]] bool is_metal(Label label) const {
    const Material& material = materials[label];
    const double impedance =
        options.vacuum.permeability * options.vacuum.speed * std::sqrt(material.mu / material.epsilon);
    const double spacing = std::min(grid.mesh.x().spacing, grid.mesh.y().spacing);
    return material.is_perfect_conductor ||
           material.conductivity * impedance * spacing / 2 > metallic_loss_per_cell;
  }

  void widen_range(Label label, Interval seen) {
    const std::scoped_lock guard(range_mutex);
    epsilon_ranges[label] = {std::min(epsilon_ranges[label].low, seen.low),
                             std::max(epsilon_ranges[label].high, seen.high)};
  }

  void smooth(const MixedCell& cell) {
    Layer& layer = layers[cell.lattice];
    if (is_metal(layer.map.label(cell.x, cell.y))) return;
    thread_local std::vector<Ingredient> ingredients;
    ingredients.clear();
    for (const Share& share : cell.shares) {
      if (is_metal(share.label)) return;
      const Material& material = materials[share.label];
      Constants& constants = ingredients.emplace_back(Ingredient{share, constants_of(material)}).constants;
      if (!material.graded) continue;
      const std::optional<double> epsilon =
          graded_epsilon_near(material, grid.position(layer.lattice, cell.x, cell.y), grid.mesh);
      if (!epsilon) return;
      constants.epsilon = *epsilon;
      widen_range(share.label, {*epsilon, *epsilon});
    }
    if (std::ranges::all_of(ingredients, [&](const Ingredient& other) {
          return other.constants == ingredients[0].constants;
        }))
      return;
    layer.map.set_own(cell.x, cell.y, average(ingredients, layer.direction, grid.mesh));
  }

  void grade_row(Layer& layer, int y) {
    std::map<Label, Interval> seen;
    for (int x = 0; x < grid.points().width; ++x) {
      const Label label = layer.map.label(x, y);
      const Material& material = materials[label];
      if (!material.graded || layer.map.has_own(x, y)) continue;
      const Point center = grid.position(layer.lattice, x, y);
      const bool is_beyond_wall = grid.mesh.x().in_cells(center[0]) > grid.mesh.x().cells ||
                                  grid.mesh.y().in_cells(center[1]) > grid.mesh.y().cells;
      if (is_beyond_wall) continue;
      Constants constants = constants_of(material);
      constants.epsilon = graded_epsilon(material, center);
      if (options.smoothing) {
        const std::vector<Ingredient> samples =
            graded_samples(material, center, constants.epsilon, grid.mesh);
        if (!samples.empty()) constants = average(samples, layer.direction, grid.mesh);
      }
      layer.map.set_own(x, y, constants);
      Interval& range = seen.try_emplace(label, Interval{HUGE_VAL, -HUGE_VAL}).first->second;
      range = {std::min(range.low, constants.epsilon), std::max(range.high, constants.epsilon)};
    }
    layer.map.sort_row(y);
    for (const auto& [label, range] : seen) widen_range(label, range);
  }

  /// Over the materials in which waves travel.
  [[nodiscard]] double least_epsilon() const {
    double least = HUGE_VAL;
    for (std::size_t label = 0; label < materials.size(); ++label) {
      if (!materials[label].is_perfect_conductor) least = std::min(least, epsilon_ranges[label].low);
    }
    return std::isfinite(least) ? least : 1;
  }
  /// H just inside a conductor still follows the E outside it.
  [[nodiscard]] double least_mu() const { return std::ranges::min(materials, {}, &Material::mu).mu; }
};

std::complex<double> Medium::permittivity(double frequency, const Vacuum& vacuum) const {
  const double loss = conductivity / (2 * std::numbers::pi * frequency * vacuum.permittivity());
  return std::complex(epsilon, loss) + material->susceptibility(frequency);
}

bool Medium::resembles(const Medium& other) const {
  const auto near = [](double a, double b) { return std::abs(a - b) <= 1e-3 * std::max(a, b); };
  return near(epsilon, other.epsilon) && near(mu, other.mu) && near(conductivity, other.conductivity) &&
         material->poles == other.material->poles &&
         material->is_perfect_conductor == other.material->is_perfect_conductor;
}

MaterialMap::MaterialMap(const Scene& scene, std::vector<Material> materials, const YeeGrid& grid,
                         const Options& options) {
  const auto data = std::make_shared<Data>(std::move(materials), grid, options);
  data->build(scene);
  data_ = data;
}

MaterialMap MaterialMap::extruded(int axis, int index) const {
  MaterialMap map = *this;
  map.extrusion_ = {axis, index};
  return map;
}

Medium MaterialMap::at(const Component& component, int x, int y) const {
  if (extrusion_) (extrusion_->axis == 0 ? x : y) = extrusion_->index;
  const LatticeMap& map = data_->layers[data_->layers.size() > 1 ? component.field : 0].map;
  const Label label = map.label(x, y);
  const Material& material = data_->materials[label];
  return {map.own(x, y).value_or(constants_of(material)), label, &material};
}

double MaterialMap::coupling(const Component& component, int x, int y) const {
  if (extrusion_) return 0;
  return data_->layers[component.field].map.own(x, y).value_or(Constants{}).coupling;
}

const std::vector<Material>& MaterialMap::materials() const { return data_->materials; }
bool MaterialMap::is_metal(Label label) const { return data_->is_metal(label); }
Interval MaterialMap::epsilon_range(Label label) const { return data_->epsilon_ranges[label]; }

double MaterialMap::top_speed() const {
  return data_->options.vacuum.speed / std::sqrt(data_->least_epsilon() * data_->least_mu());
}

double MaterialMap::step_limit() const {
  const Mesh& mesh = data_->grid.mesh;
  const double of_grid =
      std::pow(data_->options.vacuum.speed * std::hypot(1 / mesh.x().spacing, 1 / mesh.y().spacing), 2) /
      data_->least_mu();
  const double least = data_->least_epsilon();
  double rate_squared = of_grid / least;
  for (std::size_t label = 0; label < materials().size(); ++label) {
    double plasma = 0;
    double resonance = 0;
    for (const Pole& pole : materials()[label].poles) {
      plasma += pole.inertia * pole.strength / 4;
      resonance += pole.inertia * pole.stiffness / 4;
    }
    // At an interface the poles are whole, and epsilon is averaged.
    const double epsilon =
        data_->options.smoothing ? least : std::max(least, data_->epsilon_ranges[label].low);
    rate_squared = std::max(rate_squared, (of_grid + plasma) / epsilon + resonance);
  }
  return 1 / std::sqrt(rate_squared);
}

}  // namespace stencilsim::fdtd
