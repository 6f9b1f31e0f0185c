// The TE rule has three ways to step a uniform medium with a pole, and they have to agree.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "kernels/core/field_rows.hpp"
#include "kernels/core/field_store.hpp"
#include "kernels/core/philox.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/rules/edge_table.hpp"
#include "kernels/rules/te.hpp"
#include "tests/support/devices.hpp"

namespace stencilsim {
namespace {

using Rule = rules::Te<double>;

enum class Way : std::uint8_t { tabled_pole, shared_pole, split_nodes };

constexpr Extent extent{21, 18};
constexpr int steps = 60;
constexpr double aspect = 0.64;
constexpr double e_coefficient = 0.4;
constexpr double conductance = 0.02;
constexpr rules::Pole<double> pole{1, 0.1, 0.05};

/// Adds branches for the field along a normal, and for what that leaves at each edge. In one medium any
/// normal will do.
void add_branches(std::vector<rules::Branch<double>>& table, double angle) {
  const AtEdges<double> normal{std::cos(angle), std::cos(angle), std::sin(angle), std::sin(angle)};
  for (int b = 0; b <= NodeEdge::count; ++b) {
    AtEdges<double> weights{};
    for (int side = 0; side < NodeEdge::count; ++side) {
      weights[side] = b == NodeEdge::count
                          ? normal[side] / 2
                          : ((b == side ? 1 : 0) - normal[b] * normal[side] / 2) / std::numbers::sqrt2;
      if (NodeEdge::on(side).axis == 0) weights[side] /= std::sqrt(aspect);
    }
    table.push_back({{weights, static_cast<std::uint16_t>(3 * b), 1, 1}, e_coefficient, conductance});
  }
}

/// Hz, from noise and a current along x.
std::vector<double> hz_by(Way way, Device& device) {
  FeatureMap features(extent);
  std::vector<rules::Branch<double>> table;
  if (way == Way::split_nodes) {
    std::vector<ListedNode> nodes;
    for (int i = 0; i < extent.cells(); ++i) {
      nodes.push_back({i % extent.width, i / extent.width, 5 * i, 5, 15});
      add_branches(table, i);
    }
    features.place(nodes, Rule::at_split_nodes);
  } else {
    features.mark({0, 0, extent.width, extent.height},
                  Rule::conducting | (way == Way::shared_pole ? Rule::transparent : Rule::dispersive));
  }
  const Grid grid(device, features, 1);
  FieldStore<Rule> store(grid);
  store[Rule::hz].fill([](int x, int y) { return uniform_noise(0, x, y); });
  const auto fill = [&](std::initializer_list<int> fields, double value) {
    for (const int field : fields) store[field].fill([&](int /*x*/, int /*y*/) { return value; });
  };
  fill({Rule::e_coefficient, Rule::ey_coefficient}, way == Way::split_nodes ? 0 : e_coefficient);
  fill({Rule::conductance_x, Rule::conductance_y}, conductance);
  fill({Rule::shared_drive_x, Rule::shared_drive_y}, pole.drive);
  fill({Rule::pole_set_x, Rule::pole_set_y}, carrying<double>(1));

  const Buffer<rules::Pole<double>> poles(device, {{}, pole});
  const Buffer branches(device, table);
  const rules::EdgeTable<double> sides(device, 1, [](int /*i*/) { return rules::EdgePoint<double>{}; });
  const rules::EdgeTables<double> plain = sides.view();
  const Rule rule{{aspect, {plain, plain}, {plain, plain}, poles.data(), pole.restore}, {}, branches.data()};
  const Buffer signal(device, std::vector(steps, way == Way::split_nodes ? 0.5 : 0.5 * e_coefficient));
  const Site source{3, 0, way == Way::split_nodes ? Rule::current_x : Rule::ex, SiteAction::add};
  make_engine<Rule>(grid, {.sites = {source}, .rule = &rule})
      ->advance(rule, store.bindings(), steps, {signal.data(), 1});
  return FieldRows(grid, store[Rule::hz]).download(0, {0, extent.height});
}

class TeRule : public OnDevice {
 protected:
  static void expect_fields_of_a_tabled_pole(Way way) {
    const std::vector<double> expected = hz_by(Way::tabled_pole, *open());
    const std::vector<double> found = hz_by(way, *open());
    ASSERT_GT(std::ranges::max(expected) - std::ranges::min(expected), 0.5);
    for (std::size_t i = 0; i < expected.size(); ++i) ASSERT_NEAR(found[i], expected[i], 1e-12) << i;
  }
};

TEST_P(TeRule, StepsTheSharedPoleLikeAnyOther) { expect_fields_of_a_tabled_pole(Way::shared_pole); }
TEST_P(TeRule, SplitsTheNodesOfOneMediumWithoutEffect) { expect_fields_of_a_tabled_pole(Way::split_nodes); }

INSTANTIATE_ON_TUNED_DEVICES(TeRule);

}  // namespace
}  // namespace stencilsim
