// Graded losses and poles, fractal ground, indexed copies, and a wave's phase and angle.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numeric>

#include "tests/solver/fdtd/exact.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using exact::Complex;
using std::numbers::pi;
using testing::HasSubstr;
using MediaFormulas = CaseTest;

const std::string graded_strip = R"(model: fdtd
units: normalized
grid: {size: [2.4, 0.02], spacing: 0.01}
boundary: {x: pml, y: periodic}
pml: {cells: 20}
materials: {film: {epsilon: 2}}
geometry: [{shape: rectangle, min: [0.803, -inf], max: [1.607, inf], material: film}]
sources: [{type: plane-wave, from: [0.3, 0], to: [0.3, 0.02], direction: +x, waveform: {type: gaussian, frequency: 0.7, bandwidth: 0.6}}]
monitors:
  - {type: transmission, input: {from: [0.5, 0], to: [0.5, 0.02]}, output: {from: [2, 0], to: [2, 0.02]}, frequencies: [0.55, 0.7, 0.85]}
snapshots: none
time: {end: 200, decay: 1e-10}
)";

/// The largest error of the film's reflection and transmission, against a stack of thin layers.
double error_of_graded_film(const Results& results,
                            const std::function<Complex(double x, double f)>& epsilon) {
  constexpr int layers = 4020;
  const Table table = results.table("transmission");
  Column reflection;
  Column transmission;
  for (const double f : table.at("frequency")) {
    Complex e = 1;
    Complex h = 1;
    for (int layer = 0; layer < layers; ++layer) {
      const Complex n = std::sqrt(epsilon(1.607 - (layer + 0.5) * 0.804 / layers, f));
      const Complex phase = 2 * pi * f * n * (0.804 / layers);
      const Complex sine = Complex(0, -1) * std::sin(phase);
      std::tie(e, h) = std::pair(std::cos(phase) * e + sine / n * h, sine * n * e + std::cos(phase) * h);
    }
    reflection.push_back(std::norm((e - h) / (e + h)));
    transmission.push_back(std::norm(2.0 / (e + h)));
  }
  return std::max(largest_difference(table.at("reflection"), reflection),
                  largest_difference(table.at("transmission"), transmission));
}

TEST_P(MediaFormulas, OfConductivityActAsThinLayers) {
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    const Results results =
        run(graded_strip, {polarization, "materials.film.conductivity='x < 1.2025 ? 9 * (x - 0.803) : 0'"});
    const auto epsilon = [](double x, double f) {
      return Complex(2, x < 1.2025 ? 9 * (x - 0.803) / (2 * pi * f) : 0);
    };
    EXPECT_LT(error_of_graded_film(results, epsilon), 5e-4) << polarization;
  }
}

TEST_P(MediaFormulas, OfStrengthsActAsThinLayers) {
  const std::string graded_film =
      "materials.film={epsilon: 1 + x, debye: [{strength: x^2, time: 0.1}], "
      "lorentz: [{strength: 0.3 + 0.3 * cos(5 * x), frequency: 0.9, damping: 0.5}]}";
  const auto epsilon = [](double x, double f) {
    return 1 + x + x * x / Complex(1, -0.2 * pi * f) +
           (0.3 + 0.3 * std::cos(5 * x)) * 0.81 / Complex(0.81 - f * f, -0.5 * f);
  };
  for (const char* polarization : {"polarization=tm", "polarization=te"})
    EXPECT_LT(error_of_graded_film(run(graded_strip, {polarization, graded_film}), epsilon), 5e-4)
        << polarization;
}

TEST_P(MediaFormulas, OfAStrengthSetTheStepByTheirLargestValue) {
  const auto step = [](const std::string& strength) {
    const Results results = run(
        graded_strip, {"time={steps: 1}", "monitors=none",
                       "materials.film.lorentz=[{frequency: 1, damping: 1, strength: '" + strength + "'}]"});
    return results.summary.counters.time;
  };
  const double uniform = step("4000");
  EXPECT_LT(uniform, 0.9 * step("1"));
  EXPECT_NEAR(step("x > 1.7 ? 1e6 : x > 1.2 ? 4000 : 1") / uniform, 1, 1e-9);
}

TEST_P(MediaFormulas, OfRoughSoilDelayThePipesEchoByTheirOpticalPath) {
  const Overrides coarse{"spacing=4 mm", "snapshots={count: 1}", "seed=3"};
  Overrides no_pipe = coarse;
  no_pipe.emplace_back("geometry.1.material=soil");
  const Table with = run_example("rough_soil", coarse).table("receiver");
  const Results without = run_example("rough_soil", no_pipe);
  // A ray from the antennas' height down to the pipe, through the mean index of the first Fresnel zone.
  const Column epsilon = without.dataset("setup.h5", "epsilon");
  double path = 0;
  for (int row = 30; row < 75; ++row) {
    for (int column = 65; column <= 85; ++column)
      path += std::sqrt(epsilon.at(row * 151 + column)) * 0.004 / 21;
  }
  EXPECT_NEAR(exact::time_of_difference(with.at("time"), with.at("ez"), without.table("receiver").at("ez")),
              std::numbers::sqrt2 / 1e9 + 2 * path / si_vacuum.speed, 1e-10);
}

TEST_P(MediaFormulas, OfFractalStonesAreSmoothedAsTheirFinelyDrawnMap) {
  const auto mean_epsilon = [](Overrides all) {
    all.insert(
        all.end(),
        {"boundary=periodic", "sources=none", "monitors=none", "snapshots={count: 1}", "time={steps: 1}",
         "geometry=[{shape: formula, inside: 'fractal(x, y, 0.4, 1.2, 4) > 0.3', material: film}]"});
    const Column epsilon = run(graded_strip, all).dataset("setup.h5", "epsilon");
    return std::reduce(epsilon.begin(), epsilon.end()) / static_cast<double>(epsilon.size());
  };
  const double fine = mean_epsilon({"grid={size: 1, cells: 400}", "smoothing=false"});
  EXPECT_NEAR(fine, 1.38, 0.15);
  EXPECT_NEAR(mean_epsilon({"grid={size: 1, cells: 16}"}), fine, 3e-3);
}

const std::string indexed_rods = R"(model: fdtd
units: normalized
polarization: te
grid: {size: [2, 1.6], spacing: 0.04}
materials: {glass: {epsilon: 4}}
geometry:
  - {shape: circle, center: [0.5, 0.5 + 0.1 * i^2], radius: 0.08 + 0.04 * i + 0.03 * j, material: glass, repeat: {count: [2, 2], step: [0.7, 0.5]}}
sources: [{type: point, position: [0.9, 0.8], waveform: {type: ricker, frequency: 1}}]
snapshots: {count: 1}
time: {end: 3}
)";

TEST_P(MediaFormulas, OfACopysIndicesEqualTheShapesWrittenOut) {
  const auto written_out = [](double per_j, double always) {
    std::string shapes;
    for (const int j : {0, 1}) {
      for (const int i : {0, 1}) {
        shapes += fmt::format("{{shape: circle, center: [{}, {}], radius: {}, material: glass}},",
                              0.5 + 0.7 * i, 0.5 + 0.1 * i + 0.5 * j, 0.08 + 0.04 * i + per_j * j + always);
      }
    }
    return run(indexed_rods, {"geometry=[" + shapes + "]"}).frame("hz").values;
  };
  const Column expected = written_out(0.03, 0);
  const double rounding = 1e-5 * largest_magnitude(expected);
  EXPECT_LT(largest_difference(run(indexed_rods).frame("hz").values, expected), rounding);
  EXPECT_LT(largest_difference(run(indexed_rods, {"params={j: 2}"}).frame("hz").values, written_out(0, 0.06)),
            rounding);
}

TEST_P(MediaFormulas, OfAPhaseTurnTheCarrierAlone) {
  const Table table =
      run(indexed_rods,
          {"polarization=tm", "sources.0.hard=true", "sources.0.position=[0.8, 0.8]",
           "sources.0.waveform={type: gaussian, frequency: 1, bandwidth: 4, phase: 90, delay: 0.25}",
           "monitors=[{type: probe, position: [0.8, 0.8]}]"})
          .table("probe");
  Column expected;
  for (const double t : table.at("time"))
    expected.push_back(std::cos(2 * pi * (t - 1.5)) * std::exp(-8 * (t - 1.5) * (t - 1.5)));
  EXPECT_LT(largest_difference(table.at("ez"), expected), 1e-5);
}

const std::string angled_wave = "sources=[{type: plane-wave, from: [0.4, 0], to: [0.4, 0.02], angle: -35, "
                                "waveform: {type: gaussian, frequency: 0.7, bandwidth: 0.3}}]";

TEST_P(MediaFormulas, OfAWavesAngleMeetBrewstersInTheIndexAtItsLine) {
  // From the film into vacuum, tan θ = 1/√2.
  const Table table =
      run(graded_strip, {angled_wave, "polarization=te", "geometry.0.min=[-inf, -inf]",
                         "sources.0.angle=-degrees(atan(sqrt(0.5)))", "sources.0.waveform.bandwidth=0.15"})
          .table("transmission");
  EXPECT_LT(table.at("reflection").at(1), 1e-5);
  EXPECT_GT(table.at("reflection").at(2), 1e-3);
}

TEST(MediaFormulaErrors, NameWhatIsWrong) {
  EXPECT_THAT(errors_of(graded_strip, {"materials.film.conductivity=1.5 - x"}),
              HasSubstr("the conductivity of 'film' is negative at x = 1.5"));
  EXPECT_THAT(errors_of(graded_strip, {"materials.film.debye=[{strength: 1 - x, time: 1}]"}),
              HasSubstr("gain"));
  EXPECT_THAT(
      errors_of(graded_strip, {"materials.film={index: 2, extinction: 1, frequency: 1, conductivity: x}"}),
      HasSubstr("cannot stand beside"));
  EXPECT_THAT(errors_of(indexed_rods, {"geometry.0.radius=0.1 - 0.2 * j"}),
              HasSubstr("[i=0,j=1].radius must be greater"));
  EXPECT_THAT(errors_of(indexed_rods, {"geometry.0.repeat.step=[i, 1]"}), HasSubstr("no param 'i'"));
  EXPECT_THAT(errors_of(indexed_rods, {"geometry.0.repeat.count=[1000, 1000]"}),
              HasSubstr("too many copies"));
  EXPECT_THAT(errors_of(graded_strip, {angled_wave, "bloch=[0, 0.1]"}), HasSubstr("cannot have a 'bloch'"));
  EXPECT_THAT(errors_of(graded_strip, {angled_wave, "sources.0.direction=+x"}),
              HasSubstr("cannot stand beside"));
  EXPECT_THAT(errors_of(graded_strip, {angled_wave, "sources.0.angle=270"}),
              HasSubstr("must cross the line"));
  EXPECT_THAT(errors_of(graded_strip, {angled_wave, "boundary.y=pmc"}), HasSubstr("must be periodic"));
}

INSTANTIATE_ON_TUNED_DEVICES(MediaFormulas);

}  // namespace
}  // namespace stencilsim
