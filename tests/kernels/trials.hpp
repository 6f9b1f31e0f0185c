// Rules with random parameters, features and fields, on which engines are compared.
#pragma once

#include "kernels/core/grid.hpp"
#include "kernels/core/philox.hpp"
#include "kernels/rules/cahn_hilliard_steps.hpp"
#include "kernels/rules/edge_table.hpp"
#include "kernels/rules/te.hpp"
#include "kernels/rules/tm.hpp"
#include "tests/kernels/wide_rule.hpp"

namespace stencilsim {

inline constexpr int trial_steps = 29;
/// More than shared memory holds.
inline constexpr int most_layers = 12;

/// How a rule is tried: its parameters, its features and its fields' first values.
template <class TheRule>
struct Trial {
  using Rule = TheRule;
  using Real = typename Rule::Real;

  /// Patches of each feature, some across the seams.
  static void mark(FeatureMap& features) {
    const Extent extent = features.extent();
    for (int i = 0; i < 2 * max_features; ++i) {
      const Region patch{static_cast<int>(uniform_noise(90, i, 0) * extent.width),
                         static_cast<int>(uniform_noise(91, i, 0) * extent.height), 1 + extent.width / 9,
                         1 + extent.height / 9};
      features.mark(patch, Rule::variants.back().features & (1U << i % max_features));
    }
  }
  static Real first_value(int field, int x, int y) {
    return static_cast<Real>(0.02 + 0.2 * uniform_noise(field, x, y));
  }
};

template <class Real>
struct WideTrial : Trial<WideRule<Real>> {
  explicit WideTrial(const Grid& /*grid*/) {}
  WideRule<Real> rule;
};

template <class Rule>
struct YeeTrial : Trial<Rule> {
  using Real = typename Rule::Real;
  static constexpr int absorber = 3;

  explicit YeeTrial(const Grid& grid)
      : along_x(grid.device(), grid.extent().width, [](int i) { return edge(i, i == 1 ? 2 : 1); }),
        along_y(grid.device(), grid.extent().height, [](int i) { return edge(i, i == 0 ? 0 : 1); }),
        poles(grid.device(), pole_table(grid.layers())) {}

  static rules::EdgePoint<double> edge(int i, double wall) {
    if (i >= absorber) return {};
    return {.decay = 0.1 * (i + 1), .feed = 0.7 * wall, .direct = 0.8 * wall, .keep = 1 - 0.01 * (i + 1)};
  }

  /// The empty set, and two others that overlap.
  static std::vector<rules::Pole<Real>> pole_table(int layers) {
    std::vector<rules::Pole<Real>> table(most_layers);
    for (int i = 1; i <= layers + 1; ++i)
      table.push_back({Real{0.875}, static_cast<Real>(i) / 128, Real{0.0625}});
    return table;
  }

  static void mark(FeatureMap& features) {
    const auto [width, height] = features.extent();
    features.mark({0, 0, absorber, height}, Rule::edge_x);
    features.mark({0, 0, width, absorber}, Rule::edge_y);
    features.mark({width / 8, height / 2, width / 9 + 1, height / 3 + 1}, Rule::conducting);
    features.mark({width * 5 / 8, height * 3 / 4, width / 9 + 1, height / 4 + 1}, Rule::dispersive);
    features.mark({width - 1, height / 4, 1, 1}, Rule::magnetic);
    features.mark({width / 2, height / 4, width / 3 + 1, height / 3 + 1}, Rule::transparent);
    features.mark({width / 2, height / 16, width / 2 + 1, height / 8 + 1}, Rule::nonlinear);
    features.mark({width / 3, height / 8, width / 3 + 1, height / 4 + 1},
                  Rule::anisotropic & Rule::variants.back().features);
    features.mark({0, height * 3 / 8, width, height / 12 + 1},
                  Rule::diagonal & Rule::variants.back().features);
  }

  static Real first_value(int field, int x, int y) {
    const FieldSpec spec = Rule::fields[field];
    // Where nothing decays, the absorber's memory has to start at 0.
    if (spec.feature != 0 && spec.role == Role::state) return 0;
    // Some rows have one set of poles, and some have two.
    if (spec.feature == Rule::dispersive)
      return carrying<Real>((x + y + field) % 3 == 0 ? 0 : most_layers + (y % 31 == 0 ? x / 2 % 2 : 0));
    // A point that couples needs the feature in the cells around it too.
    const bool is_coupling = spec.feature == Rule::anisotropic && spec.absent == 0;
    if (is_coupling && ((x + 1) % block_side < 2 || (y + 1) % block_side < 2)) return 0;
    return Trial<Rule>::first_value(field, x, y) / (is_coupling ? 64 : 1);
  }

  rules::EdgeTable<Real> along_x, along_y;
  Buffer<rules::Pole<Real>> poles;
  Rule rule{{Real{0.75},
             {along_x.view(), along_x.view()},
             {along_y.view(), along_y.view()},
             poles.data(),
             Real{0.25}},
            {}};
};

/// Wide areas with no feature or with only `anisotropic`, whose tiles a GPU can stage.
struct SmoothedTrial : YeeTrial<rules::Te<float>> {
  using YeeTrial::YeeTrial;

  static void mark(FeatureMap& features) {
    const auto [width, height] = features.extent();
    features.mark({0, 0, absorber, height}, Rule::edge_x);
    features.mark({0, 0, width, absorber}, Rule::edge_y);
    // Only whole blocks: first_value() keeps couplings off their borders, but not off the grid's.
    for (int y = 0; y + block_side <= height; y += block_side) {
      for (int x = width / 3; x + block_side <= width; x += block_side)
        features.mark({x, y, 1, 1}, uniform_noise(92, x, y) < 0.7 ? Rule::anisotropic : 0);
    }
  }
};

/// Wide areas whose constants are uniform: vacuum in the west, and poles in the east. North of the middle,
/// the E coefficient of those varies.
template <class Rule>
struct UniformTrial : YeeTrial<Rule> {
  using Base = YeeTrial<Rule>;
  using Base::Base;
  static constexpr Extent extent{1500, 1000};
  static constexpr Region poles{800, 96, 592, 800};
  static constexpr Region graded{800, 496, 592, 400};

  static void mark(FeatureMap& features) {
    features.mark({0, 0, Base::absorber, extent.height}, Rule::edge_x);
    features.mark({0, 0, extent.width, Base::absorber}, Rule::edge_y);
    features.mark(poles, Rule::conducting | Rule::dispersive);
    features.assume_uniform(Rule::conducting | Rule::dispersive);
    features.mark_variations(graded.grown({.east = 1, .north = 1}), {.of_base = true});
    for (const int x : {poles.x, poles.x + poles.width})
      features.mark_variations({x, poles.y, 1, poles.height}, {.of_features = true});
    for (const int y : {poles.y, poles.y + poles.height})
      features.mark_variations({poles.x, y, poles.width, 1}, {.of_features = true});
  }

  static float first_value(int field, int x, int y) {
    const FieldSpec spec = Rule::fields[field];
    if (spec.role == Role::state || (spec.feature == 0 && graded.contains(x, y)))
      return Base::first_value(field, x, y);
    return spec.feature == Rule::dispersive ? carrying<float>(most_layers) : Base::first_value(field, 5, 5);
  }
};

/// Split nodes along an outline across the seams, and a patch in which every node is split.
template <class Real>
struct NodeTrial : YeeTrial<rules::Te<Real>> {
  using Base = YeeTrial<rules::Te<Real>>;
  /// The kinds of nodes. Each has a stretch of the table of branches.
  static constexpr int kinds = 24;
  static constexpr int most_branches = 19;

  explicit NodeTrial(const Grid& grid)
      : Base(grid), poles(grid.device(), Base::pole_table(most_layers)), branches(grid.device(), table()) {
    // The cells' poles are the first of these.
    this->rule.layer_table = poles.data();
    this->rule.branches = branches.data();
  }

  static int branch_count(int kind) { return kind == 0 ? most_branches : 1 + kind % 12; }

  static std::vector<rules::Branch<Real>> table() {
    std::vector<rules::Branch<Real>> table;
    for (int kind = 0; kind < kinds; ++kind) {
      for (int b = 0, first_state = 0; b < most_branches; ++b) {
        const auto random = [&](int what) {
          return static_cast<Real>(uniform_noise(60 + what, kind, b) / 4);
        };
        const int layers = b % 2 * (kind + b) % 7;
        table.push_back({{{random(0), -random(1), b % 3 == 0 ? 0 : random(2), random(3)},
                          static_cast<std::uint16_t>(first_state),
                          static_cast<std::uint16_t>(layers),
                          static_cast<unsigned>(most_layers + b % 5)},
                         random(4),
                         random(5),
                         kind == kinds - 1 ? random(6) : 0});
        first_state += rules::Branch<Real>::states_with(layers);
      }
    }
    return table;
  }

  static void mark(FeatureMap& features) {
    Base::mark(features);
    const auto [width, height] = features.extent();
    const std::vector<rules::Branch<Real>> branches = table();
    const Region crowd{width / 2, height * 3 / 4, 50, 40};
    std::vector<ListedNode> nodes;
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const bool is_on_outline = (x + 2 * y) % 171 < 3 || ((y == 0 || y == height - 1) && x % 40 < 9);
        if (!is_on_outline && !crowd.contains(x, y)) continue;
        // Only nodes in the south are of the last kind, which is nonlinear.
        const auto kind = static_cast<int>(philox(2, x, y).word[0] % (y < height / 4 ? kinds : kinds - 1));
        if (branches[kind * most_branches].kerr != 0) features.mark({x, y, 1, 1}, Base::Rule::nonlinear);
        const rules::Branch<Real>& last = branches[kind * most_branches + branch_count(kind) - 1];
        nodes.push_back({x, y, kind * most_branches, branch_count(kind),
                         last.first_state + last.states_with(last.layers)});
      }
    }
    features.place(nodes, Base::Rule::at_split_nodes);
  }

  static Real first_value(int field, int x, int y) {
    const bool is_coupling = field == Base::Rule::coupling_x || field == Base::Rule::coupling_y;
    return is_coupling ? 0 : Base::first_value(field, x, y);
  }

  Buffer<rules::Pole<Real>> poles;
  Buffer<rules::Branch<Real>> branches;
};

template <class Rule>
struct MixtureTrial : Trial<Rule> {
  using Real = typename Rule::Real;
  static constexpr rules::CahnHilliard<Real> equation{{}, {Real{0.125}, 1}, Real{0.875}, Real{1.25}};

  static Real first_value(int field, int x, int y) {
    return field == Rule::walls ? carrying<Real>(philox(1, x, y).word[0] % 16)
                                : Trial<Rule>::first_value(field, x, y);
  }
};

template <class Real>
struct EulerTrial : MixtureTrial<rules::EulerStep<Real>> {
  explicit EulerTrial(const Grid& /*grid*/) {}
  rules::EulerStep<Real> rule{this->equation, Real{1} / 128};
};

template <class Real>
struct RkcTrial : MixtureTrial<rules::RkcStage<Real>> {
  explicit RkcTrial(const Grid& grid) : weights(grid.device(), table()) {}

  static std::vector<rules::RkcWeights<Real>> table() {
    std::vector<rules::RkcWeights<Real>> table(trial_steps);
    for (int i = 0; i < trial_steps; ++i)
      table[i] = {Real{0.75}, Real{0.125}, Real{1} / 256, static_cast<Real>(i) / 1024};
    return table;
  }

  Buffer<rules::RkcWeights<Real>> weights;
  rules::RkcStage<Real> rule{this->equation, weights.data()};
};

}  // namespace stencilsim
