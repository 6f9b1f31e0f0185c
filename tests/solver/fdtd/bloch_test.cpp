#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/solver/fdtd/exact.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using std::numbers::pi;
using testing::HasSubstr;
using BlochCell = CaseTest;

/// Every kind of material, in shapes that cross the seams; `nx` by `ny` cells of it.
const std::string crowded_cell = R"(model: fdtd
units: normalized
params: {nx: 1, ny: 1}
grid: {cells: [26 * nx, 22 * ny], spacing: [1, 1.25]}
boundary: periodic
pml: {cells: 5}
precision: float64
materials:
  dense: {epsilon: 6}
  ferrite: {epsilon: 2, mu: 1.7, conductivity: 0.02}
  metal: {epsilon: 4, lorentz: [{strength: 0.5, frequency: 0.06, damping: 0.05}], debye: [{strength: 2, time: 4}]}
geometry:
  - {shape: circle, center: [1.3, 26.1], radius: 6.2, material: dense, repeat: &cells {count: [nx, ny], step: [26, 27.5]}}
  - {shape: ellipse, center: [24.4, 12], radii: [5, 3], angle: 25, material: metal, repeat: *cells}
  - {shape: circle, center: [13, 0.7], radius: 3.4, material: ferrite, repeat: *cells}
  - {shape: circle, center: [12, 15], radius: 2.1, material: pec, repeat: *cells}
monitors:
  - {type: probe, position: [25.8, 0.2], every: 7}
  - {type: energy, count: 1}
snapshots: {count: 1}
time: {step: 0.5, steps: 203}
)";

struct Tiling {
  std::string boundary;
  /// The phase turns once in so many cells.
  std::array<int, 2> cells;
};

/// One cell's sources, repeated in each cell of a supercell and weighted by the real part of exp(i·(their
/// phase − lag)).
std::string tiled_sources(const std::array<std::string, 3>& components, std::array<int, 2> cells,
                          double lag) {
  std::string list;
  for (int i = 0; i < cells[0] * cells[1]; ++i) {
    const int column = i % cells[0];
    const int row = i / cells[0];
    const auto at = [&](double x, double y) {
      return fmt::format("[{}, {}]", x + 26 * column, y + 27.5 * row);
    };
    const auto add = [&](const std::string& keys) {
      list += fmt::format("{{{}, amplitude: {}, waveform: {{type: ricker, frequency: 0.05}}}},", keys,
                          std::cos(2 * pi * (1.0 * column / cells[0] - 1.0 * row / cells[1]) - lag));
    };
    add(fmt::format("type: point, position: {}, component: {}", at(25.7, 27.2), components[0]));
    add(fmt::format("type: point, position: {}, component: {}", at(0.2, 20.3), components[1]));
    add(fmt::format("type: line, from: {}, to: {}, component: {}", at(7.2, 0), at(7.4, 27.5), components[2]));
    add(fmt::format("type: point, position: {}, hard: true", at(19.2, 27.4)));
  }
  return "sources=[" + list + "]";
}

Column first_cell(const Frame& frame) {
  Column values;
  for (int j = 0; j < 22; ++j) {
    for (int i = 0; i < 26; ++i) values.push_back(frame(i, j));
  }
  return values;
}

TEST_P(BlochCell, HasTheFieldsOfARealSupercell) {
  const std::vector<Tiling> tilings{{"periodic", {3, 4}},
                                    {"periodic", {1, 3}},
                                    {"{x: [pml, pmc], y: periodic}", {1, 3}},
                                    {"{x: periodic, y: [pml, pmc]}", {3, 1}}};
  using Names = std::array<std::string, 3>;
  for (const auto& [polarization, names] :
       {std::pair{"tm", Names{"ez", "hx", "hy"}}, {"te", Names{"hz", "ex", "ey"}}}) {
    const std::string real_parts = fmt::format("{}, {}, {}", names[0], names[1], names[2]);
    const std::string all = fmt::format("{}, {}_im, {}_im, {}_im", real_parts, names[0], names[1], names[2]);
    for (const auto& [boundary, cells] : tilings) {
      const auto run_with = [&](const std::string& fields, Overrides keys) {
        keys.insert(keys.end(), {fmt::format("polarization={}", polarization), "boundary=" + boundary,
                                 "snapshots.fields=[" + fields + "]", "monitors.0.fields=[" + fields + "]"});
        return run(crowded_cell, keys);
      };
      const Results cell =
          run_with(all, {tiled_sources(names, {1, 1}, 0),
                         fmt::format("bloch=[{} / 26, -{} / 27.5]", std::fmod(1.0 / cells[0], 1),
                                     std::fmod(1.0 / cells[1], 1))});
      double energy = 0;
      for (const auto& [suffix, lag] : {std::pair{"", 0.0}, {"_im", pi / 2}}) {
        const Results tiled =
            run_with(real_parts, {tiled_sources(names, cells, lag), fmt::format("nx={}", cells[0]),
                                  fmt::format("ny={}", cells[1])});
        energy += tiled.table("energy").at("energy").back() / (cells[0] * cells[1]);
        for (const std::string& name : names) {
          SCOPED_TRACE(fmt::format("{}{} with {}", name, suffix, boundary));
          EXPECT_GT(largest_magnitude(cell.frame(name + suffix).values), 1e-3);
          EXPECT_LT(largest_difference(cell.frame(name + suffix).values, first_cell(tiled.frame(name))),
                    1e-11);
          EXPECT_LT(largest_difference(cell.table("probe").at(name + suffix), tiled.table("probe").at(name)),
                    1e-11);
        }
      }
      EXPECT_NEAR(cell.table("energy").at("energy").back() / energy, 1, 1e-10) << polarization << boundary;
    }
  }
}

TEST_P(BlochCell, GivesTheSameBitsHoweverItsStepsAreGrouped) {
  const Overrides keys{"polarization=te",
                       "precision=float32",
                       "bloch=[0.011, -0.007]",
                       "nx=6",
                       "ny=3",
                       "snapshots.fields=[hz_im]",
                       tiled_sources({"hz", "ex", "ey"}, {1, 1}, 0)};
  const Results plain = run_on_reference(crowded_cell, keys);
  ASSERT_GT(largest_magnitude(plain.frame("hz_im").values), 1e-3);
  for (const int depth : {0, 3, 5}) {
    Overrides stopping = keys;
    stopping.push_back(fmt::format("monitors.1.count={}", 1 + 11 * depth));
    const Results tuned =
        run_on(*open({.threads = 1 + depth % 2, .tiling = {depth}}), crowded_cell, stopping);
    EXPECT_EQ(tuned.frame("hz_im").values, plain.frame("hz_im").values) << depth;
    EXPECT_EQ(tuned.table("probe"), plain.table("probe")) << depth;
  }
}

const std::string empty_cell = R"(model: fdtd
units: normalized
grid: {size: [1, 0.025], spacing: 0.025}
boundary: periodic
bloch: [0.2, 0.3]
sources: [{type: point, position: [0.99, 0.01], waveform: {type: gaussian, frequency: 0.7, bandwidth: 3}}]
monitors: [{type: resonances, position: [0.004, 0.02], band: [0.1, 1.5]}]
snapshots: none
time: {end: 150}
)";

TEST_P(BlochCell, OfOneRowRingsAtTheFoldedLightLine) {
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    const Column found = run(empty_cell, {polarization}).table("resonances").at("frequency");
    EXPECT_LT(
        largest_difference(found, Column{std::hypot(0.2, 0.3), std::hypot(0.8, 0.3), std::hypot(1.2, 0.3)}),
        1.5e-3);
  }
}

TEST_P(BlochCell, OfAFewRowsGivesTheSameBitsHoweverItsStepsAreGrouped) {
  const Overrides keys{
      "polarization=te",
      "precision=float32",
      "grid.cells=[26, 3]",
      "geometry=[{shape: circle, center: [24.4, 1.5], radius: 1.6, material: metal}]",
      "sources=[{type: point, position: [3, 0.2], waveform: {type: ricker, frequency: 0.05}}]",
      "bloch=[0.011, -0.03]",
      "snapshots.fields=[ex_im]"};
  const Results plain = run_on_reference(crowded_cell, keys);
  ASSERT_GT(largest_magnitude(plain.frame("ex_im").values), 1e-3);
  for (const int depth : {0, 3}) {
    Overrides stopping = keys;
    stopping.push_back(fmt::format("monitors.1.count={}", 1 + 11 * depth));
    const Results tuned = run_on(*open({.tiling = {depth}}), crowded_cell, stopping);
    EXPECT_EQ(tuned.frame("ex_im").values, plain.frame("ex_im").values) << depth;
    EXPECT_EQ(tuned.table("probe"), plain.table("probe")) << depth;
  }
}

TEST_P(BlochCell, WithoutAPhaseIsThePlainPeriodicCell) {
  const Overrides keys{"monitors=[{type: probe, position: [0.3, 0.01]}]", "time.end=9"};
  const Table plain = run(empty_cell, {keys[0], keys[1], "bloch=none"}).table("probe");
  const Table zero =
      run(empty_cell, {keys[0], keys[1], "bloch=[0, 0]", "monitors.0.fields=[ez, ez_im]"}).table("probe");
  EXPECT_EQ(zero.at("ez"), plain.at("ez"));
  EXPECT_EQ(largest_magnitude(zero.at("ez_im")), 0);
}

INSTANTIATE_ON_TUNED_DEVICES(BlochCell);

TEST(BlochKey, IsRefusedWhereItHasNoMeaning) {
  EXPECT_THAT(errors_of(empty_cell, {"boundary={x: pec, y: periodic}"}),
              HasSubstr("along x is not periodic"));
  EXPECT_THAT(errors_of(empty_cell, {"bloch=none", "snapshots={fields: ez_im}"}),
              HasSubstr("'ez_im' is not a field"));
  EXPECT_THAT(errors_of(empty_cell, {"monitors=[{type: field-map, fields: ez_im, frequencies: 1}]"}),
              HasSubstr("imaginary part"));
  EXPECT_THAT(errors_of(empty_cell, {"sources=[{type: plane-wave, min: [0.2, 0], max: [0.8, 0.025], "
                                     "waveform: {type: ricker, frequency: 1}}]"}),
              HasSubstr("'bloch' phase"));
}

}  // namespace
}  // namespace stencilsim
