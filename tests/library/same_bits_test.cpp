// Tiles, depth, streaming and ranks against single steps of the reference, bit for bit.
#include "tests/library/formulas.hpp"
#include "tests/library/support.hpp"
#include "tests/support/thread_team.hpp"

namespace stencilsim {
namespace {

struct Setting {
  Extent extent;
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

struct OfFormula {
  using Real = float;
  static constexpr int constants = 2;
  static constexpr auto make = tangled_stencil;
};

/// The values after one application, followed by those after iterating, as the leading rank gathers them.
template <class Kind, class Real = typename Kind::Real>
std::vector<Real> outcome_on(Device& device, const Setting& setting, const Sides& sides) {
  const Grid grid = make_grid<Real>(device, setting.extent, 2 + Kind::constants, 9);
  EXPECT_EQ(grid.memory() == Memory::host, std::isfinite(device.options().memory_cap));
  Array<Real> field = noise_on<Real>(grid, 1);
  Array<Real> other = noise_on<Real>(grid, 2);
  std::vector<Array<Real>> arrays;
  for (int i = 0; i < Kind::constants; ++i) arrays.push_back(noise_on<Real>(grid, 3 + i));
  const typename Stencil<Real>::Constants constants(arrays.begin(), arrays.end());

  Stencil<Real> stencil = Kind::make(grid, setting.reach, sides);
  stencil.apply(field, other, constants);
  std::vector<Real> outcome = grid.team().template joined<Real>(other.to_host());
  if (device.kind() == DeviceKind::reference) {
    field.assign(outcome);
    for (int step = 0; step < setting.steps; ++step) {
      stencil.apply(other, field, constants);
      std::swap(other, field);
    }
  } else {
    stencil.iterate(other, field, setting.steps, constants);
  }
  const std::vector<Real> iterated = grid.team().template joined<Real>(other.to_host());
  outcome.insert(outcome.end(), iterated.begin(), iterated.end());
  return outcome;
}

class SameBits : public OnDevice {
 protected:
  template <class Kind>
  static void expect(const Setting& setting, const std::vector<DeviceOptions>& variants = {{.threads = 2}},
                     int ranks = 1) {
    for (int i = 0; const Sides& sides : many_sides) {
      const auto trace = testing::Message()
                         << setting.extent.width << " x " << setting.extent.height << ", reach to the west "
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

INSTANTIATE_ON_TUNED_DEVICES(SameBits);

}  // namespace
}  // namespace stencilsim
