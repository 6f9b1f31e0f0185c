#include "solver/fdtd/media/media.hpp"

#include <algorithm>
#include <cmath>

#include "solver/fdtd/materials/palette.hpp"
#include "solver/fdtd/media/graded.hpp"

namespace stencilsim::fdtd {
namespace {

/// A first-order mean will do if poles and losses add at most this share to ε.
constexpr double weak_response = 0.3;
/// Above this contrast the inverse tensor's off-diagonal would have to be limited.
constexpr double weak_contrast = 20;
/// Below this ε, the grid's own surface waves lie within reach of a mean's errors.
constexpr double plasmonic_epsilon = -4;
/// A loss screens as a metal does if Im ε exceeds the lowest ε by this factor.
constexpr double screening_loss = 50;

Behaviour behaviour_of(const Material& material, double least_epsilon, const MediaOptions& options) {
  constexpr int samples = 32;
  if (material.is_perfect_conductor) return {};
  // Far below its centre a pulse may reach 0, where any conductivity would count as strong.
  const Interval band{std::max(options.band.low, options.band.central / 8), options.band.high};
  const Permittivity whole{material.epsilon, material.conductivity, material.poles};
  Behaviour behaviour{material.epsilon,
                      material.epsilon + material.deviator.size() > weak_contrast * least_epsilon};
  for (int i = 0; i <= samples; ++i) {
    const std::complex<double> epsilon =
        whole.at(band.low * std::pow(band.high / band.low, 1.0 * i / samples), options.vacuum.permittivity());
    behaviour.density = std::max(behaviour.density, std::abs(epsilon));
    behaviour.is_strong |= std::abs(epsilon - material.epsilon) > weak_response * material.epsilon;
    behaviour.is_plasmonic |= epsilon.real() < plasmonic_epsilon;
  }
  behaviour.is_metallic =
      behaviour.is_plasmonic ||
      whole.at(options.band.central, options.vacuum.permittivity()).imag() > screening_loss * least_epsilon;
  return behaviour;
}

/// Points with equal poles share an entry of the rules' table, so a graded strength keeps only 12 bits.
double rounded_strength(double strength) {
  constexpr int bits = 12;
  int exponent = 0;
  const double mantissa = std::frexp(strength, &exponent);
  return std::ldexp(std::floor(std::ldexp(mantissa, bits) + 0.5), exponent - bits);
}

}  // namespace

void Extremes::include(double mean_epsilon, Deviator deviator) {
  const double spread = deviator ? deviator.size() : 0;
  epsilon = {std::min(epsilon.low, mean_epsilon - spread), std::max(epsilon.high, mean_epsilon + spread)};
}

void Extremes::include(const Substance& substance) {
  include(substance.epsilon, substance.deviator);
  conductivity = std::max(conductivity, substance.conductivity);
  strengths.resize(substance.poles.size());
  for (std::size_t i = 0; i < strengths.size(); ++i)
    strengths[i] = std::max(strengths[i], substance.poles[i].strength);
}

void Extremes::include(const Extremes& other) {
  epsilon = {std::min(epsilon.low, other.epsilon.low), std::max(epsilon.high, other.epsilon.high)};
  conductivity = std::max(conductivity, other.conductivity);
  strengths.resize(std::max(strengths.size(), other.strengths.size()));
  for (std::size_t i = 0; i < other.strengths.size(); ++i)
    strengths[i] = std::max(strengths[i], other.strengths[i]);
}

Media::Media(const Scene& scene, std::vector<Material> materials, const YeeGrid& grid,
             const MediaOptions& options)
    : materials_(std::move(materials)),
      grid_(grid),
      options_(options),
      openings_(options.polarization->components.size(), SparseRows<double>(grid.points().height)),
      contributions_(openings_.size(), SparseRows<std::vector<Contribution>>(grid.points().height)),
      film_cells_(grid.points().height),
      cut_nodes_(grid.points().height),
      extremes_(materials_.size()),
      has_turned_crystal_(std::ranges::any_of(materials_, &Material::is_turned)),
      is_nonlinear_(std::ranges::any_of(materials_, &Material::is_nonlinear)) {
  for (Label label = 0; label < materials_.size(); ++label) {
    if (!materials_[label].graded) extremes_[label].include(materials_[label].substance());
  }
  for (const double least = least_epsilon(); const Material& material : materials_)
    behaviours_.push_back(behaviour_of(material, least, options));
  const bool is_magnetic = differ_in_mu(materials_);
  const int rows = grid.points().height;
  for (const Component& component : std::span(options.polarization->components)
                                        .first(options.polarization->is_tm() && !is_magnetic ? 1 : 3)) {
    layers_.push_back({scene.paint(grid.points(), offset_of(component.lattice), options.threads),
                       SparseRows<Constants>(rows), SparseRows<double>(rows),
                       SparseRows<std::vector<Pole>>(rows), SparseRows<Kerr>(rows)});
  }
}

Medium Media::at(const Component& component, int x, int y) const {
  const Layer& own = layer(component);
  const Label marked = own.labels(x, y);
  const Label label = marked % max_labels;
  const Material& material = materials_[label];
  Medium medium{{material.epsilon, material.conductivity, material.mu}, label, &material, material.poles};
  if (marked >= max_labels) {
    if (const Constants* constants = own.constants.find(x, y)) {
      static_cast<Constants&>(medium) = *constants;
    } else {
      medium.epsilon = *own.epsilons.find(x, y);
    }
    if (const std::vector<Pole>* poles = own.poles.find(x, y)) medium.poles = *poles;
  } else if (material.deviator) {
    static_cast<Constants&>(medium) = seen_along(component.direction, medium, material.deviator);
  }
  if (const double* open = openings(component).find(x, y)) medium.open = *open;
  return medium;
}

Kerr Media::kerr(const Component& component, int x, int y) const {
  if (const Kerr* mean = layer(component).kerr.find(x, y)) return *mean;
  const double chi3 = materials_[label(component, x, y)].chi3();
  return {chi3, chi3};
}

Label Media::label(const Component& component, int x, int y) const {
  return layer(component).labels(x, y) % max_labels;
}

bool Media::has_own(const Component& component, int x, int y) const {
  return layer(component).labels(x, y) >= max_labels;
}

void Media::mark_changes(int y, std::span<char> changes) const {
  for (const Layer& one : layers_) {
    one.labels.for_runs(y, grid_.points().width, [&](int first, int end, Label marked) {
      std::fill_n(&changes[first], marked >= max_labels ? end - first : 1, 1);
    });
  }
  const auto single_out = [&](const std::vector<int>& columns) {
    for (const int x : columns) changes[x] = changes[x + 1] = 1;
  };
  for (const SparseRows<double>& openings : openings_) single_out(openings.columns(y));
  for (const Layer& one : layers_) single_out(one.kerr.columns(y));
  single_out(cut_nodes_.columns(y));
}

void Media::set_label(const Component& component, int x, int y, Label label) {
  layers_[component.field].labels.set(x, y, label);
}

void Media::set_constants(const Component& component, int x, int y, const Constants& constants) {
  Layer& own = layers_[component.field];
  own.labels.set(x, y, own.labels(x, y) | max_labels);
  own.constants(x, y) = constants;
}

void Media::set_epsilon(const Component& component, int x, int y, double epsilon) {
  Layer& own = layers_[component.field];
  own.labels.set(x, y, own.labels(x, y) | max_labels);
  own.epsilons(x, y) = epsilon;
}

void Media::set_poles(const Component& component, int x, int y, std::vector<Pole> poles) {
  if (!has_own(component, x, y)) set_constants(component, x, y, at(component, x, y));
  const Material& material = materials_[label(component, x, y)];
  if (poles != material.poles || material.graded.has_response() ||
      layers_[component.field].poles.find(x, y) != nullptr)
    layers_[component.field].poles(x, y) = std::move(poles);
}

void Media::set_graded_poles(const Component& component, int x, int y, std::span<const Pole> poles) {
  std::vector<Pole>& own = layers_[component.field].poles(x, y);
  own.clear();
  for (Pole pole : poles) {
    pole.strength = rounded_strength(pole.strength);
    if (pole.strength > 0) own.push_back(pole);
  }
}

void Media::set_mean(const Component& component, int x, int y, std::span<const Share> shares) {
  thread_local std::vector<Ingredient> ingredients;
  // Holds the poles of the graded ingredients.
  std::vector<Substance> graded;
  ingredients.clear();
  double open = 0;
  bool is_strong = false;
  for (const Share& share : shares) {
    if (is_perfect(share.label)) continue;
    const Material& material = materials_[share.label];
    if (material.graded) {
      std::optional<Substance> near = substance_near(share.label, grid_.position(component.lattice, x, y));
      if (!near) return;
      graded.reserve(shares.size());
      const Substance& own = graded.emplace_back(std::move(*near));
      ingredients.push_back({share, {own.epsilon, own.conductivity, material.mu}, own.poles, own.deviator});
    } else {
      ingredients.push_back(
          {share, {material.epsilon, material.conductivity, material.mu}, material.poles, material.deviator});
    }
    open += share.fraction;
    is_strong |= behaviour(share.label).is_strong;
  }
  if (!(open > 0)) return;
  if (options_.keeps_contributions && component.is_electric)
    contributions_[component.field](x, y) =
        contributions_to_average(ingredients, component.direction, grid_.mesh);
  const auto is_as_it_stands = [&, own = at(component, x, y)](const Ingredient& one) {
    return seen_along(component.direction, one.constants, one.deviator) == own &&
           std::ranges::equal(one.poles, own.poles);
  };
  if (ingredients.size() < shares.size()) {
    for (Ingredient& one : ingredients) one.share.fraction /= open;
  }
  if (is_nonlinear_ && component.is_electric) set_mean_kerr(component, x, y, ingredients);
  if (std::ranges::all_of(ingredients, is_as_it_stands)) return;
  Mean mean = average(ingredients, component.direction, grid_.mesh);
  if ((is_strong || ingredients.size() < shares.size()) && !mean.constants.has_crystal())
    mean.constants.coupling = 0;
  if (mean.has_slanted_film && !options_.polarization->is_tm())
    film_cells_(x, y) = std::ranges::max(ingredients, {}, [](const Ingredient& one) {
                          return one.constants.epsilon;
                        }).share.label;
  set_constants(component, x, y, mean.constants);
  set_poles(component, x, y, std::move(mean.poles));
}

void Media::set_mean_kerr(const Component& component, int x, int y, std::span<const Ingredient> ingredients) {
  std::vector<double> chi3;
  for (const Ingredient& one : ingredients) chi3.push_back(materials_[one.share.label].chi3());
  if (const Kerr mean = average_kerr(ingredients, chi3, component.direction, grid_.mesh);
      mean != kerr(component, x, y))
    layers_[component.field].kerr(x, y) = mean;
}

std::optional<Substance> Media::substance_near(Label label, Point position) {
  const Material& material = materials_[label];
  if (!material.graded) return material.substance();
  std::optional<Substance> substance = graded_substance_near(material, position, grid_.mesh);
  if (substance) {
    const std::scoped_lock guard(extremes_mutex_);
    extremes_[label].include(*substance);
  }
  return substance;
}

void Media::widen(Label label, const Extremes& seen) {
  const std::scoped_lock guard(extremes_mutex_);
  extremes_[label].include(seen);
}

void Media::adopt_extremes() {
  const double least = least_epsilon();
  for (Label label = 0; label < materials_.size(); ++label) {
    Material& material = materials_[label];
    const auto& [epsilon, conductivity, strengths] = extremes_[label];
    if (!material.graded.has_response() || epsilon.low > epsilon.high) continue;
    material.conductivity = conductivity;
    for (std::size_t i = 0; i < strengths.size(); ++i) material.poles[i].strength = strengths[i];
    // The response is strongest beside the least epsilon.
    behaviours_[label] = behaviour_of(
        {.epsilon = epsilon.low, .conductivity = conductivity, .poles = material.poles}, least, options_);
  }
}

double Media::least_epsilon() const {
  double least = HUGE_VAL;
  for (Label label = 0; label < materials_.size(); ++label) {
    if (!is_perfect(label)) least = std::min(least, epsilon_range(label).low);
  }
  return std::isfinite(least) ? least : 1;
}

std::array<Interval, 2> cell_around(const YeeGrid& grid, int x, int y) {
  const auto along = [](const Axis& axis, int node) {
    return Interval{!axis.periodic && node == 0 ? 0 : -0.5, !axis.periodic && node == axis.cells ? 0 : 0.5};
  };
  return {along(grid.mesh.x(), x), along(grid.mesh.y(), y)};
}

}  // namespace stencilsim::fdtd
