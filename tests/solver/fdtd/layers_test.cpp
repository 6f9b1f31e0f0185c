// Plane-wave boxes, scattering and far fields over flat layers.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

#include "tests/solver/fdtd/exact_layers.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using std::numbers::pi;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string lit_ground = R"(model: fdtd
units: normalized
params: {spacing: 0.04, angle: 300, level: 0}
grid: {size: 2.8, spacing: spacing, center: [0, 0]}
pml: {thickness: 0.4}
materials:
  glass: {epsilon: 2.25}
  soil: {epsilon: 3, conductivity: 2.5}
  clay: {epsilon: 3, debye: [{strength: 6, time: 0.3}]}
  metal: {epsilon: 2, drude: [{frequency: 3, damping: 0.1}]}
  ferrite: {epsilon: 2, mu: 2}
  flint: {epsilon: 1.5, lorentz: [{strength: 0.6, frequency: 1.1, damping: 0}]}
  rod: {epsilon: 3, conductivity: 0.5}
geometry: [{shape: rectangle, min: [-inf, -inf], max: [inf, level], material: glass}]
sources:
  - type: plane-wave
    min: [-0.7, -0.5]
    max: [0.6, 0.75]
    angle: angle
    amplitude: 2
    waveform: {type: gaussian, frequency: 0.5, bandwidth: 0.6}
snapshots: none
checkpoint: none
time: {end: 28}
)";

class FlatLayers : public CaseTest {
 protected:
  static Results run_over_ground(const Overrides& overrides) {
    return run_in_memory(read_for_cpu(lit_ground, overrides), *open());
  }
};

std::string polarized(bool is_tm) { return is_tm ? "polarization=tm" : "polarization=te"; }
std::string main_field_of(bool is_tm) { return is_tm ? "ez" : "hz"; }

std::string flat_layer(const char* material, const char* low, const char* high) {
  return fmt::format("{{shape: rectangle, min: [-inf, {}], max: [inf, {}], material: {}}}", low, high,
                     material);
}

std::string ground_with_rod(const char* ground) {
  return fmt::format("geometry=[{}, {{shape: circle, center: [0, 0.3], radius: 0.25, material: rod}}]",
                     flat_layer(ground, "-inf", "level"));
}

TEST_P(FlatLayers, LeakNothingFromTheBox) {
  const std::string glass = flat_layer("glass", "-inf", "0");
  const std::string probes =
      "monitors=[{name: a, type: probe, position: [0.75, -0.1]}, "
      "{name: b, type: probe, position: [-0.3, 0.9]}, "
      "{name: c, type: probe, position: [0.1, -0.65]}, {type: probe, position: [0, 0.3]}]";
  const std::vector<std::pair<int, std::string>> stacks{
      {270, flat_layer("soil", "-inf", "0.013")},
      {215, flat_layer("clay", "-inf", "-0.1") + ", " + flat_layer("ferrite", "-0.1", "0.21")},
      {42, glass + ", " + flat_layer("metal", "0", "0.09")},
      {310, flat_layer("pec", "-inf", "0.035")},
      {310, glass + ", " + flat_layer("pec", "0.04", "0.04")},
      {330, flat_layer("pec", "-inf", "-0.5")},
      {180, flat_layer("flint", "-inf", "inf")}};
  for (const auto& [angle, layers] : stacks) {
    for (const bool is_tm : {true, false}) {
      const Results results =
          run_over_ground({polarized(is_tm), "geometry=[" + layers + "]", probes, "time.end=18",
                           "grid.spacing=[0.05, 0.04]", fmt::format("angle={}", angle)});
      const auto peak = [&](const char* probe) {
        return largest_magnitude(results.table(probe).at(main_field_of(is_tm)));
      };
      EXPECT_GT(peak("probe"), 0.02) << layers << is_tm;
      EXPECT_LT(std::max({peak("a"), peak("b"), peak("c")}), 1e-4) << layers << is_tm;
    }
  }
}

TEST_P(FlatLayers, ReflectAnyWaveformAsFresnelSays) {
  // The last two go on for longer than a block of the source's table.
  const std::vector<std::tuple<std::string, double, std::function<double(double)>>> waveforms{
      {"{type: formula, value: 'exp(-(t - 4)^2)'}", 12,
       [](double t) { return std::exp(-(t - 4) * (t - 4)); }},
      {"{type: sine, frequency: 0.5, ramp: 2}", 400,
       [](double t) { return std::sin(pi * t) * (t < 4 ? std::pow(std::sin(pi * t / 8), 2) : 1); }},
      {"{type: formula, value: 'sin(t)^3 * cos(t / 7)'}", 400,
       [](double t) { return std::pow(std::sin(t), 3) * std::cos(t / 7); }}};
  for (bool is_tm = true; const auto& [waveform, end, value] : waveforms) {
    const Table probe =
        run_over_ground({polarized(is_tm), "sources.0.waveform=" + waveform, fmt::format("time.end={}", end),
                         "monitors=[{type: probe, position: [0.2, 0.4]}]"})
            .table("probe");
    const auto arriving = [&, w = value](double time, double down) {
      const double delayed = time - 0.9 * std::cos(pi / 3) - down * std::sin(pi / 3);
      return delayed > 0 ? 2 * w(delayed) : 0;
    };
    const double reflection = exact::ground_reflection(2.25, std::cos(pi / 3), is_tm).real();
    Column expected;
    for (const double time : probe.at("time"))
      expected.push_back(arriving(time, 0.35) + reflection * arriving(time, 1.15));
    EXPECT_LT(largest_difference(probe.at(main_field_of(is_tm)), expected), 0.012) << waveform;
    is_tm = !is_tm;
  }
}

TEST_P(FlatLayers, KeepTheAngleAndTheAmplitudeInADispersiveBackground) {
  const Results results =
      run(lit_ground, {"polarization=te", "geometry=[]", "background=flint", "angle=30", "time.end=45",
                       "sources.0.waveform.bandwidth=0.35",
                       ("monitors=[{name: map, type: field-map, min: [-0.5, -0.3], max: [0.4, 0.5], "
                        "frequencies: [0.4, 0.6]}]")});
  const Column x = results.dataset("map.h5", "x");
  const Column y = results.dataset("map.h5", "y");
  Column expected;
  for (const double frequency : {0.4, 0.6}) {
    const double index = std::sqrt(1.5 + 0.6 / (1 - std::pow(frequency / 1.1, 2)));
    for (std::size_t n = 0; n < x.size() * y.size(); ++n) {
      const double way =
          (x[n % x.size()] + 0.7) * std::cos(pi / 6) + (y[n / x.size()] + 0.5) * std::sin(pi / 6);
      expected.push_back(2 * index * std::sin(2 * pi * frequency * index * way));
    }
  }
  EXPECT_LT(largest_difference(results.dataset("map.h5", "hz_im"), expected), 0.03);
}

/// The larger relative error of the scattering and the extinction of ground_with_rod("glass").
double rod_on_glass_error(const Table& table, double angle, bool is_tm) {
  const double k = 2 * pi * table.at("frequency").at(0);
  const exact::Widths widths =
      exact::RodOverGround(0.25 * k, 0.3 * k, {3, 0.5 / k}, 2.25, is_tm).widths(angle);
  return std::max(std::abs(k * table.at("scattering").at(0) / widths.scattering - 1),
                  std::abs(k * table.at("extinction").at(0) / widths.extinction - 1));
}

TEST_P(FlatLayers, GiveARodItsWidthsFromEitherSideAtSecondOrder) {
  for (const int angle : {300, 230, 110, 35}) {
    const bool is_tm = angle == 300 || angle == 35;
    const auto error_at = [&](const char* spacing) {
      const Table table = run_over_ground({polarized(is_tm), ground_with_rod("glass"), spacing,
                                           fmt::format("angle={}", angle),
                                           "monitors=[{type: scattering, frequencies: [0.6]}]"})
                              .table("scattering");
      return rod_on_glass_error(table, angle, is_tm);
    };
    const double fine = error_at("spacing=0.025");
    EXPECT_LT(fine, 0.01) << angle;
    EXPECT_GT(error_at("spacing=0.05") / fine, 2.8) << angle;
  }
}

TEST_P(FlatLayers, WaitForThePrecursorOfATotallyReflectedPulse) {
  Overrides overrides{ground_with_rod("glass"), "angle=30", "time.end=40",
                      "sources.0.waveform={type: ricker, frequency: 0.5}",
                      "monitors=[{type: scattering, frequencies: [0.3]}]"};
  EXPECT_THAT(warnings_of(lit_ground, overrides), HasSubstr("sources start later by"));
  EXPECT_LT(rod_on_glass_error(run_over_ground(overrides).table("scattering"), 30, true), 0.01);
  overrides.emplace_back("sources.0.waveform.delay=12");
  EXPECT_THAT(warnings_of(lit_ground, overrides), IsEmpty());
}

TEST_P(FlatLayers, BalanceThePowersAtTheBoxInLossyGround) {
  const std::string flux = "monitors=[{type: flux, min: [-0.7, -0.5], max: [0.6, 0.75], frequencies: [0.5]}]";
  for (const bool is_tm : {true, false}) {
    // The incident intensity is 2.
    const auto outflow = [&](const std::string& geometry, double margin) {
      return run_over_ground({polarized(is_tm), geometry, flux,
                              fmt::format("sources.0.min=[{}, {}]", -0.7 - margin, -0.5 - margin),
                              fmt::format("sources.0.max=[{}, {}]", 0.6 + margin, 0.75 + margin)})
                 .table("flux")
                 .at("power")
                 .at(0) /
             2;
    };
    const std::string rod = ground_with_rod("soil");
    const Table table =
        run_over_ground({polarized(is_tm), rod, "monitors=[{type: scattering, frequencies: [0.5]}]"})
            .table("scattering");
    const double scattering = outflow(rod, -0.12);
    EXPECT_NEAR(table.at("scattering").at(0), scattering, 2e-3 * scattering);
    EXPECT_NEAR(table.at("absorption").at(0), outflow("geometry.0.material=soil", 0.12) - outflow(rod, 0.12),
                2e-3 * scattering);
  }
}

const Overrides line_current_over_ground{
    "spacing=0.025", "level=-0.01",
    "sources=[{type: point, position: [0.1, 0.2], waveform: {type: gaussian, frequency: 0.5, bandwidth: "
    "0.6}}]",
    "monitors=[{type: far-field, min: [-0.6, -0.5], max: [0.7, 0.61], frequencies: [0.5], angles: 72}]"};

Overrides radiating_with(const Overrides& more) {
  Overrides all = line_current_over_ground;
  all.insert(all.end(), more.begin(), more.end());
  return all;
}

double pattern_over_ground(exact::Complex epsilon, double angle, bool is_tm) {
  if (angle > 180 && epsilon.imag() > 0) return 0;
  // Along the layers, this takes the limit from above.
  const double from = angle + 180 + (angle == 0 ? 1e-4 : angle == 180 ? -1e-4 : 0);
  const double weight = angle <= 180 || is_tm ? 1 : epsilon.real();
  return weight / 16 * std::norm(exact::field_over_ground(epsilon, from, 0.21 * pi, is_tm));
}

TEST_P(FlatLayers, ShapeTheFarFieldOfALineCurrent) {
  for (const auto& [ground, epsilon] :
       {std::pair{"glass", exact::Complex(2.25)}, {"soil", {3, 2.5 / pi}}, {"pec", {0, 1e30}}}) {
    for (const bool is_tm : {true, false}) {
      const Table table =
          run_over_ground(radiating_with({polarized(is_tm), fmt::format("geometry.0.material={}", ground)}))
              .table("far-field");
      Column expected;
      for (const double angle : table.at("angle"))
        expected.push_back(pattern_over_ground(epsilon, angle, is_tm));
      EXPECT_LT(largest_difference(table.at("intensity"), expected), 0.01 * largest_magnitude(expected))
          << ground << is_tm;
    }
  }
}

TEST_P(FlatLayers, LetALineCurrentRadiateEvenlyIntoADispersiveBackground) {
  const Table table = run_over_ground(radiating_with({"geometry=[]", "background=flint"})).table("far-field");
  EXPECT_LT(largest_difference(table.at("intensity"), Column(72, 1.0 / 16)), 0.005 / 16);
}

TEST_P(FlatLayers, ResumeWithTheSameBits) {
  const Overrides steady{"polarization=te",
                         "angle=35",
                         "spacing=0.08",
                         "time.end=300",
                         "sources.0.waveform={type: sine, frequency: 0.5}",
                         "monitors=[{type: probe, position: [0, 0.1]}]"};
  Results pieces{std::make_shared<Scratch>(), {}};
  for (const char* end : {"time.end=3", "time.end=170", "time.end=300"}) {
    Overrides overrides = steady;
    overrides.insert(overrides.end(), {end, "checkpoint={minutes: 15}"});
    pieces.summary =
        run_in_folder(read_for_cpu(lit_ground, overrides), *open(), {pieces.folder->path(), Earlier::resume});
  }
  EXPECT_EQ(pieces.table("probe"), run_over_ground(steady).table("probe"));
}

TEST_P(FlatLayers, GoldWireOnGlassHasItsExactWidths) {
  const Results results = run_example("wire_on_glass", {"spacing=2.5 nm", "snapshots=none"});
  const Table table = results.table("scattering");
  Column scattering;
  Column extinction;
  for (const double wavelength : table.at("wavelength")) {
    const double k = 2 * pi / wavelength;
    const exact::Widths widths =
        exact::RodOverGround(k * 40e-9, k * 40e-9, exact::gold.permittivity(wavelength), 2.25, false)
            .widths(300);
    scattering.push_back(widths.scattering / k);
    extinction.push_back(widths.extinction / k);
  }
  EXPECT_LT(largest_difference(table.at("scattering"), scattering), 0.015 * largest_magnitude(scattering));
  EXPECT_LT(largest_difference(table.at("extinction"), extinction), 0.015 * largest_magnitude(extinction));

  // Glass guides nothing, so all scattered power is in the far field.
  const Column pattern = results.table("far-field").at("intensity");
  const double upward = std::reduce(pattern.begin(), pattern.begin() + 180);
  const double all = std::reduce(pattern.begin(), pattern.end());
  ASSERT_NEAR(table.at("wavelength").at(7), 520e-9, 1e-15);
  EXPECT_NEAR(all * pi / 180 * 2 * 376.73 / table.at("scattering")[7], 1, 0.005);
  EXPECT_LT(upward, all / 2);
  EXPECT_THAT(results.summary.warnings, IsEmpty());
}

INSTANTIATE_ON_TUNED_DEVICES(FlatLayers);

TEST(FlatLayerErrors, SayWhereTheSidesDiffer) {
  const std::string step =
      fmt::format("geometry=[{}, {{shape: rectangle, min: [0.3, 0], max: [inf, 0.2], material: soil}}]",
                  flat_layer("glass", "-inf", "0"));
  const auto says_where = AllOf(HasSubstr("sides differ at y = 0"), HasSubstr("'soil'"));
  EXPECT_THAT(errors_of(lit_ground, {step, "smoothing=false"}), says_where);
  EXPECT_THAT(errors_of(lit_ground, radiating_with({step, "smoothing=false"})), says_where);
  EXPECT_THAT(errors_of(lit_ground, {ground_with_rod("glass"), "geometry.1.center=[0, 0.6]"}),
              HasSubstr("differ at y = 0.72"));
  EXPECT_THAT(errors_of(lit_ground, {ground_with_rod("glass"), "geometry.1.center=[0, 0.42]",
                                     "monitors=[{type: scattering, frequencies: [0.5]}]"}),
              HasSubstr("four free cells"));
  EXPECT_THAT(errors_of(lit_ground, {"polarization=te", "geometry.0.material=metal", "level=-0.51"}),
              HasSubstr("runs along an interface"));
}

TEST(FlatLayerErrors, NameAWaveThatCannotComeOrGo) {
  EXPECT_THAT(errors_of(lit_ground, {"angle=180"}), HasSubstr("runs along the layers"));
  EXPECT_THAT(errors_of(lit_ground, {"angle=60", "geometry.0.material=soil"}),
              HasSubstr("'soil', which absorbs"));
  EXPECT_THAT(errors_of(lit_ground, {"angle=60", "geometry.0.material=pec"}), HasSubstr("perfect conductor"));
  const std::string plasma = "materials.glass={drude: [{frequency: 0.6, damping: 0}]}";
  EXPECT_THAT(errors_of(lit_ground, {"angle=60", plasma}), HasSubstr("no wave of its frequency"));
  EXPECT_THAT(
      errors_of(lit_ground, {"angle=30", "sources.0.waveform={type: formula, value: 'exp(-(t - 4)^2)'}"}),
      HasSubstr("too many periods"));
  EXPECT_THAT(errors_of(lit_ground, radiating_with({"geometry=[]", "background=soil"})),
              HasSubstr("needs a half-space without losses"));
}

}  // namespace
}  // namespace stencilsim
