#include "solver/fdtd/media/cut_node.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "solver/fdtd/media/media.hpp"

namespace stencilsim::fdtd {
namespace {

using Weights = std::array<double, 4>;

/// A side with less than this of a material is taken to be free of it, in choosing weights.
constexpr double trace_share = 1e-4;

/// How much of a side's rest follows the dielectric's estimate of g: all of it outside the metal, none
/// inside.
double dielectric_part(const CutNode::Mixture& side, const Media& media) {
  const double metal = metal_share(side, media);
  return metal < trace_share ? 1 : (metal > 1 - trace_share ? 0 : 0.5);
}

Weights central_weights(Point normal) { return {normal[0] / 2, normal[0] / 2, normal[1] / 2, normal[1] / 2}; }

/// Weights each side by its 1/|ε|. Then a field along flat layers adds nothing to g, however dense they are.
Weights balanced_weights(const CutNode& node, Point normal, const Media& media) {
  const MediaOptions& options = media.options();
  Weights weights{};
  double facing = 0;
  for (const EdgeAtNode& edge : node_edges) {
    weights[edge.index] =
        normal[edge.axis] /
        std::abs(mean_of(node.sides[edge.index]).at(options.band.central, options.vacuum.permittivity()));
    facing += weights[edge.index] * normal[edge.axis];
  }
  for (double& weight : weights) weight = facing > 0 ? weight / facing : 0;
  return weights;
}

/// Takes g from the sides outside the metal alone. If the dielectric's energy leant on an Hz inside a metal
/// of large |ε|, the grid would have surface waves of its own there, which absorb what the true surface does
/// not.
std::optional<Weights> one_sided_weights(const CutNode& node, Point normal, const Media& media) {
  // The side of a cell that a straight interface misses faces it by at least ½.
  constexpr double least_facing = 0.3;
  Weights weights{};
  double facing = 0;
  for (const EdgeAtNode& edge : node_edges) {
    if (dielectric_part(node.sides[edge.index], media) < 1) continue;
    weights[edge.index] = normal[edge.axis];
    facing += normal[edge.axis] * normal[edge.axis];
  }
  if (facing < least_facing) return std::nullopt;
  for (double& weight : weights) weight /= facing;
  return weights;
}

}  // namespace

double metal_share(const CutNode::Mixture& mixture, const Media& media) {
  double share = 0;
  for (const CutNode::Part& part : mixture)
    share += media.behaviour(part.label).is_metallic ? part.fraction : 0;
  return share;
}

bool has_dielectric_side(const CutNode& node, const Media& media) {
  return one_sided_weights(node, node.normal, media).has_value();
}

Permittivity mean_of(const CutNode::Mixture& mixture) {
  Permittivity mean;
  for (const auto& [label, fraction, own] : mixture) {
    mean.epsilon += fraction * own.epsilon;
    mean.conductivity += fraction * own.conductivity;
    for (const Pole& pole : own.poles) mean.add(pole, fraction);
  }
  return mean;
}

const EdgeAtNode& EnergyTerm::main_edge() const {
  return *std::ranges::max_element(node_edges, {},
                                   [&](const EdgeAtNode& edge) { return std::abs(weights[edge.index]); });
}

EnergyTerm energy_term(const Weights& weights, const CutNode::Mixture& mixture, double area,
                       const Media& media) {
  EnergyTerm term{weights, mean_of(mixture), mixture};
  for (const CutNode::Part& part : mixture)
    term.chi3 += part.fraction * media.materials()[part.label].chi3() / area;
  return term;
}

std::vector<EnergyTerm> energy_terms(const CutNode& node, Point normal, const Media& media) {
  const auto has_metal = [&](const CutNode::Mixture& mixture) { return metal_share(mixture, media) > 0; };
  const bool is_clear_film =
      node.is_film && !has_metal(node.area) && std::ranges::none_of(node.sides, has_metal);
  const Weights central = is_clear_film ? balanced_weights(node, normal, media) : central_weights(normal);
  const Weights one_sided =
      is_clear_film ? central : one_sided_weights(node, normal, media).value_or(central);
  const auto normal_part = [&](double in_dielectric, double factor) {
    Weights weights{};
    for (int e = 0; e < 4; ++e) weights[e] = factor * std::lerp(central[e], one_sided[e], in_dielectric);
    return weights;
  };
  std::vector<EnergyTerm> terms;
  const auto add = [&](Weights weights, const CutNode::Mixture& mixture, double area) {
    for (double& weight : weights) weight = std::abs(weight) < 1e-9 ? 0 : weight;
    if (weights != Weights{}) terms.push_back(energy_term(weights, mixture, area, media));
  };
  constexpr double root_of_half = std::numbers::sqrt2 / 2;
  // The tangential field's components lie in separate terms, whose fourth powers add up to this share of its
  // own.
  const double of_components = 1 - 2 * std::pow(normal[0] * normal[1], 2);
  for (const EdgeAtNode& edge : node_edges) {
    const CutNode::Mixture& side = node.sides[edge.index];
    Weights rest = normal_part(dielectric_part(side, media), -root_of_half * normal[edge.axis]);
    rest[edge.index] += root_of_half;
    add(rest, side, of_components / 2);
  }
  for (const auto& [label, fraction, own] : node.area)
    add(normal_part(media.behaviour(label).is_metallic ? 0 : 1, std::sqrt(fraction)), {{label, 1, own}},
        fraction);
  return terms;
}

}  // namespace stencilsim::fdtd
