// Whole cases on ranks and in slabs, against the same case in one piece.
#include <gmock/gmock.h>

#include "solver/models.hpp"
#include "solver/output/folder.hpp"
#include "solver/run/ranks.hpp"
#include "tests/support/case_runner.hpp"
#include "tests/support/thread_team.hpp"

namespace stencilsim {
namespace {

const std::string lit_metal = R"(model: fdtd
units: normalized
polarization: te
grid: {cells: [70, 211], spacing: 0.05}
materials:
  glass: {index: 1.5, conductivity: 0.01}
  metal: {drude: [{frequency: 2, damping: 0.1}]}
geometry:
  - {shape: circle, center: [1.7, 3.5], radius: 0.3, material: glass}
  - {shape: circle, center: [1.7, 5.3], radius: 0.25, material: metal}
sources:
  - {type: plane-wave, min: [1, 2], max: [2.5, 7.5], angle: 20, waveform: {type: gaussian, frequency: 1, bandwidth: 3}}
monitors:
  - {type: probe, position: [2.1, 3.49], fields: [hz, ex]}
  - {type: energy, every: 1}
  - {type: scattering, frequencies: [0.8, 1]}
  - {name: map, type: field-map, frequencies: [0.9, 1], fields: [hz, ex], min: [0.5, 4], max: [3, 9]}
snapshots: {every: 2, fields: [hz, ex], stride: 2}
time: {end: 6}
)";

const std::string bloch_cell = R"(model: fdtd
units: normalized
grid: {cells: [20, 331], spacing: 0.05}
boundary: periodic
bloch: [0.3, 0.02]
materials: {glass: {index: 2, lorentz: [{strength: 1, frequency: 2, damping: 0.1}]}}
geometry: [{shape: circle, center: [0, 0], radius: 0.3, material: glass}]
sources: [{type: point, position: [0.4, 0.1], waveform: {type: gaussian, frequency: 1, bandwidth: 3}}]
monitors: [{type: probe, position: [0.2, 0], fields: [ez, hx_im]}, {type: energy, every: 1}]
snapshots: {every: 2, fields: [ez, hx_im]}
time: {end: 6}
)";

const std::string bloch_metal = R"(model: fdtd
units: normalized
polarization: te
grid: {cells: [20, 331], spacing: 0.05}
boundary: periodic
bloch: [0.3, 0.02]
materials: {metal: {drude: [{frequency: 2, damping: 0.1}]}}
geometry: [{shape: circle, center: [0, 0], radius: 0.3, material: metal, repeat: {count: [1, 9], step: [0, 1.83]}}]
sources: [{type: point, component: ey, position: [0.3, 0.1], waveform: {type: gaussian, frequency: 1, bandwidth: 3}}]
monitors: [{type: probe, position: [0.3, 0], fields: [hz, ex_im]}, {type: energy, every: 1}]
snapshots: {every: 2, fields: [hz, ex_im]}
time: {end: 6}
)";

const std::string driven_system = R"(model: equations
grid: {cells: [37, 150], spacing: 1}
boundary: {x: periodic, y: no-flux}
domain: [{shape: circle, center: [10, 50], radius: 8, subtract: true}]
let: {load: c * u + t}
energy: (c^2 - 1)^2 / 4 + (1 + u^2 / 9) * grad2(c) / 2 + sqrt(1 + ddx(u)^2 + ddy(u)^2)
wall_energy: 0.1 * c
fields:
  c: {conserved: 1 / (1 + u^2), initial: {value: 0.1, noise: 0.5}, boundary: {domain: {flux: 0.01 * y / (1 + t)}}}
  u: {relaxes: 1, velocity: [0.3, y / 200], rate: rate(c) / 9, boundary: {y: [{value: t / 9}, no-flux]}}
monitors:
  - {type: energy, every: 1}
  - {type: values, every: 1, of: {spread: mean((load - mean(load))^2)}}
  - {type: profile, field: load, along: x, every: 2}
snapshots: {every: 2, fields: [c, u, load]}
time: {end: 6}
)";

const std::string wetted_blend = R"(model: cahn-hilliard
grid: {cells: [37, 150], spacing: 1}
boundary: {x: periodic, y: no-flux}
domain: [{shape: circle, center: [10, 50], radius: 8, subtract: true}]
contact_angle: 70
kappa: 1
initial: {value: 0.1, noise: 0.5}
monitors:
  - {type: energy, every: 1}
  - {type: probe, position: [30, 75], every: 1}
  - {type: droplets, every: 2}
  - {type: coarsening, every: 2}
  - {type: structure-factor, every: 2}
snapshots: {every: 2, fields: [c, mu]}
time: {end: 6}
)";

const std::string driven_volume = R"(model: equations
grid: {cells: [21, 19, 60], spacing: [1, 0.9, 1.1]}
boundary: {x: periodic, y: no-flux, z: periodic}
domain: [{shape: cylinder, from: [0, 3, 0], to: [21, 12, 66], radius: 6}]
energy: (c^2 - 1)^2 / 4 + grad2(c) / 2 + (u^2 + ddz(u)^2) / 2
wall_energy: 0.1 * c
fields:
  c: {conserved: 1, initial: {value: 0.1, noise: 0.5}, boundary: {domain: {flux: 0.001 * z / (1 + t)}}}
  u: {relaxes: 1, velocity: [0.3, 0, x / 50], rate: c}
monitors:
  - {type: energy, every: 1}
  - {type: profile, field: u, along: z, every: 2}
  - {type: probe, position: [10, 7, 33], every: 1}
  - {type: droplets, every: 2}
  - {type: coarsening, every: 2}
  - {type: structure-factor, every: 2}
snapshots: {every: 2, stride: 2}
time: {end: 6}
)";

class InPieces : public OnDevice {
 protected:
  struct Cut {
    int ranks;
    double cap = HUGE_VAL;
  };

  /// Runs the case on ranks or in slabs, going on from what the folder holds.
  static void run_cut(const std::string& yaml, const Overrides& overrides, Cut cut, Results& results) {
    on_ranks(cut.ranks, [&](Team& team) {
      const auto device = open({.memory_cap = cut.cap, .team = &team});
      const Case job =
          read_case(yaml, "case.yaml", overrides, models(), [&]() -> Device& { return *device; });
      const Summary summary = run_in_folder(job, *device, {results.folder->path(), Earlier::resume});
      if (team.leads()) results.summary = summary;
    });
    EXPECT_EQ(results.summary.ranks, cut.ranks);
    EXPECT_EQ(results.summary.slabs > 1, std::isfinite(cut.cap));
  }

  /// Each cut takes the run a third of the way.
  static void expect_results_of_one_piece(const std::string& yaml, const Overrides& overrides,
                                          std::array<Cut, 3> cuts, double rounding) {
    const Results whole = run_on(*open(), yaml, overrides);
    Results cut{std::make_shared<Scratch>()};
    for (int i = 0; i < 3; ++i) {
      Overrides until = overrides;
      until.push_back("time.end=" + std::to_string(2 * (i + 1)));
      run_cut(yaml, until, cuts[i], cut);
    }
    ASSERT_GT(
        largest_magnitude(whole.dataset(file_names::frame(3), yaml.find("fdtd") == std::string::npos ? "c"
                                                              : yaml == bloch_cell                   ? "ez"
                                                                                                     : "hz")),
        0);
    for (const std::string& name : Folder::listed_in(whole.folder->path())) {
      if (name.ends_with(".h5") && name != file_names::checkpoint) {
        EXPECT_TRUE(read_file(cut.folder->path() / name) == read_file(whole.folder->path() / name)) << name;
      }
      if (!name.ends_with(".csv")) continue;
      const std::string monitor = std::filesystem::path(name).stem();
      for (const auto& [column, values] : whole.table(monitor)) {
        EXPECT_LE(largest_difference(cut.table(monitor).at(column), values),
                  rounding * largest_magnitude(values))
            << name << ' ' << column;
      }
    }
  }
};

TEST_P(InPieces, WavesKeepTheirBits) {
  expect_results_of_one_piece(lit_metal, {}, {{{3}, {1, 5e5}, {2, 3.5e5}}}, 1e-5);
}

TEST_P(InPieces, SparseVolumesKeepTheirBits) {
  expect_results_of_one_piece(driven_volume, {}, {{{3, 3e6}, {1}, {1, 3e6}}}, 1e-11);
}

TEST_P(InPieces, NoisyVolumesKeepTheirBits) {
  expect_results_of_one_piece(
      driven_volume,
      {"domain=[]", "fields.c.boundary=none", "boundary=no-flux", "thermal_noise=1e-4", "time.step=1/256"},
      {{{7}, {1, 1.5e6}, {1}}}, 1e-11);
}

TEST_P(InPieces, BlochWavesKeepTheirBits) {
  expect_results_of_one_piece(bloch_cell, {}, {{{3}, {1, 8e5}, {2, 7e5}}}, 1e-5);
  expect_results_of_one_piece(bloch_cell, {"grid.cells=[20,9]"}, {{{2}, {5}, {9}}}, 1e-5);
}

TEST_P(InPieces, SplitNodesKeepTheirBitsAcrossABlochSeam) {
  expect_results_of_one_piece(bloch_metal, {}, {{{3}, {1, 2e6}, {2}}}, 1e-5);
}

TEST_P(InPieces, SpectraAreJudgedAlike) {
  for (const char* change :
       {"time={end: 200, decay: 1e-4}", "time.end=9", "sources.0.waveform={type: sine, frequency: 1}"}) {
    const Overrides overrides{change, "snapshots=none", "checkpoint=none",
                              "monitors.0={type: flux, from: [1, 8], to: [2, 8], frequencies: [1]}"};
    const Summary whole = run_on(*open(), lit_metal, overrides).summary;
    EXPECT_TRUE(whole.warnings.empty() == (whole.counters.time > 10)) << change;
    Results cut{std::make_shared<Scratch>()};
    run_cut(lit_metal, overrides, {3}, cut);
    EXPECT_EQ(cut.summary.counters.steps, whole.counters.steps);
    EXPECT_EQ(cut.summary.warnings, whole.warnings);
  }
}

TEST_P(InPieces, SpectraOnAsManyRanksGoOnWithTheSameBits) {
  const Overrides overrides{"snapshots=none", "monitors=[{type: scattering, frequencies: [0.8, 0.9, 1]}]"};
  Overrides shorter = overrides;
  shorter.emplace_back("time.end=4.5");
  Results whole{std::make_shared<Scratch>()};
  Results resumed{std::make_shared<Scratch>()};
  run_cut(lit_metal, overrides, {2}, whole);
  run_cut(lit_metal, shorter, {2}, resumed);
  run_cut(lit_metal, overrides, {2}, resumed);
  EXPECT_EQ(resumed.table("scattering"), whole.table("scattering"));
}

TEST_P(InPieces, AbsorptionAndProjectionsGoOnAsInOnePiece) {
  const Overrides overrides{"snapshots=none",
                            "monitors=[{type: absorption, frequencies: [0.9, 1]}, {type: projection, min: "
                            "[0.7, 1.5], max: [2.8, 8], "
                            "frequencies: 1, onto: {min: [4, 0], max: [6, 9], cells: [3, 4]}}]"};
  Overrides shorter = overrides;
  shorter.emplace_back("time.end=4.5");
  const Results whole = run_on(*open(), lit_metal, overrides);
  const Column field = whole.dataset("projection.h5", "hz_im");
  for (const int ranks : {1, 3}) {
    Results resumed{std::make_shared<Scratch>()};
    run_cut(lit_metal, shorter, {ranks}, resumed);
    run_cut(lit_metal, overrides, {ranks}, resumed);
    const double rounding = ranks == 1 ? 0 : 1e-5;
    EXPECT_LE(largest_difference(resumed.dataset("projection.h5", "hz_im"), field),
              rounding * largest_magnitude(field));
    for (const auto& [column, values] : whole.table("absorption")) {
      EXPECT_GT(largest_magnitude(values), 0) << column;
      EXPECT_LE(largest_difference(resumed.table("absorption").at(column), values),
                rounding * largest_magnitude(values))
          << column;
    }
  }
}

TEST(RanksOfARun, CountThoseThatHaveTheSameCard) {
  on_ranks(4, [](Team& team) {
    EXPECT_EQ(count_ranks_with(team.rank(), team), 1);
    EXPECT_EQ(count_ranks_with(team.rank() == 2, team), team.rank() == 2 ? 1 : 3);
  });
}

// Only single ranks resume here. Loading a mixture needs the other ranks, whose threads would wait for HDF5's
// one lock. The Ranks tests cover that.
TEST_P(InPieces, MixturesKeepTheirBits) {
  expect_results_of_one_piece(wetted_blend, {"time.method=rkc"}, {{{3}, {1, 3e5}, {1}}}, 1e-12);
  expect_results_of_one_piece(wetted_blend,
                              {"time.step=0.0078125", "thermal_noise=0.001", "boundary=periodic"},
                              {{{2, 1.7e5}, {1}, {1, 2.4e5}}}, 1e-12);
}

TEST_P(InPieces, TypedEquationsKeepTheirBits) {
  expect_results_of_one_piece(driven_system, {}, {{{3}, {1, 6e5}, {1}}}, 1e-12);
  expect_results_of_one_piece(driven_system, {"time.step=0.00390625", "thermal_noise=0.001"},
                              {{{2, 4e5}, {1}, {1, 6e5}}}, 1e-12);
}

TEST_P(InPieces, TransformsAreAvoidedOrRefused) {
  const Overrides fine{"domain=[]", "contact_angle=90", "grid.spacing=0.1", "monitors=[]", "time.end=0.01"};
  EXPECT_EQ(run_on(*open(), wetted_blend, fine).summary.method, "etdrk4");
  for (const Cut cut : {Cut{2}, Cut{1, 3e5}}) {
    Results results{std::make_shared<Scratch>()};
    run_cut(wetted_blend, fine, cut, results);
    EXPECT_EQ(results.summary.method, "rkc");
    Overrides asking = fine;
    asking.emplace_back("time.method=etdrk4");
    results.folder = std::make_shared<Scratch>();
    EXPECT_THAT(
        [&] { run_cut(wetted_blend, asking, cut, results); },
        testing::ThrowsMessage<std::exception>(testing::ContainsRegex("cannot be split|take it whole")));
  }
}

INSTANTIATE_ON_TUNED_DEVICES(InPieces);

}  // namespace
}  // namespace stencilsim
