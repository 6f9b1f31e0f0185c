// What stencils give, against answers that are known by hand.
#include "tests/library/formulas.hpp"
#include "tests/library/support.hpp"
#include "tests/support/thread_team.hpp"

namespace stencilsim {
namespace {

using testing::ElementsAre;
using Values = std::vector<double>;

class Stencils : public OnDevice {
 protected:
  /// Takes each value from `offset` cells further on, in a line of 1, 2, 3, 4 along each axis.
  /// The target is 9 at first.
  static Values shifted(int offset, Side low, Side high) {
    const auto device = open();
    const auto along = [&](auto extent, const Weights& weights, const Sides& sides) {
      const Grid grid = make_grid<double>(*device, extent, 2);
      Array<double> from(grid);
      Array<double> to(grid);
      from.assign(Values{1, 2, 3, 4});
      to.assign(Values(4, 9));
      Stencil<double>(grid, weights, sides).apply(from, to);
      return to.to_host();
    };
    Values along_x = along(Extent{4, 1}, Weights::along_x({1}, offset), {.west = low, .east = high});
    EXPECT_EQ(along(Extent{1, 4}, Weights::along_y({1}, offset), {.south = low, .north = high}), along_x);
    EXPECT_EQ(along(Extent3{1, 1, 4}, Weights::along_z({1}, offset), {.below = low, .above = high}), along_x);
    return along_x;
  }
};

TEST_P(Stencils, FindWhatEachKindOfSideSays) {
  EXPECT_THAT(shifted(-1, Side::periodic(), Side::periodic()), ElementsAre(4, 1, 2, 3));
  EXPECT_THAT(shifted(-2, Side::mirrored(), Side::fixed(7)), ElementsAre(2, 1, 1, 2));
  EXPECT_THAT(shifted(2, Side::mirrored(), Side::fixed(7)), ElementsAre(3, 4, 7, 7));
  EXPECT_THAT(shifted(-1, Side::fixed(5), Side::fixed(7)), ElementsAre(5, 1, 2, 3));
  EXPECT_THAT(shifted(2, Side::fixed(5), Side::mirrored()), ElementsAre(3, 4, 4, 3));
  EXPECT_THAT(shifted(-1, Side::untouched(), Side::untouched()), ElementsAre(9, 1, 2, 3));
  EXPECT_THAT(shifted(2, Side::untouched(), Side::untouched()), ElementsAre(3, 4, 9, 9));
}

TEST_P(Stencils, MayBeWiderThanTheGrid) {
  EXPECT_THAT(shifted(100'001, Side::periodic(), Side::periodic()), ElementsAre(2, 3, 4, 1));
  EXPECT_THAT(shifted(7, Side::mirrored(), Side::mirrored()), ElementsAre(1, 1, 2, 3));
  EXPECT_THAT(shifted(-6, Side::mirrored(), Side::fixed(7)), ElementsAre(7, 7, 4, 3));
  EXPECT_THAT(shifted(5, Side::untouched(), Side::untouched()), ElementsAre(9, 9, 9, 9));
}

TEST_P(Stencils, DampAWaveByItsEigenvalue) {
  constexpr Extent extent{150, 70};
  constexpr int steps = 37;
  const double k = 3 * std::acos(-1.0) / extent.width;
  const double l = 4 * std::acos(-1.0) / extent.height;
  const auto wave = [&](int x, int y) { return std::cos(k * (x + 0.5)) * std::sin(l * y); };
  const auto device = open();
  const Grid grid = make_grid<double>(*device, extent, 2);
  Array<double> heat(grid);
  Array<double> spare(grid);
  heat.fill(wave);
  const Weights laplacian = Weights::along_x({1, -2, 1}) + Weights::along_y({1, -2, 1});
  Stencil<double>(grid, Weights::identity() + 0.2 * laplacian, {Side::mirrored(), Side::mirrored()})
      .iterate(heat, spare, steps);
  const double damping = std::pow(1 + 0.4 * (std::cos(k) + std::cos(l) - 2), steps);
  for (int i = 0; const double value : heat.to_host()) {
    ASSERT_NEAR(value, damping * wave(i % extent.width, i / extent.width), 1e-13) << i;
    ++i;
  }
}

TEST_P(Stencils, DampA3dWaveByItsEigenvalue) {
  constexpr Extent3 extent{70, 35, 11};
  constexpr int steps = 5;
  const double k = 3 * std::acos(-1.0) / extent.width;
  const double l = 4 * std::acos(-1.0) / extent.height;
  const double m = 2 * std::acos(-1.0) / (extent.depth + 1);
  const auto wave = [&](int x, int y, int z) {
    return std::cos(k * (x + 0.5)) * std::sin(l * y) * std::sin(m * (z + 1));
  };
  const auto device = open();
  const Grid grid = make_grid<double>(*device, extent, 2);
  Array<double> heat(grid);
  Array<double> spare(grid);
  heat.fill(wave);
  const Values second{1, -2, 1};
  const Weights laplacian = Weights::along_x(second) + Weights::along_y(second) + Weights::along_z(second);
  const Sides sides{
      .west = Side::mirrored(), .east = Side::mirrored(), .below = Side::fixed(0), .above = Side::fixed(0)};
  Stencil<double>(grid, Weights::identity() + 0.1 * laplacian, sides).iterate(heat, spare, steps);
  const double damping = std::pow(1 + 0.2 * (std::cos(k) + std::cos(l) + std::cos(m) - 3), steps);
  for (int i = 0; const double value : heat.to_host()) {
    const int row = i / extent.width;
    ASSERT_NEAR(value, damping * wave(i % extent.width, row % extent.height, row / extent.height), 1e-14)
        << i;
    ++i;
  }
}

TEST_P(Stencils, TakeTheFixedValueOfTheFirstAxisBeyondACorner) {
  const auto device = open();
  const Grid grid = make_grid<double>(*device, {2, 2, 2}, 2);
  const Array<double> zero(grid);
  Array<double> result(grid);
  const Weights corner = Weights::along_x({1}, 1) * Weights::along_y({1}, 1) * Weights::along_z({1}, 1);
  const Side zeros = Side::fixed(0);
  Stencil<double>(grid, corner, {zeros, Side::fixed(1), zeros, Side::fixed(2), zeros, Side::fixed(3)})
      .apply(zero, result);
  EXPECT_THAT(result.to_host(), ElementsAre(0, 1, 2, 1, 3, 1, 2, 1));
}

TEST_P(Stencils, RelaxToTheValuesAtUntouchedSides) {
  const auto device = open();
  const Grid grid = make_grid<double>(*device, {5, 1}, 2);
  Array<double> line(grid);
  Array<double> spare(grid);
  line.assign(Values{1, 0, 0, 0, 5});
  Stencil<double>(grid, Weights::along_x({0.5, 0, 0.5}), Sides::all(Side::untouched()))
      .iterate(line, spare, 121);
  EXPECT_THAT(line.to_host(), testing::Pointwise(testing::DoubleEq(), Values{1, 2, 3, 4, 5}));
}

TEST_P(Stencils, GiveAFormulaItsPlaceAndMirrorItsConstantsAtFixedSides) {
  const auto device = open();
  const Grid grid = make_grid<float>(*device, {2, 2}, 4);
  const Array<float> zero(grid);
  Array<float> constant(grid);
  Array<float> result(grid);
  constant.assign(std::vector<float>{10, 20, 30, 40});
  tangled_stencil(grid, {.west = 1}, Sides::all(Side::fixed(0))).apply(zero, result, {constant, zero});
  EXPECT_THAT(result.to_host(), ElementsAre(10, 10 + 1 / 16.0, 30 + 3 / 16.0, 30 + 4 / 16.0));
}

TEST_P(Stencils, GiveAFormulaItsPlaneAndMirrorItsConstantsAbove) {
  const auto device = open();
  const Grid grid = make_grid<float>(*device, {1, 1, 3}, 4);
  const Array<float> zero(grid);
  Array<float> constant(grid);
  Array<float> result(grid);
  constant.assign(std::vector<float>{10, 20, 30});
  tangled_stencil(grid, {.above = 1}, Sides::all(Side::fixed(0))).apply(zero, result, {constant, zero});
  EXPECT_THAT(result.to_host(), ElementsAre(20, 30 + 5 / 16.0, 30 + 3 / 16.0));
}

TEST_P(Stencils, FlushDenormalsOnlyInFloat32) {
  const auto device = open();
  const Grid grid = make_grid<double>(*device, {1, 1}, 2);
  const auto half_of_least = [&]<class Real>(Real least) {
    Array<Real> from(grid);
    Array<Real> to(grid);
    from.assign({&least, 1});
    Stencil<Real>(grid, Weights::along_x({0.5})).apply(from, to);
    return to.at(0, 0);
  };
  EXPECT_EQ(half_of_least(std::numeric_limits<float>::min()), 0);
  EXPECT_EQ(half_of_least(std::numeric_limits<double>::min()), std::numeric_limits<double>::min() / 2);
}

TEST_P(Stencils, HaveStatistics) {
  const auto device = open();
  const Grid grid = make_grid<float>(*device, {301, 2}, 1);
  Array<float> array(grid);
  array.fill([](int x, int y) { return y == 0 ? x : -2 * x; });
  const Statistics all = statistics_of(array);
  EXPECT_THAT((Values{all.sum, all.least, all.greatest, all.l1_norm, all.l2_norm, all.max_norm}),
              ElementsAre(-45150, -600, 300, 3 * 45150, std::sqrt(5.0 * 300 * 301 * 601 / 6), 600));
  array.fill([](int x, int /*y*/) { return x == 200 ? NAN : 1; });
  EXPECT_TRUE(std::isnan(statistics_of(array).max_norm));
}

TEST_P(Stencils, ShowA3dArrayToAllRanks) {
  for (const int ranks : {1, 2}) {
    on_ranks(ranks, [&](Team& team) {
      const auto device = open({.team = &team});
      const Grid grid = make_grid<float>(*device, {5, 4, 3}, 1);
      Array<float> array(grid);
      array.fill([](int x, int y, int z) { return x + 5 * y + 20 * z - 9; });
      EXPECT_EQ(array.at(4, 0, 1), 15);
      EXPECT_EQ(array.at(1, 3, 2), 47);
      const Statistics all = statistics_of(array);
      EXPECT_THAT((Values{all.sum, all.least, all.greatest, all.l1_norm, all.l2_norm, all.max_norm}),
                  ElementsAre(1275 - 45, -9, 50, 1275 + 45, std::sqrt(42925 + 285), 50));
    });
  }
}

INSTANTIATE_ON_ALL_DEVICES(Stencils);

void expect_refusal(const std::function<void()>& misuse, const char* words) {
  EXPECT_THAT(misuse, testing::ThrowsMessage<std::logic_error>(testing::HasSubstr(words)));
}

TEST(StencilMisuse, IsNamed) {
  const auto device = open_device(DeviceKind::reference);
  const Grid grid = make_grid<float>(*device, {4, 3}, 3);
  const Grid other = make_grid<float>(*device, {4, 3}, 1);
  Array<float> a(grid);
  Array<float> b(grid);
  Array<float> c(grid);
  Array<float> foreign(other);
  Stencil<float> plain(grid, Weights::identity());
  Stencil<float> tangled = tangled_stencil(grid, {}, {});
  expect_refusal([&] { plain.apply(a, a); }, "an array that it reads");
  expect_refusal([&] { tangled.apply(a, b, {c, b}); }, "an array that it reads");
  expect_refusal([&] { plain.iterate(a, a, 2); }, "an array that it reads");
  expect_refusal([&] { tangled.iterate(a, b, 2, {c, a}); }, "one of its constants");
  expect_refusal([&] { plain.iterate(a, b, -1); }, "negative");
  expect_refusal([&] { plain.apply(a, foreign); }, "another grid");
  expect_refusal([&] { tangled.apply(a, b, {c, foreign}); }, "another grid");
  expect_refusal([&] { tangled.apply(a, b, {c}); }, "reads 2 constant arrays, but was given 1");
  expect_refusal([&] { tangled_stencil(grid, {}, {.north = Side::mirrored()}); }, "south and north");
  expect_refusal([&] { tangled_stencil(grid, {-1}, {}); }, "reach");
  expect_refusal([&] { std::ignore = a.at(4, 0); }, "outside its grid");
  expect_refusal([&] { std::ignore = a.at(-1, 1); }, "outside its grid");
  expect_refusal([&] { std::ignore = a.at(0, 3); }, "outside its grid");
  expect_refusal([&] { a.assign(std::vector<float>(11)); }, "12 cells was given 11");
  expect_refusal([&] { make_grid<float>(*device, {4, 0}, 1); }, "sides");
  expect_refusal([] { Weights({1, 1, 1, 0}, Values(5)); }, "3 x 2 cells was given 5");
  expect_refusal([] { Weights::along_y({1, 2}); }, "no middle");
  expect_refusal([] { Weights::along_x({NAN}); }, "finite");
  expect_refusal([] { derivative_weights(2, {0, 1}); }, "more than n points");
  expect_refusal([] { derivative_weights(1, {0, 1, 1}); }, "have to differ");
  expect_refusal([] { central_weights(1, 3); }, "even order");
  EXPECT_THROW(make_grid<double>(*device, {1 << 23, 1 << 23}, 2), OutOfMemory);
}

TEST(StencilMisuse, OfTheThirdAxisIsNamed) {
  const auto device = open_device(DeviceKind::reference);
  const Grid flat = make_grid<float>(*device, {4, 3}, 1);
  const Grid box = make_grid<float>(*device, {4, 3, 2}, 1);
  Array<float> array(box);
  expect_refusal([&] { Stencil<float>(flat, Weights::along_z({1, -2, 1})); }, "its grid is 2D");
  expect_refusal([&] { tangled_stencil(box, {}, {.above = Side::mirrored()}); }, "below and above");
  expect_refusal([&] { tangled_stencil(box, {.below = -1}, {}); }, "reach");
  expect_refusal([&] { array.fill([](int x, int y) { return x + y; }); }, "x, y and z");
  expect_refusal([&] { std::ignore = array.at(0, 0); }, "x, y and z");
  expect_refusal([&] { std::ignore = array.at(0, 0, 2); }, "outside its grid");
  expect_refusal([&] { array.assign(std::vector<float>(12)); }, "24 cells was given 12");
  expect_refusal([&] { make_grid<float>(*device, {4, 3, 0}, 1); }, "sides");
  expect_refusal([&] { make_grid<float>(*device, {1, 1 << 16, 1 << 15}, 1); }, "height times its depth");
  expect_refusal([] { Weights({1, 1, 1, 0, 0, 1}, Values(6)); }, "3 x 2 x 2 cells was given 6");
  EXPECT_THROW(make_grid<double>(*device, {1 << 15, 1 << 15, 1 << 15}, 2), OutOfMemory);
}

struct Overreaching {
  static constexpr Margin reach{1, 1, 0, 0};
  int dy;
  int dz;
  float operator()(const auto& cell) const { return cell(0, dy, dz); }
};

TEST(StencilMisuse, OfTheReachIsFoundByTheReference) {
  const auto device = open_device(DeviceKind::reference);
  const Grid grid = make_grid<float>(*device, {4, 3}, 2);
  Array<float> to(grid);
  for (const Overreaching formula : {Overreaching{1, 0}, {0, -1}})
    expect_refusal([&] { Stencil<float>(grid, formula).apply(Array<float>(grid), to); }, "beyond its reach");
}

}  // namespace
}  // namespace stencilsim
