// What the absorber returns, and that it never amplifies.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

const std::string open_square = R"(model: fdtd
units: normalized
params: {free: 50, thick: 10, h: 0.05}
grid: {cells: free + 2 * thick, spacing: h, center: 0}
pml: {cells: thick}
materials: {glass: {epsilon: 2}, ground: {epsilon: 4}}
geometry: [{shape: circle, center: [-5 * h, 8 * h], radius: 3 * h, material: glass}]
sources: [{type: point, position: [0, 0], waveform: {type: gaussian, frequency: 1, bandwidth: 1.5}}]
monitors:
  - {name: side, type: probe, position: [23 * h, 0]}
  - {name: corner, type: probe, position: [-23 * h, -23 * h]}
snapshots: none
time: {step: 0.7 * h, steps: 280}
)";

const std::string narrow_room = R"(model: fdtd
units: normalized
polarization: te
grid: {cells: [34, 30], spacing: 0.1}
sources: [{type: point, position: [1.7, 1.5], waveform: {type: gaussian, frequency: 0.6, bandwidth: 1.2}}]
snapshots: none
)";

class Absorbers : public CaseTest {
 protected:
  /// The most that the probes change, in dB, if the absorber is moved out of reach.
  static double echo_of(Overrides overrides, const std::string& far_away = "free=190") {
    const Results near = run(open_square, overrides);
    overrides.push_back(far_away);
    const Results far = run(open_square, overrides);
    double worst = 0;
    for (const char* probe : {"side", "corner"}) {
      const Table wanted = far.table(probe);
      const std::string field = wanted.contains("ez") ? "ez" : "hz";
      worst = std::max(worst, largest_difference(near.table(probe).at(field), wanted.at(field)) /
                                  largest_magnitude(wanted.at(field)));
    }
    return 20 * std::log10(worst);
  }

  /// The most that the energy rises once the pulse is over. Peaks hide beats, and a floor hides rounding.
  static double rise_of(Overrides overrides, double end) {
    constexpr std::ptrdiff_t window = 25;
    overrides.push_back(fmt::format("time={{end: {}}}", end));
    std::string times = "5";
    for (int i = 0; i < 6 * window; ++i) times += fmt::format(", {}", std::lerp(15, end, i / (6.0 * window)));
    overrides.push_back("monitors=[{type: energy, times: [" + times + "]}]");
    const Results results = run(narrow_room, overrides);
    if (results.summary.status != "finished") return HUGE_VAL;
    const Column energy = results.table("energy").at("energy");
    double lowest = HUGE_VAL;
    double rise = 0;
    for (auto first = energy.begin() + 1; energy.end() - first >= window; first += window) {
      const double peak = *std::max_element(first, first + window) + 1e-9 * energy[0];
      lowest = std::min(lowest, peak);
      rise = std::max(rise, peak / lowest);
    }
    return rise > 0 ? rise : HUGE_VAL;
  }
};

TEST_P(Absorbers, ReturnLittleAroundABody) {
  for (const char* polarization : {"polarization=tm", "polarization=te"}) {
    EXPECT_LT(echo_of({polarization}), -74) << polarization;
    EXPECT_LT(echo_of({polarization, "h=0.025", "sources.0.waveform={type: ricker, frequency: 1}"}), -71);
  }
}

TEST_P(Absorbers, ReturnLessWhereNoWaveCanBeBound) {
  EXPECT_LT(echo_of({"polarization=te", "geometry=none"}), -86);
  EXPECT_LT(
      echo_of({"geometry=[{shape: rectangle, min: [-inf, -inf], max: [inf, -0.33], material: ground}]"}),
      -79);
}

TEST_P(Absorbers, ReturnFarLessWhenThick) { EXPECT_LT(echo_of({"thick=32", "precision=float64"}), -120); }

TEST_P(Absorbers, TakeUpAPlasmon) {
  EXPECT_LT(
      echo_of({"polarization=te", "h=0.025", "time={step: 0.6 * h, steps: 600}", "sources.0.component=ey",
               "sources.0.position=[0, 2 * h]", "materials.ground={drude: [{frequency: 4}]}",
               "geometry=[{shape: rectangle, min: [-inf, -inf], max: [inf, 0], material: ground}]",
               "monitors.0.position=[15 * h, h]", "monitors.1.position=[-20 * h, 3 * h]"},
              "grid.cells=[340, 70]"),
      -48);
}

TEST_P(Absorbers, DoNotAmplifyBoundWaves) {
  const std::vector<Overrides> traps{
      // A tail along a row of rods, and in a duct.
      {"boundary={x: pml, y: periodic}", "materials={a: {epsilon: 2}}",
       "geometry=[{shape: circle, center: [1.6, 1.7], radius: 0.5, material: a}]"},
      {"polarization=tm", "boundary={x: [pml, pec], y: pec}", "materials={a: {epsilon: 5}}",
       "geometry=[{shape: rectangle, center: [1.55, 1.3], size: [0.6, 0.5], material: a}]"},
      // A duct that metal narrows within the absorber.
      {"polarization=tm", "boundary={x: pec, y: [pmc, pml]}", "sources.0.waveform.frequency=0.35",
       "geometry=[{shape: circle, center: [0.75, 2.2], radius: 0.56, material: pec}]"},
      // A smoothed outline in the strong loss that such metal brings.
      {"grid.cells=[36, 30]", "boundary={x: pml, y: periodic}",
       "materials={a: {epsilon: 5, drude: [{frequency: 1.3, damping: 0.003}]}, b: {epsilon: 7.3}}",
       "geometry=[{shape: circle, center: [2.62, 1.54], radius: 0.67, material: a}, {shape: circle, center: "
       "[2.62, 2.11], radius: 0.67, material: b}]"},
      // The backward waves of a surface and of a film.
      {"materials={a: {drude: [{frequency: 1}]}}",
       "geometry=[{shape: rectangle, min: [-inf, -inf], max: [inf, 1.37], material: a}]"},
      {"materials={a: {drude: [{frequency: 1.2}]}}",
       "geometry=[{shape: rectangle, min: [-inf, 1.1], max: [inf, 1.33], material: a}]"}};
  for (const Overrides& trap : traps) EXPECT_LT(rise_of(trap, 1500), 1.5) << testing::PrintToString(trap);
}

/// Makes cases with bodies anywhere, also in the absorber. It draws raw numbers, which every standard library
/// gives alike.
class RandomRoom {
 public:
  explicit RandomRoom(unsigned seed) : random_(seed) {}

  Overrides overrides() {
    const std::string across = one_of({"pml", "pml", "periodic", "periodic", "pec", "[pmc, pml]"});
    const std::string first = material();
    Overrides made{"polarization=" + one_of({"te", "te", "tm"}),
                   "boundary={x: " + one_of({"pml", "[pml, pec]", "[pmc, pml]"}) + ", y: " + across + "}",
                   "pml.cells=" + one_of({"10", "10", "7", "4"}),
                   "grid.spacing=" + one_of({"0.1", "0.1", "[0.1, 0.13]"}),
                   "materials={a: " + first + ", b: " + material() + "}"};
    if (across == "periodic") made.push_back("bloch=[0, " + one_of({"0", "0.07"}) + "]");
    std::string bodies = body("a");
    bodies += body(one_of({"b", "b", "pec"}));
    made.push_back("geometry=[" + bodies +
                   "{shape: circle, center: [1.7, 1.5], radius: 0.2, material: vacuum}]");
    return made;
  }

 private:
  std::string one_of(const std::vector<std::string>& options) { return options[random_() % options.size()]; }

  /// Each <LOW HIGH> becomes a number between the two.
  std::string drawn(std::string text) {
    for (std::size_t at = text.find('<'); at != std::string::npos; at = text.find('<')) {
      const double number =
          std::lerp(std::stod(text.substr(at + 1)), std::stod(text.substr(text.find(' ', at))),
                    static_cast<double>(random_() % 1000) / 1000);
      text.replace(at, text.find('>') - at + 1, fmt::format("{:.3f}", number));
    }
    return text;
  }

  std::string material() {
    return drawn("{epsilon: <1 10>" +
                 one_of({"", "", ", mu: 2", ", conductivity: 1e6", ", drude: [{frequency: <0.5 3>}]",
                         ", lorentz: [{strength: <0.1 4>, frequency: <0.3 2>}]",
                         ", debye: [{strength: <1 30>, time: <0.001 0.3>}]"}) +
                 "}");
  }

  std::string body(const std::string& material) {
    return drawn(
        "{material: " + material + ", shape: " +
        one_of({"circle, center: [<0.5 2.9>, <0.5 2.5>], radius: <0.2 0.7>",
                "ring, center: [<0.5 2.9>, <0.5 2.5>], radii: [<0.2 0.4>, <0.5 0.7>]",
                "rectangle, center: [<0.5 2.9>, <0.5 2.5>], size: [<0.3 3>, <0.1 0.6>], angle: <0 180>",
                "rectangle, center: [0, <0.5 2.5>], size: [inf, <0.1 0.6>]",
                "rectangle, center: [<0.5 2.9>, 0], size: [<0.1 0.6>, inf]"}) +
        "}, ");
  }

  std::mt19937 random_;
};

TEST_P(Absorbers, LetNoSlowFieldGrowInTheCornersAroundALayer) {
  const Column energy =
      run(narrow_room, {"polarization=tm", "materials={a: {epsilon: 2.25}}",
                        "geometry=[{shape: rectangle, min: [-inf, 0.38], max: [inf, 0.63], material: a}]",
                        "sources.0.waveform={type: gaussian, frequency: 1.3, bandwidth: 4}",
                        "time={end: 1500}", "monitors=[{type: energy, times: [1.3, 1500]}]"})
          .table("energy")
          .at("energy");
  EXPECT_LT(energy[1], 1e-11 * energy[0]);
}

TEST_P(Absorbers, NeverGiveARandomPassiveCaseEnergy) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const Overrides room = RandomRoom(seed).overrides();
    EXPECT_LT(rise_of(room, 700), 2) << testing::PrintToString(room);
  }
}

INSTANTIATE_ON_TUNED_DEVICES(Absorbers);

TEST(AbsorberKeys, GetAWarningWhereNoSideAbsorbs) {
  const std::string cavity = R"(model: fdtd
units: normalized
grid: {cells: [64, 64], spacing: 0.05}
boundary: pec
sources: [{type: point, position: [1, 1], waveform: {type: ricker, frequency: 0.5}}]
time: {steps: 10}
)";
  EXPECT_THAT(warnings_of(cavity, {"pml.cells=20"}), testing::HasSubstr("pml has no effect"));
  EXPECT_EQ(warnings_of(cavity, {"pml.cells=20", "boundary={x: [pec, pml], y: pec}"}), "");
  EXPECT_EQ(warnings_of(cavity), "");
}

}  // namespace
}  // namespace stencilsim
