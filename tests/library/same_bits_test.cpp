// Tiles, pencils, depth, streaming and ranks against single steps of the reference, bit for bit.
#include "tests/library/formulas.hpp"
#include "tests/library/support.hpp"
#include "tests/support/thread_team.hpp"

namespace stencilsim {
namespace {

struct Setting {
  /// A depth of 0 stands for a 2D grid.
  struct {
    int width;
    int height;
    int depth = 0;
  } extent;
  Margin reach;
  int steps;
};

template <class R>
struct OfWeights {
  using Real = R;
  static constexpr int constants = 0;
  static Stencil<Real> make(const Grid& grid, Margin reach, const Sides& sides) {
    return {grid, random_weights(reach), sides};
  }
};

/// Weights along the axes only, of which a wide stencil has few.
struct OfStar {
  using Real = double;
  static constexpr int constants = 0;
  static Stencil<Real> make(const Grid& grid, Margin reach, const Sides& sides) {
    return {grid,
            random_weights({.west = reach.west, .east = reach.east}) +
                random_weights({.south = reach.south, .north = reach.north}) +
                random_weights({.below = reach.below, .above = reach.above}),
            sides};
  }
};

struct OfFormula {
  using Real = float;
  static constexpr int constants = 2;
  static constexpr auto make = tangled_stencil;
};

/// All of an array's values, as the leading rank gathers them.
template <class Real>
std::vector<Real> gathered(const Array<Real>& array) {
  const std::vector<Real> own = array.to_host();
  const std::size_t in_plane = own.size() / extent3_of(array.grid()).depth;
  std::vector<Real> all;
  for (std::size_t first = 0; first < own.size(); first += in_plane) {
    const std::vector<Real> plane =
        array.grid().team().template joined<Real>(std::span(own).subspan(first, in_plane));
    all.insert(all.end(), plane.begin(), plane.end());
  }
  return all;
}

/// The values after one application, followed by those after iterating.
template <class Kind, class Real = typename Kind::Real>
std::vector<Real> outcome_on(Device& device, const Setting& setting, const Sides& sides) {
  const auto [width, height, depth] = setting.extent;
  const Grid grid = depth == 0 ? make_grid<Real>(device, {width, height}, 2 + Kind::constants, 9)
                               : make_grid<Real>(device, {width, height, depth}, 2 + Kind::constants, 9);
  EXPECT_EQ(grid.memory() == Memory::host, std::isfinite(device.options().memory_cap));
  Array<Real> field = noise_on<Real>(grid, 1);
  Array<Real> other = noise_on<Real>(grid, 2);
  std::vector<Array<Real>> arrays;
  for (int i = 0; i < Kind::constants; ++i) arrays.push_back(noise_on<Real>(grid, 3 + i));
  const typename Stencil<Real>::Constants constants(arrays.begin(), arrays.end());

  Stencil<Real> stencil = Kind::make(grid, setting.reach, sides);
  stencil.apply(field, other, constants);
  std::vector<Real> outcome = gathered(other);
  if (device.kind() == DeviceKind::reference) {
    field.assign(outcome);
    for (int step = 0; step < setting.steps; ++step) {
      stencil.apply(other, field, constants);
      std::swap(other, field);
    }
  } else {
    stencil.iterate(other, field, setting.steps, constants);
  }
  const std::vector<Real> iterated = gathered(other);
  outcome.insert(outcome.end(), iterated.begin(), iterated.end());
  return outcome;
}

class SameBits : public OnDevice {
 protected:
  template <class Kind>
  static void expect(const Setting& setting, const std::vector<DeviceOptions>& variants = {{.threads = 2}},
                     int ranks = 1) {
    for (int i = 0; const Sides& sides : many_sides) {
      const auto trace = testing::Message() << setting.extent.width << " x " << setting.extent.height << " x "
                                            << setting.extent.depth << ", reach to the west "
                                            << setting.reach.west << ", sides " << i++;
      const std::string name = trace.GetString();
      const auto expected = outcome_on<Kind>(*open_device(DeviceKind::reference), setting, sides);
      for (const DeviceOptions& variant : variants) {
        on_ranks(ranks, [&](Team& team) {
          DeviceOptions options = variant;
          options.team = &team;
          const auto outcome = outcome_on<Kind>(*open(options), setting, sides);
          if (!team.leads()) return;
          ASSERT_EQ(outcome.size(), expected.size());
          EXPECT_EQ(std::ranges::mismatch(outcome, expected).in1 - outcome.begin(), outcome.size()) << name;
        });
      }
    }
  }
};

constexpr Margin one{1, 1, 1, 1};
constexpr Margin lopsided{3, 0, 0, 2};

TEST_P(SameBits, OnGridsOfSeveralTiles) {
  expect<OfWeights<float>>({{531, 99}, {1, 0, 1, 1}, 7});
  expect<OfWeights<double>>({{259, 101}, {2, 0, 0, 1}, 5});
  expect<OfFormula>({{515, 97}, one, 4});
}

TEST_P(SameBits, OnTinyGridsAndWithWideStencils) {
  for (const Setting& setting :
       {Setting{{1, 1}, one, 3}, Setting{{3, 5}, lopsided, 9}, Setting{{5, 2}, {6, 7, 3, 4}, 4},
        Setting{{37, 3}, {90, 21, 0, 0}, 2}, Setting{{3, 37}, {0, 0, 21, 190}, 2}}) {
    expect<OfWeights<float>>(setting);
    expect<OfWeights<double>>(setting);
    expect<OfFormula>(setting);
  }
  expect<OfFormula>({{40, 30}, {1000, 3, 2, 1000}, 2});
}

TEST_P(SameBits, AtAnyDepthAndWidthOfVector) {
  const std::vector<DeviceOptions> variants{{.widest_vectors = InstructionSet::baseline, .tiling = {1}},
                                            {.widest_vectors = InstructionSet::avx2, .tiling = {2}},
                                            {.tiling = {1000}}};
  expect<OfWeights<double>>({{70, 20}, one, 13}, variants);
  expect<OfFormula>({{70, 20}, lopsided, 13}, variants);
}

TEST_P(SameBits, WhenStreamed) {
  expect<OfWeights<float>>({{9, 800}, {1, 0, 1, 1}, 21}, {{.memory_cap = 100e3}});
  expect<OfFormula>({{33, 150}, lopsided, 7}, {{.memory_cap = 100e3}, {.memory_cap = 30e3}});
}

TEST_P(SameBits, WhenRanksShareTheGrid) {
  expect<OfWeights<double>>({{20, 70}, one, 21}, {{}}, 3);
  expect<OfFormula>({{20, 7}, lopsided, 9}, {{}}, 4);
  expect<OfFormula>({{20, 300}, lopsided, 9}, {{.memory_cap = 50e3}}, 2);
}

constexpr Margin one_in_3d{1, 1, 1, 1, 1, 1};
constexpr Margin lopsided_in_3d{3, 0, 0, 2, 0, 1};

TEST_P(SameBits, OnGridsOfSeveralPencils) {
  expect<OfWeights<float>>({{515, 35, 3}, {1, 0, 0, 1, 1, 0}, 1});
  expect<OfWeights<double>>({{259, 37, 3}, {0, 1, 1, 0, 0, 1}, 2});
  expect<OfFormula>({{517, 34, 3}, one_in_3d, 1});
  expect<OfStar>({{67, 35, 11}, {4, 4, 4, 4, 4, 4}, 1});
}

TEST_P(SameBits, WhenPencilsAreCutAlongZ) {
  const std::vector<DeviceOptions> variants{{.threads = 2, .widest_vectors = InstructionSet::baseline},
                                            {.threads = 3, .widest_vectors = InstructionSet::avx2}};
  expect<OfWeights<double>>({{11, 5, 901}, {0, 0, 0, 0, 3, 1}, 1}, variants);
  expect<OfFormula>({{10, 4, 901}, one_in_3d, 1}, variants);
}

TEST_P(SameBits, OnThin3dGridsAndWithWideStencils) {
  for (const Setting& setting :
       {Setting{{1, 1, 1}, one_in_3d, 3}, Setting{{1, 2, 3}, lopsided_in_3d, 4},
        Setting{{9, 1, 2}, one_in_3d, 2}, Setting{{7, 6, 1}, one, 2},
        Setting{{2, 3, 1}, {4, 4, 4, 4, 4, 4}, 2}, Setting{{3, 11, 13}, {5, 0, 0, 1, 2, 3}, 3},
        Setting{{3, 2, 7}, {0, 0, 0, 0, 1000, 21}, 2}}) {
    expect<OfWeights<float>>(setting);
    expect<OfWeights<double>>(setting);
    expect<OfFormula>(setting);
  }
}

TEST_P(SameBits, WhenA3dGridIsStreamedOrShared) {
  expect<OfWeights<float>>({{9, 200, 4}, {1, 0, 1, 1, 1, 0}, 11}, {{.memory_cap = 100e3}});
  expect<OfWeights<double>>({{5, 70, 3}, one_in_3d, 11}, {{}}, 3);
  expect<OfFormula>({{5, 7, 4}, lopsided_in_3d, 9}, {{}}, 4);
  expect<OfFormula>({{5, 120, 3}, lopsided_in_3d, 5}, {{.memory_cap = 80e3}}, 2);
}

INSTANTIATE_ON_TUNED_DEVICES(SameBits);

}  // namespace
}  // namespace stencilsim
