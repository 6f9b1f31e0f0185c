// The tuned engines against the reference, bit for bit, on random fields, features, sites and nodes.
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "kernels/core/field_store.hpp"
#include "kernels/core/operations.hpp"
#include "kernels/core/philox.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/rules/cahn_hilliard_steps.hpp"
#include "kernels/rules/edge_table.hpp"
#include "kernels/rules/te.hpp"
#include "kernels/rules/tm.hpp"
#include "tests/kernels/wide_rule.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/thread_team.hpp"

namespace stencilsim {
namespace {

constexpr int steps = 29;
constexpr int signal_count = 3;
/// More than shared memory holds.
constexpr int most_layers = 12;

template <class Real>
std::vector<Real> values_of(const Field<Real>& field, const Grid& grid) {
  const Window own = Window{.points = grid.extent()}.within(grid.slab().own);
  const Buffer<Real> out(grid.device(), own.points.cells());
  for_each(grid.device(), own.points, PackWindow<Real>{field.view(), own, 1, out.data()});
  return grid.team().joined<Real>(out.to_host());
}

template <class Real>
std::vector<Real> states_of(const Field<Real>& field, const Grid& grid) {
  const Rows own = grid.slab().own_as_stored();
  std::vector<Real> states(grid.nodes().states_in(own));
  if (!states.empty())
    grid.device().download(states.data(), field.data() + grid.nodes().states_before(own.first),
                           states.size() * sizeof(Real));
  return grid.team().joined<Real>(states);
}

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
    features.mark({width / 3, height / 8, width / 3 + 1, height / 4 + 1},
                  Rule::anisotropic & Rule::variants.back().features);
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
    return Trial<Rule>::first_value(field, x, y) / (is_coupling ? 8 : 1);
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
                         random(5)});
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
        const auto kind = static_cast<int>(philox(2, x, y).word[0] % kinds);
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
  static constexpr rules::PlainEquation<Real> equation{{}, {Real{0.125}, 1}, Real{0.875}, Real{1.25}};

  static Real first_value(int field, int x, int y) {
    return field == Rule::walls ? carrying<Real>(philox(1, x, y).word[0] % 16)
                                : Trial<Rule>::first_value(field, x, y);
  }
};

template <class Real>
struct EulerTrial : MixtureTrial<rules::EulerStep<rules::PlainEquation<Real>>> {
  explicit EulerTrial(const Grid& /*grid*/) {}
  rules::EulerStep<rules::PlainEquation<Real>> rule{this->equation, Real{1} / 128};
};

template <class Real>
struct RkcTrial : MixtureTrial<rules::RkcStage<rules::PlainEquation<Real>>> {
  explicit RkcTrial(const Grid& grid) : weights(grid.device(), table()) {}

  static std::vector<rules::RkcWeights<Real>> table() {
    std::vector<rules::RkcWeights<Real>> table(steps);
    for (int i = 0; i < steps; ++i)
      table[i] = {Real{0.75}, Real{0.125}, Real{1} / 256, static_cast<Real>(i) / 1024};
    return table;
  }

  Buffer<rules::RkcWeights<Real>> weights;
  rules::RkcStage<rules::PlainEquation<Real>> rule{this->equation, weights.data()};
};

/// Several sites in each chosen cell, the corners among them, listed against the order in which they act.
template <class Rule>
std::vector<Site> random_sites(const FeatureMap& features) {
  const Extent extent = features.extent();
  const std::vector<ListedNode>& nodes = features.nodes().all();
  std::vector<Site> sites;
  std::set<std::tuple<int, int, int>> driven;
  int taps = 0;
  for (int field = 0; field < field_count<Rule>; ++field) {
    for (int i = 0; i < 24 && Rule::fields[field].has_sites; ++i) {
      int x =
          i < 4 ? i % 2 * (extent.width - 1) : static_cast<int>(uniform_noise(80, i, field) * extent.width);
      int y =
          i < 4 ? i / 2 * (extent.height - 1) : static_cast<int>(uniform_noise(81, i, field) * extent.height);
      if (!nodes.empty() && (Rule::fields[field].feature != 0 || i % 3 == 1)) {
        const ListedNode& node = nodes[philox(3, i, field).word[0] % nodes.size()];
        x = node.x;
        y = node.y;
      } else if (Rule::fields[field].feature != 0) {
        break;
      }
      sites.push_back({x, y, field, SiteAction::record, taps++});
      if (!driven.emplace(x, y, field).second) continue;
      if (i % 5 == 4) sites.push_back({x, y, field, SiteAction::set, i % signal_count});
      sites.push_back({x, y, field, SiteAction::add, (i + 1) % signal_count});
    }
  }
  return sites;
}

/// Every stored field, then the taps.
template <class TheTrial>
std::vector<std::vector<typename TheTrial::Real>> outcome(Device& device, Extent extent, int layers) {
  using Rule = typename TheTrial::Rule;
  using Real = typename Rule::Real;
  FeatureMap features(extent);
  TheTrial::mark(features);
  const Slab slab = Slab::part_of(extent.height, device.team().rank(), device.team().size(), block_side);
  const Memory memory = device.place_fields("a trial", FieldStore<Rule>::bytes(features, layers));
  const Grid grid(device, features.slice(slab.stored()), layers, {slab, memory});
  const TheTrial trial(grid);
  FieldStore<Rule> store(grid);
  const auto is_empty = [&](int f) { return Rule::fields[f].layered && layers == 0; };
  for (int f = 0; f < field_count<Rule>; ++f) {
    if (!Rule::fields[f].loaded() || Rule::fields[f].in_nodes || is_empty(f)) continue;
    store[f].fill([&, spec = Rule::fields[f]](int x, int y) {
      // A slab's blocks need not line up with those of the whole grid.
      return spec.used_with(features.within({x, y, 1, 1})) ? TheTrial::first_value(f, x, y)
                                                           : static_cast<Real>(spec.absent);
    });
  }
  const std::vector<Site> sites = random_sites<Rule>(features);
  const auto tap_count = static_cast<int>(std::ranges::count(sites, SiteAction::record, &Site::action));
  std::vector<Real> waves(std::size_t{steps} * signal_count);
  for (int i = 0; i < std::ssize(waves); ++i) waves[i] = static_cast<Real>(uniform_noise(70, i, 0));
  const Buffer<Real> signals(device, waves);
  const Buffer<Real> taps(device, std::size_t{steps} * tap_count);

  const auto engine = make_engine<Rule>(grid, {.sites = sites, .rule = &trial.rule});
  const SiteTables<Real> tables{signals.data(), signal_count, taps.data(), tap_count};
  engine->advance(trial.rule, store.bindings(), steps - 5, tables);
  engine->advance(trial.rule, store.bindings(), 5, tables, {steps - 5});
  EXPECT_FALSE(engine->take_fault());

  std::vector<std::vector<Real>> results;
  for (int f = 0; f < field_count<Rule>; ++f) {
    if (Rule::fields[f].stored() && !is_empty(f))
      results.push_back(Rule::fields[f].in_nodes ? states_of(store[f], grid) : values_of(store[f], grid));
  }
  const std::vector<Real> own_taps = taps.to_host();
  std::vector<double> all_taps(own_taps.begin(), own_taps.end());
  device.team().add_up(all_taps);
  results.emplace_back(all_taps.begin(), all_taps.end());
  return results;
}

class Engines : public OnDevice {
 protected:
  template <class TheTrial>
  static void expect_reference_bits(int layers = 0) {
    const std::vector<DeviceOptions> tunings{
        {.threads = 1},
        {.threads = 3, .widest_vectors = InstructionSet::avx2, .tiling = {1, 12, Tiling::Rounds::chained}},
        // With one multiprocessor to count on, even these grids have many tiles to a block.
        {.threads = 2,
         .widest_vectors = InstructionSet::baseline,
         .sharers = 1000,
         .tiling = {5, 16, Tiling::Rounds::apart}},
        {.threads = 7, .sharers = 40, .tiling = {12, 0, Tiling::Rounds::chained}}};
    for (const Extent extent : {Extent{1, 1}, {5, 3}, {2, 150}, {64, 32}, {67, 131}, {531, 21}, {397, 290}}) {
      const auto expected = outcome<TheTrial>(*open_device(DeviceKind::reference), extent, layers);
      ASSERT_THAT(expected.front(), testing::Contains(testing::Ne(0)));
      for (const DeviceOptions& options : tunings) {
        const auto found = outcome<TheTrial>(*open(options), extent, layers);
        for (std::size_t i = 0; i < expected.size(); ++i) {
          const auto wrong = std::ranges::mismatch(found[i], expected[i]).in1 - found[i].begin();
          ASSERT_EQ(wrong, std::ssize(found[i])) << "array " << i << " differs on " << extent.width << " x "
                                                 << extent.height << " at depth " << options.tiling.depth;
        }
      }
    }
  }

  /// The cap is a share of what the fields take.
  template <class TheTrial>
  static void expect_same_bits_in_pieces(int layers = 0) {
    struct Cut {
      Extent extent;
      int ranks;
      double cap;
    };
    for (const Cut cut : {Cut{{5, 3}, 3, HUGE_VAL},
                          {{67, 131}, 2, HUGE_VAL},
                          {{33, 70}, 5, HUGE_VAL},
                          {{131, 397}, 1, 0.9},
                          {{67, 1031}, 1, 0.2},
                          {{67, 531}, 2, 0.4}}) {
      const auto expected = outcome<TheTrial>(*open(), cut.extent, layers);
      FeatureMap features(cut.extent);
      TheTrial::mark(features);
      const double cap = cut.cap * FieldStore<typename TheTrial::Rule>::bytes(features, layers);
      on_ranks(cut.ranks, [&](Team& team) {
        const auto found = outcome<TheTrial>(*open({.memory_cap = cap, .team = &team}), cut.extent, layers);
        EXPECT_TRUE(!team.leads() || found == expected)
            << cut.extent.height << " rows on " << cut.ranks << " ranks";
      });
    }
  }
};

TEST_P(Engines, WideRuleInFloat32) { expect_reference_bits<WideTrial<float>>(); }
TEST_P(Engines, WideRuleInFloat64) { expect_reference_bits<WideTrial<double>>(); }
TEST_P(Engines, TmInFloat32) { expect_reference_bits<YeeTrial<rules::Tm<float>>>(2); }
TEST_P(Engines, TmInFloat64) { expect_reference_bits<YeeTrial<rules::Tm<double>>>(1); }
TEST_P(Engines, TeInFloat32) { expect_reference_bits<YeeTrial<rules::Te<float>>>(1); }
TEST_P(Engines, TeInFloat64) { expect_reference_bits<YeeTrial<rules::Te<double>>>(2); }
TEST_P(Engines, TmWithoutPoles) { expect_reference_bits<YeeTrial<rules::Tm<float>>>(0); }
TEST_P(Engines, TeWithoutPoles) { expect_reference_bits<YeeTrial<rules::Te<float>>>(0); }
TEST_P(Engines, TeWithManyPoles) { expect_reference_bits<YeeTrial<rules::Te<float>>>(most_layers); }
TEST_P(Engines, SplitNodesInFloat32) { expect_reference_bits<NodeTrial<float>>(1); }
TEST_P(Engines, SplitNodesInFloat64) { expect_reference_bits<NodeTrial<double>>(5); }
TEST_P(Engines, EulerInFloat32) { expect_reference_bits<EulerTrial<float>>(); }
TEST_P(Engines, EulerInFloat64) { expect_reference_bits<EulerTrial<double>>(); }
TEST_P(Engines, RkcInFloat32) { expect_reference_bits<RkcTrial<float>>(); }
TEST_P(Engines, RkcInFloat64) { expect_reference_bits<RkcTrial<double>>(); }

TEST_P(Engines, TakeTheLongestRows) {
  const Extent extent{4320, 280};
  const auto expected = outcome<YeeTrial<rules::Tm<float>>>(*open_device(DeviceKind::reference), extent, 1);
  EXPECT_TRUE(outcome<YeeTrial<rules::Tm<float>>>(*open({.threads = 1, .tiling = {64}}), extent, 1) ==
              expected);
}

TEST_P(Engines, WideRuleInPieces) { expect_same_bits_in_pieces<WideTrial<float>>(); }
TEST_P(Engines, TmInPieces) { expect_same_bits_in_pieces<YeeTrial<rules::Tm<float>>>(2); }
TEST_P(Engines, TeInPieces) { expect_same_bits_in_pieces<YeeTrial<rules::Te<double>>>(1); }
TEST_P(Engines, SplitNodesInPieces) { expect_same_bits_in_pieces<NodeTrial<float>>(1); }
TEST_P(Engines, RkcInPieces) { expect_same_bits_in_pieces<RkcTrial<double>>(); }

TEST_P(Engines, ReportAFaultAtItsPlaceInTheWholeGrid) {
  on_ranks(3, [](Team& team) {
    const auto device = open({.tiling = {4}, .team = &team});
    const Slab slab = Slab::part_of(207, team.rank(), team.size(), 4);
    const Grid grid(*device, FeatureMap({301, slab.stored().count}), 0, {slab});
    FieldStore<ShiftRule<float>> store(grid);
    store[0].fill([](int x, int y) { return x == 299 && y == 136 ? HUGE_VAL : 1; });
    const auto engine = make_engine<ShiftRule<float>>(grid);
    engine->advance({}, store.bindings(), 40);
    const Fault fault = engine->take_fault().value_or(Fault{});
    EXPECT_THAT((std::array{fault.step, fault.x, fault.y}), testing::ElementsAre(4, 2, 140));
  });
}

TEST_P(Engines, RefuseACapBelowOneRow) {
  const auto device = open({.memory_cap = 1024});
  const Grid grid(*device, FeatureMap({301, 207}), 0, {.memory = Memory::host});
  EXPECT_THROW(make_engine<ShiftRule<float>>(grid), OutOfMemory);
}

TEST_P(Engines, ShiftAFieldAroundTheTorus) {
  const Extent extent{301, 207};
  const auto device = open();
  const Grid grid(*device, FeatureMap(extent));
  FieldStore<ShiftRule<float>> store(grid);
  store[0].fill([](int x, int y) { return 1000 * y + x; });
  make_engine<ShiftRule<float>>(grid)->advance({}, store.bindings(), 250);
  const std::vector<float> values = values_of(store[0], grid);
  for (int i = 0; i < extent.cells(); ++i) {
    ASSERT_EQ(values[i], 1000 * wrapped(i / extent.width - 250, extent.height) +
                             wrapped(i % extent.width - 250, extent.width));
  }
}

TEST_P(Engines, ReportTheFirstCellThatIsNotFinite) {
  const auto device = open({.threads = 2, .tiling = {4}});
  const Grid grid(*device, FeatureMap({301, 207}));
  FieldStore<ShiftRule<float>> store(grid);
  store[0].fill([](int x, int y) { return x == 299 && y == 100 ? HUGE_VAL : 1; });
  const auto engine = make_engine<ShiftRule<float>>(grid);
  engine->advance({}, store.bindings(), 40);
  const Fault fault = engine->take_fault().value_or(Fault{});
  EXPECT_THAT((std::array{fault.step, fault.x, fault.y}), testing::ElementsAre(4, 2, 104));
  EXPECT_FALSE(engine->take_fault());
}

TEST_P(Engines, RefuseToWriteWhatTheyRead) {
  const auto device = open();
  const Grid grid(*device, FeatureMap({8, 8}));
  Field<float> field(grid);
  EXPECT_THROW(make_engine<ShiftRule<float>>(grid)->advance({}, {{{&field, &field}}}, 1),
               std::invalid_argument);
}

INSTANTIATE_ON_TUNED_DEVICES(Engines);

}  // namespace
}  // namespace stencilsim
