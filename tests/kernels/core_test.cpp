#include <gmock/gmock.h>

#include <complex>
#include <numbers>

#include "kernels/core/field_rows.hpp"
#include "kernels/core/field_store.hpp"
#include "kernels/core/host_limits.hpp"
#include "kernels/core/philox.hpp"
#include "kernels/core/turned_stretch.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/rules/phase_field_observers.hpp"
#include "kernels/rules/tm.hpp"
#include "tests/support/devices.hpp"

namespace stencilsim {
namespace {

using testing::ElementsAre;

TEST(Philox, GivesThePublishedAnswers) {
  EXPECT_THAT(philox(0, 0, 0).word, ElementsAre(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8));
  EXPECT_THAT(philox(~0ULL, ~0ULL, ~0ULL).word, ElementsAre(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd));
}

TEST(Turn, NeitherAmplifiesNorDampsInFloat32) {
  constexpr int samples = 200'000;
  constexpr double pi = std::numbers::pi;
  // A rounded phase is off by up to 3e-8. Factors of ½ and 1 leave no rounding to hide a small term in.
  for (const double angle : {2e-4, 0.1, 1.0, pi / 6, pi / 3, pi / 2 - 2e-4, 3.0}) {
    const TurnedStretch stretch{{}, {}, std::cos(angle), std::sin(angle)};
    double before = 0;
    double after = 0;
    for (int i = 0; i < samples; ++i) {
      const auto re = static_cast<float>(uniform_noise(0, i, 0) - 0.5);
      const auto im = static_cast<float>(uniform_noise(0, i, 1) - 0.5);
      before += std::abs(std::complex<double>(re, im));
      after += std::abs(std::complex<double>(stretch.turn<float>(0)(re, im), stretch.turn<float>(1)(re, im)));
    }
    EXPECT_NEAR(after / before, 1, 1e-9) << angle;
  }
}

TEST(FeatureMap, WrapsRegionsAroundTheGrid) {
  FeatureMap features({50, 40});
  features.mark({49, 39, 1, 1}, 2);
  EXPECT_EQ(features.within({0, 0, 48, 40}), 0);
  EXPECT_EQ(features.within({-1, -1, 1, 1}), 2);
  EXPECT_EQ(features.within({100, -80, 500, 33}), 2);
  EXPECT_EQ(features.count_blocks(2), 1);
}

TEST(FeatureMap, KnowsPatchesWithinItsBlocksButNotInASlice) {
  FeatureMap features({50, 40}, 4);
  features.mark({-1, 5, 6, 1}, 2);
  EXPECT_EQ(features.count_blocks(2), 2);
  for (int column = 0; column < features.patches().width; ++column) {
    EXPECT_EQ(features.of_patch(column, 0), 0);
    EXPECT_EQ(features.of_patch(column, 1), column < 2 || column == 12 ? 2 : 0) << column;
  }
  EXPECT_EQ(features.slice({0, 20}).patch_side(), block_side);
}

TEST(FieldStore, TakesUnder29BytesACellForPlainTmWithAnAbsorber) {
  using Rule = rules::Tm<float>;
  constexpr int side = 8193;
  FeatureMap features({side, side});
  features.mark({-11, 0, 21, side}, Rule::edge_x);
  features.mark({0, -11, side, 21}, Rule::edge_y);
  EXPECT_LT(FieldStore<Rule>::bytes(features) / 8192 / 8192, 29);
}

TEST(ParallelFor, PassesOnTheFirstException) {
  const auto fail_from_seven = [](int i) {
    if (i >= 7) throw std::runtime_error(std::to_string(i));
  };
  EXPECT_THAT([&] { parallel_for(3, 100, fail_from_seven); },
              testing::ThrowsMessage<std::runtime_error>("7"));
}

TEST(HostLimits, FindCoresAndMemory) {
  EXPECT_GE(usable_cores(), 1);
  EXPECT_THAT(free_host_bytes(), testing::AllOf(testing::Gt(1e7), testing::Lt(1e15)));
}

using Devices = OnDevice;

TEST_P(Devices, RefuseMoreMemoryThanTheyHave) {
  const auto device = open();
  EXPECT_NO_THROW(device->require_memory("a little", 1e3, 1e3));
  EXPECT_THROW(device->require_memory("a lot", 1e15, 0), DeviceError);
  EXPECT_THROW(device->require_memory("a lot", 0, 1e15), DeviceError);
}

TEST_P(Devices, ReduceEveryCellAndNoPadding) {
  const auto device = open();
  const Grid grid(*device, FeatureMap({1001, 77}));
  Field<double> field(grid);
  field.fill([](int x, int y) { return 5 + x + 2000 * y; });
  const rules::Range range = Reduction<rules::RangeOf<double>>(*device, grid.extent())({field.view()});
  EXPECT_EQ(range.low, 5);
  EXPECT_EQ(range.high, 5 + 1000 + 2000 * 76);
}

TEST_P(Devices, FillFieldsTogetherInSeveralBands) {
  const auto device = open();
  constexpr Extent extent{1001, 1100};
  FeatureMap features(extent);
  features.mark({40, 500, 50, 100}, 1);
  features.mark({1000, 1099, 1, 1}, 1);
  const Grid grid(*device, features);
  Field<float> whole(grid);
  Field<float> sparse(grid, 1, -1);
  Field<float>::fill_together({&whole, &sparse}, [&](int y, const auto& set) {
    for (const int field : {0, 1}) {
      set(field, 0, 55, [&](int x) { return x + 1001 * y; });
      set(field, 55, extent.width, [&](int /*x*/) { return y; });
    }
  });
  const std::vector<float> in_whole = FieldRows(grid, whole).download(0, {0, extent.height});
  const std::vector<float> in_sparse = FieldRows(grid, sparse, 1).download(0, {0, extent.height});
  for (int i = 0; i < extent.cells(); ++i) {
    const int x = i % extent.width;
    const int y = i / extent.width;
    ASSERT_EQ(in_whole[i], x < 55 ? i : y);
    ASSERT_EQ(in_sparse[i], features.of_block(x / block_side, y / block_side) != 0 ? in_whole[i] : -1);
  }
}

INSTANTIATE_ON_TUNED_DEVICES(Devices);

}  // namespace
}  // namespace stencilsim
