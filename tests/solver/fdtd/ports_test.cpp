// One-way sources, ports and the density of states.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/solver/fdtd/exact.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using exact::Complex;
using std::numbers::pi;
using testing::HasSubstr;
using Ports = CaseTest;

const std::array<std::string, 2> both_polarizations{"polarization=tm", "polarization=te"};

Complex port_wave(const Table& port, const std::string& way, std::size_t row = 0) {
  return std::polar(std::sqrt(port.at(way).at(row)), port.at(way + "_phase").at(row) * pi / 180);
}

/// Downward through glass, from a line between two rows.
const std::string oblique_wave = R"(model: fdtd
units: normalized
grid: {size: [0.2, 4], spacing: [0.025, 0.0125], origin: [0.33, 0]}
boundary: {x: periodic, y: pml}
bloch: [-0.6, 0]
pml: {thickness: 0.6}
materials: {glass: {epsilon: 1.5, mu: 1.5}}
background: glass
sources:
  - {type: plane-wave, from: [0.33, 3.004], to: [0.53, 3.004], direction: -y, amplitude: 2,
     waveform: {type: gaussian, frequency: 0.8, bandwidth: 0.4}}
monitors:
  - {name: behind, type: port, from: [0.33, 3.2], to: [0.53, 3.2], frequencies: 0.8}
  - {name: in, type: port, from: [0.33, 2.507], to: [0.53, 2.507], frequencies: 0.8, orders: [0, 1]}
  - {name: out, type: port, from: [0.33, 1.5], to: [0.53, 1.5], frequencies: 0.8, relative_to: in}
  - {type: flux, from: [0.33, 2.2], to: [0.53, 2.2], frequencies: 0.8}
  - {name: map, type: field-map, min: [0.4, 2.6], max: [0.42, 2.61], frequencies: 0.8}
snapshots: none
time: {end: 200, decay: 1e-10}
)";

TEST_P(Ports, FindAnObliqueWaveWithItsPowerAndPhase) {
  const double normal = std::sqrt(1.2 * 1.2 - 0.6 * 0.6);
  const double power = 2 * 2 / 2.0 * 0.2 * normal / 1.2;
  for (const std::string& polarization : both_polarizations) {
    const Results results = run(oblique_wave, {polarization});
    const Table in = results.table("in");
    EXPECT_LT(std::abs(port_wave(in, "backward") - std::polar(std::sqrt(power), 2 * pi * normal * 0.497)),
              2e-3);
    EXPECT_LT(in.at("forward")[0] + results.table("behind").at("forward")[0], 1e-8);
    EXPECT_EQ(in.at("backward")[1] + std::abs(in.at("backward_phase")[1]), 0);
    EXPECT_NEAR(results.table("flux").at("power")[0] / in.at("backward")[0], -1, 1e-4);
    const auto map = [&](const std::string& name) { return results.dataset("map.h5", name).at(0); };
    const std::string field = polarization.ends_with("tm") ? "ez" : "hz";
    EXPECT_LT(std::abs(Complex(map(field + "_re"), map(field + "_im")) -
                       std::polar(2.0, 2 * pi * (-0.6 * map("x") + normal * (3.004 - map("y"))))),
              4e-3);
    EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
  }
}

TEST_P(Ports, GiveFresnelsCoefficients) {
  const double above = std::sqrt(1.2 * 1.2 - 0.6 * 0.6);
  const double below = std::sqrt(0.8 * 0.8 - 0.6 * 0.6);
  // The admittances: ε and μ are equal, so both polarizations agree.
  const double echo = (above / 1.5 - below) / (above / 1.5 + below);
  for (const std::string& polarization : both_polarizations) {
    const Results results = run(
        oblique_wave, {polarization, "monitors.in.relative_to=in", "sources.0.waveform.bandwidth=0.2",
                       "geometry=[{shape: rectangle, min: [-inf, -inf], max: [inf, 2], material: vacuum}]"});
    EXPECT_LT(
        std::abs(port_wave(results.table("in"), "forward") - echo * std::polar(1.0, 4 * pi * above * 0.507)),
        2e-3);
    EXPECT_LT(std::abs(port_wave(results.table("out"), "backward") -
                       std::polar(std::sqrt(1 - echo * echo), 2 * pi * (above * 0.507 + below * 0.5))),
              4e-3);
  }
}

const std::string straight_guide = R"(model: fdtd
units: normalized
params: {half: 2.4}
grid: {size: [5, 6], spacing: 0.04, center: [0, 0]}
pml: {thickness: 0.6}
materials: {core: {index: 2}}
geometry: [{shape: rectangle, min: [-inf, -0.5], max: [inf, 0.5], material: core}]
sources:
  - {type: mode, from: [-1.5, -half], to: [-1.5, half], direction: +x, order: 1, amplitude: 3,
     waveform: {type: gaussian, frequency: 0.5, bandwidth: 0.25}}
monitors:
  - {name: near, type: port, from: [-1.013, -half], to: [-1.013, half], frequencies: 0.5, orders: [0, 1, 5]}
  - {name: far, type: port, from: [1.2, -half], to: [1.2, half], frequencies: 0.5, orders: [0, 1]}
snapshots: none
time: {end: 90}
)";

TEST_P(Ports, FindAModeInItsOwnOrder) {
  for (const std::string& polarization : both_polarizations) {
    const Results results = run(straight_guide, {polarization});
    const Table near = results.table("near");
    const double wavenumber = exact::slab_wavenumber(0.5, 2, 1, polarization.ends_with("tm"));
    EXPECT_LT(std::abs(port_wave(near, "forward", 1) / std::polar(3.0, wavenumber * 0.487) - 1.0), 0.01);
    EXPECT_LT(
        std::abs(port_wave(results.table("far"), "forward", 1) / std::polar(3.0, wavenumber * 2.7) - 1.0),
        0.05);
    EXPECT_LT(near.at("forward")[0] + largest_magnitude(near.at("backward")), 1e-4);
    EXPECT_EQ(near.at("forward")[2], 0);
  }
}

TEST_P(Ports, ShareAWaveAmongTheEqualModesOfDistantGuides) {
  const Table both =
      run(straight_guide, {"grid.size=[5, 16]", "half=1.6", "sources.0.order=0",
                           "geometry.0.repeat={count: [1, 2], step: [0, 6]}", "monitors.far.to=[1.2, 7.6]"})
          .table("far");
  EXPECT_NEAR(both.at("forward")[0] + both.at("forward")[1], 9, 1e-3);
}

TEST_P(Ports, FindTheComplexModesOfGuidesSideBySide) {
  for (const std::string& polarization : both_polarizations) {
    const Results results = run(straight_guide, {polarization, "half=0.8", "grid.size=[5, 1.6]",
                                                 "bloch=[0, 0.17]", "boundary={x: pml, y: periodic}",
                                                 "sources.0.waveform.bandwidth=0.15", "time.end=120"});
    const Table far = results.table("far");
    const double wavenumber = exact::stack_wavenumber(0.5, 0.17, 1, polarization.ends_with("tm"));
    EXPECT_NEAR(far.at("forward")[1], 9, 0.01);
    EXPECT_NEAR(std::arg(port_wave(far, "forward", 1) / std::polar(1.0, wavenumber * 2.7)), 0, 0.05);
    EXPECT_LT(far.at("forward")[0] + largest_magnitude(far.at("backward")), 1e-4);
  }
}

const std::string tilted_beam = R"(model: fdtd
units: normalized
grid: {size: [13, 6], spacing: 0.05}
pml: {thickness: 0.5}
materials: {glass: {index: 2}}
background: glass
sources:
  - {type: beam, from: [0.6, 4.52], to: [12.4, 4.52], focus: [6, 2], waist: 1.2, angle: -110, amplitude: 3,
     waveform: {type: gaussian, frequency: 0.5, bandwidth: 0.3}}
monitors:
  - {name: focus, type: field-map, min: [4, 1], max: [8, 3], frequencies: 0.5}
  - {name: behind, type: field-map, min: [1, 4.8], max: [12, 5.2], frequencies: 0.5}
snapshots: none
time: {end: 200, decay: 1e-9}
)";

TEST_P(Ports, BeamIsAGaussianAcrossItsFocus) {
  for (const auto& [polarization, field, peak] :
       {std::tuple{"tm", std::string("ez"), 3.0}, {"te", "hz", 6.0}}) {
    const Results results = run(tilted_beam, {fmt::format("polarization={}", polarization)});
    const Column x = results.dataset("focus.h5", "x");
    const Column y = results.dataset("focus.h5", "y");
    const Column re = results.dataset("focus.h5", field + "_re");
    const Column im = results.dataset("focus.h5", field + "_im");
    Column errors;
    for (std::size_t i = 0; i < re.size(); ++i) {
      const Complex along_beam =
          Complex(x[i % x.size()] - 6, y[i / x.size()] - 2) * std::polar(1.0, 110 * pi / 180);
      const Complex expected =
          std::polar(std::exp(-std::pow(along_beam.imag() / 1.2, 2)), 2 * pi * along_beam.real());
      if (std::abs(along_beam.real()) < 0.03)
        errors.push_back(std::abs(Complex(re[i], im[i]) / peak - expected));
    }
    EXPECT_LT(largest_magnitude(errors), 0.01) << polarization;
    EXPECT_LT(largest_magnitude(results.dataset("behind.h5", field + "_re")), 2e-3 * peak) << polarization;
    EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
  }
}

const std::string lone_emitter = R"(model: fdtd
units: normalized
grid: {size: 4, spacing: [0.05, 0.04]}
pml: {thickness: 1}
materials: {host: {epsilon: 1.5, mu: 1.3, lorentz: [{strength: 0.4, frequency: 3}]}}
background: host
sources: [{type: point, position: [2.013, 1.971], amplitude: -2, waveform: {type: gaussian, frequency: 0.6, bandwidth: 1}}]
monitors: [{type: ldos, frequencies: [0.4, 0.8]}]
snapshots: none
time: {end: 60}
)";

TEST_P(Ports, LdosIsOneInAnUnboundedMaterial) {
  for (const std::string component : {"ez", "hx", "hy", "hz", "ex", "ey"}) {
    const bool is_tm = component.starts_with('e') == component.ends_with('z');
    const Table table =
        run(lone_emitter, {both_polarizations[is_tm ? 0 : 1], "sources.0.component=" + component})
            .table("ldos");
    EXPECT_LT(largest_difference(table.at("purcell"), Column{1, 1}), 1e-3) << component;
  }
}

TEST_P(Ports, LdosOfAPhasedRowIsThatOfItsOneOrder) {
  const Table table =
      run(lone_emitter,
          {"background=vacuum", "grid={size: [4, 0.4], spacing: 0.02}", "bloch=[0, 0.3]",
           "boundary={x: pml, y: periodic}", "monitors.0.frequencies=1", "sources.0.position=[2, 0.395]",
           "sources.0.waveform.frequency=1", "sources.0.waveform.bandwidth=0.7"})
          .table("ldos");
  EXPECT_NEAR(table.at("purcell").at(0), 1 / (pi * 0.4 * std::sqrt(1 - 0.3 * 0.3)), 4e-3);
}

INSTANTIATE_ON_TUNED_DEVICES(Ports);

TEST(PortKeys, AreRefusedWhereTheyHaveNoMeaning) {
  EXPECT_THAT(errors_of(oblique_wave, {"sources.0.to=[0.4, 3.004]"}), HasSubstr("must span a periodic cell"));
  EXPECT_THAT(errors_of(oblique_wave, {"sources.0.angle=10"}),
              testing::AllOf(HasSubstr("direction"), HasSubstr("angle")));
  EXPECT_THAT(errors_of(oblique_wave, {"bloch=[1.3, 0]"}), HasSubstr("does not propagate"));
  EXPECT_THAT(errors_of(oblique_wave,
                        {"geometry=[{shape: circle, center: [0.4, 3], radius: 0.05, material: vacuum}]"}),
              HasSubstr("one uniform material"));
  EXPECT_THAT(errors_of(oblique_wave, {"monitors.out.relative_to=inn"}), HasSubstr("did you mean 'in'?"));
  EXPECT_THAT(
      errors_of(oblique_wave,
                {"sources=[{type: point, position: [0.4, 3], waveform: {type: ricker, frequency: 1}}]"}),
      HasSubstr("first source that has a direction"));
  EXPECT_THAT(errors_of(straight_guide, {"monitors.far.orders=[-1]"}), HasSubstr("Diffraction orders need"));
  EXPECT_THAT(errors_of(straight_guide, {"monitors=[{type: ldos, frequencies: 0.5}]"}),
              HasSubstr("point source"));
  EXPECT_THAT(errors_of(tilted_beam, {"sources.0.angle=180"}), HasSubstr("must cross the line"));
  EXPECT_THAT(errors_of(tilted_beam, {"sources.0.focus=[90, 2]", "sources.0.waist=3"}),
              HasSubstr("misses its line"));
}

TEST(PortKeys, WarnOfWhatSpoilsTheResult) {
  EXPECT_THAT(warnings_of(oblique_wave, {"sources.0.waveform.bandwidth=2"}), HasSubstr("grazing"));
  EXPECT_THAT(warnings_of(oblique_wave, {"sources.0.from=[0.33, 3.2]", "sources.0.to=[0.53, 3.2]"}),
              HasSubstr("lies on a source"));
  EXPECT_THAT(
      warnings_of(oblique_wave,
                  {"geometry=[{shape: rectangle, min: [-inf, -inf], max: [inf, 1.5], material: vacuum}]"}),
      HasSubstr("lies on an interface"));
  EXPECT_THAT(warnings_of(straight_guide, {"monitors.far.to=[1.2, 0.7]"}), HasSubstr("cuts off the tails"));
  EXPECT_THAT(warnings_of(straight_guide, {"monitors.far.to=[1.2, -1]"}), HasSubstr("finds no guided mode"));
  EXPECT_THAT(warnings_of(straight_guide, {"monitors.far.relative_to=near"}), HasSubstr("launches order 1"));
  EXPECT_THAT(warnings_of(oblique_wave, {"monitors.out.relative_to=behind"}),
              HasSubstr("behind the first source"));
  EXPECT_THAT(warnings_of(tilted_beam, {"sources.0.waist=0.3"}), HasSubstr("too narrow"));
  EXPECT_THAT(warnings_of(tilted_beam, {"sources.0.to=[8, 4.52]"}), HasSubstr("cuts off the tails"));
}

}  // namespace
}  // namespace stencilsim
