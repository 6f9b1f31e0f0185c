// Phase fields on 3D grids, against exact solutions and the reference engine.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "kernels/dispatch.hpp"
#include "solver/run/inspection.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using Volumes = CaseTest;
INSTANTIATE_ON_TUNED_DEVICES(Volumes);

const std::string box_of_mixture = R"(model: cahn-hilliard
grid: {cells: [12, 9, 10], spacing: [0.8, 1, 1.25]}
kappa: 1
initial: {value: 0, noise: 0.5}
snapshots: {count: 2}
time: {end: 1}
)";

/// A faint wave on a pure phase decays at k²(2 + k²), with the k² of the Laplacian that is used.
TEST_P(Volumes, AWaveDecaysAtItsExactRateWithEveryMethodAndKindOfSide) {
  constexpr std::array cells{12, 9, 10};
  constexpr std::array spacings{0.8, 1.0, 1.25};
  for (int walled = 0; walled < 8; ++walled) {
    std::string wave = "initial=1 + 1e-6";
    Overrides sides;
    std::array<double, 2> k2{};
    for (int a = 0; a < 3; ++a) {
      const bool has_walls = (walled >> a & 1) != 0;
      const double k = (has_walls ? 1 + a : 2) * std::numbers::pi / (cells[a] * spacings[a]);
      wave += fmt::format(" * cos({} * {} + {})", k, axis_names[a], has_walls ? 0 : 0.4);
      sides.push_back(fmt::format("boundary.{}={}", axis_names[a], has_walls ? "no-flux" : "periodic"));
      k2[0] += std::pow(2 * std::sin(k * spacings[a] / 2) / spacings[a], 2);
      k2[1] += k * k;
    }
    for (const auto& [method, is_spectral] :
         {std::pair{"rkc", false}, {"etdrk4", false}, {"etdrk4", true}, {"euler", true}}) {
      Overrides overrides{wave, fmt::format("time={{method: {}, end: 0.1, step: 2e-4}}", method),
                          is_spectral ? "laplacian=spectral" : "seed=0"};
      overrides.insert(overrides.end(), sides.begin(), sides.end());
      const Results results = run(box_of_mixture, overrides);
      Column expected = results.frame("c", 0).values;
      const double square = k2[is_spectral ? 1 : 0];
      for (double& c : expected) c = 1 + (c - 1) * std::exp(-0.1 * square * (2 + square));
      EXPECT_LT(largest_difference(results.frame("c").values, expected), 1e-9)
          << walled << method << is_spectral;
    }
  }
}

TEST_P(Volumes, ACosineBetweenWallsHasItsLength) {
  const Results results =
      run(box_of_mixture, {"boundary=no-flux", "monitors=[{type: coarsening, times: [0]}]",
                           "initial=cos(pi * 7 * x / 9.6) * cos(pi * 2 * y / 9) * cos(pi * 9 * z / 12.5)"});
  EXPECT_NEAR(results.table("coarsening").at("length")[0], 2 / std::hypot(7 / 9.6, 2 / 9.0, 9 / 12.5), 1e-9);
}

TEST_P(Volumes, AFlatInterfaceHasTheAreaOfTheBoxThatItCrosses) {
  const Results results =
      run(box_of_mixture,
          {"boundary=no-flux", "monitors=[{type: coarsening, times: [0]}]", "initial=(z - 6.1) / 9"});
  EXPECT_NEAR(results.table("coarsening").at("interface")[0], 9.6 * 9, 1e-9);
}

TEST_P(Volumes, HaveTheReferencesBitsInASparseDomainAndBesideWalls) {
  const std::string rod = "domain=[{shape: cylinder, from: [0, 0, 0], to: [150, 90, 30], radius: 7}]";
  const std::string steps = "time={method: euler, step: 0.001, steps: 7}";
  for (const Overrides& overrides :
       {Overrides{"grid={cells: [150, 91, 30], spacing: 1}", rod, "contact_angle=70", steps},
        {"grid={cells: [260, 110, 40], spacing: 1}", "boundary=no-flux", "precision=float32",
         "time={method: euler, step: 0.001, steps: 2}"},
        {"grid={cells: [33, 20, 7], spacing: 1}", rod, "boundary=periodic", "precision=float32",
         "time={method: rkc, step: 0.2, steps: 2}"}}) {
    Column own = run(box_of_mixture, overrides).frame("c").values;
    Column wanted = run_on_reference(box_of_mixture, overrides).frame("c").values;
    for (Column* values : {&own, &wanted})
      std::ranges::replace_if(*values, [](double c) { return std::isnan(c); }, 9);
    EXPECT_EQ(largest_difference(own, wanted), 0) << overrides.front();
  }
}

TEST_P(Volumes, ABlowUpIsFoundInItsCell) {
  const std::string yaml = R"(model: equations
grid: {cells: [70, 40, 20], spacing: 1}
fields: {u: {rate: 'log(abs(x - 61.5) + abs(y - 33.5) + abs(z - 17.5) + (t < 0.25))'}}
time: {method: euler, step: 0.1, end: 1}
)";
  EXPECT_THAT([&] { run(yaml); },
              testing::ThrowsMessage<BlowUp>(testing::HasSubstr("near x = 61.5, y = 33.5, z = 17.5")));
}

TEST(SparseVolume, TakesMemoryOnlyWhereItsDomainIs) {
  const auto bytes_with = [](const std::string& domain) {
    return inspect(
               read_for_cpu(box_of_mixture, {"grid={cells: [256, 256, 64], spacing: 1}", "domain=" + domain}),
               *open_device(DeviceKind::cpu))
        .device_bytes;
  };
  EXPECT_LT(bytes_with("[{shape: cylinder, from: [0, 0, 0], to: [256, 256, 64], radius: 8}]"),
            0.08 * bytes_with("[]"));
}

TEST(SparseVolume, HasCheckpointsOfTheWholeBox) {
  const std::string typed = "model: equations\nfields: {u: {rate: lap(u)}}\ntime: {end: 1}\n";
  for (const std::string& yaml : {box_of_mixture, typed}) {
    const Case job = read_for_cpu(yaml, {"grid={cells: [64, 64, 8], spacing: 1}",
                                         "domain=[{shape: box, min: [0, 0, 0], max: [8, 64, 8]}]"});
    EXPECT_GE(inspect(job, *open_device(DeviceKind::cpu)).state_bytes, 64.0 * 64 * 8 * sizeof(double));
  }
}

TEST_P(Volumes, ASpinodalIsBicontinuousUnlessOnePhaseIsScarce) {
  const auto pieces_with = [](const std::string& mean) {
    return run_example("bicontinuous", {"grid.cells=[44,44,44]", "time.end=150", "snapshots=none", mean})
        .table("droplets")
        .at("count")
        .back();
  };
  EXPECT_EQ(pieces_with("mean=0"), 1);
  EXPECT_GT(pieces_with("mean=0.4"), 2);
}

/// Plateau's limit is a wavelength of 2π times the radius, which is 25 here.
TEST_P(Volumes, AThreadBreaksOnlyIfItsRippleIsLongerThanItsCircumference) {
  const std::string quarter = "grid={size: [12.5, 12.5, length], spacing: 0.625}";
  const Table broken =
      run_example("thread_breakup", {quarter, "length=40", "waves=1", "snapshots=none"}).table("droplets");
  const Table profile =
      run_example("thread_breakup", {quarter, "length=20", "waves=1", "time.end=400", "snapshots=none"})
          .table("profile");
  // The grid holds a quarter of a drop, which has about the thread's volume.
  EXPECT_NEAR(broken.at("mean_radius").back() * std::cbrt(4), std::cbrt(0.75 * 4 * 4 * 40), 0.6);
  const Column& values = profile.at("value");
  const auto ripple = [](std::span<const double> along) {
    return std::ranges::max(along) - std::ranges::min(along);
  };
  EXPECT_LT(ripple(std::span(values).last(32)), 0.5 * ripple(std::span(values).first(32)));
}

TEST_P(Volumes, NoThirdPhaseFormsWhereWettedGrainsTouch) {
  const Results results = run_example(
      "porous_wetting", {"domain.0.radius=0.49 * pitch", "initial=-1.02", "time.end=20", "snapshots=none"});
  EXPECT_GT(std::ranges::min(results.table("energy").at("min")), -1.05);
}

TEST_P(Volumes, ABedDrawsInALiquidThatWetsIt) {
  for (const double angle : {45, 135}) {
    const Results results =
        run_example("porous_wetting", {fmt::format("angle={}", angle), "time.end=60", "snapshots=none"});
    const Table energy = results.table("energy");
    const Column in_the_bed = results.table("values").at("in_the_bed");
    EXPECT_TRUE(std::ranges::is_sorted(energy.at("free_energy"), std::greater()));
    EXPECT_NEAR(energy.at("mass").back(), energy.at("mass").front(), 1e-8);
    EXPECT_EQ(in_the_bed.front(), 0);
    EXPECT_EQ(in_the_bed.back() > 0, angle < 90);
  }
}

}  // namespace
}  // namespace stencilsim
