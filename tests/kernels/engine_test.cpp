// The tuned engines against the reference, bit for bit, on random fields, features, sites and nodes.
#include <gmock/gmock.h>

#include <cmath>
#include <set>

#include "kernels/core/field_store.hpp"
#include "kernels/core/operations.hpp"
#include "kernels/dispatch.hpp"
#include "tests/kernels/trials.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/thread_team.hpp"

namespace stencilsim {
namespace {

constexpr int signal_count = 3;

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
  const Grid grid(device, slab.is_whole() ? features : features.slice(slab.stored()), layers, {slab, memory});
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
  std::vector<Real> waves(std::size_t{trial_steps} * signal_count);
  for (int i = 0; i < std::ssize(waves); ++i) waves[i] = static_cast<Real>(uniform_noise(70, i, 0));
  const Buffer<Real> signals(device, waves);
  const Buffer<Real> taps(device, std::size_t{trial_steps} * tap_count);

  const auto engine = make_engine<Rule>(grid, {.sites = sites, .rule = &trial.rule});
  const SiteTables<Real> tables{signals.data(), signal_count, taps.data(), tap_count};
  engine->advance(trial.rule, store.bindings(), trial_steps - 5, tables);
  engine->advance(trial.rule, store.bindings(), 5, tables, {trial_steps - 5});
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
    for (const Extent extent : {Extent{1, 1}, {5, 3}, {2, 150}, {64, 32}, {67, 131}, {531, 21}, {397, 290}})
      ASSERT_NO_FATAL_FAILURE(expect_reference_bits<TheTrial>(extent, tunings, layers));
  }

  template <class TheTrial>
  static void expect_reference_bits(Extent extent, const std::vector<DeviceOptions>& tunings,
                                    int layers = 0) {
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

TEST_P(Engines, StagedTiles) {
  using enum Tiling::Rounds;
  constexpr auto on = Tiling::Staging::on;
  const std::vector<DeviceOptions> tunings{{.sharers = 30, .tiling = {8, 16, apart, on}},
                                           {.sharers = 30, .tiling = {4, 12, apart, on}},
                                           {.sharers = 30, .tiling = {5, 8, apart, on}}};
  expect_reference_bits<SmoothedTrial>({1001, 803}, tunings);
  expect_reference_bits<RkcTrial<double>>({530, 701}, tunings);
}

TEST_P(Engines, UniformTiles) {
  if (GetParam() != DeviceKind::cuda) GTEST_SKIP() << "only a GPU has such tiles";
  using Tm = UniformTrial<rules::Tm<float>>;
  using Te = UniformTrial<rules::Te<float>>;
  const std::vector<DeviceOptions> tunings{{.tiling = {8, 16, Tiling::Rounds::chained}},
                                           {.sharers = 30, .tiling = {5, 12, Tiling::Rounds::apart}}};
  expect_reference_bits<Tm>(Tm::extent, tunings, 1);
  expect_reference_bits<Te>(Te::extent, tunings, 4);
}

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
