// The monitors projection and phasor, against the fields of line currents.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>

#include "solver/fdtd/monitors/hankel.hpp"
#include "tests/solver/fdtd/exact.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using exact::Complex;
using std::numbers::pi;
using testing::HasSubstr;
using Projections = CaseTest;

TEST(HankelFunctions, AreThoseOfTheStandardLibrary) {
  const fdtd::HankelTable table(2, {0.01, 30}, 1e6);
  for (const double x : {0.02, 0.7, 1.3, 5.0, 7.99, 8.01, 20.0, 500.0}) {
    for (const int order : {0, 1}) {
      EXPECT_LT(std::abs(fdtd::hankel_pair(x)[order] / exact::hankel(order, x) - 1.0), 1e-6) << x;
      EXPECT_LT(std::abs(table.at(x / 2)[order] / exact::hankel(order, x) - 1.0), 1e-4) << x;
    }
  }
  for (const double x : {0.5, 7.0, 9.0})
    EXPECT_NEAR(fdtd::hankel_pair({0, x})[0].imag() / std::cyl_bessel_k(0, x), -2 / pi, 1e-6) << x;
}

const std::string boxed_current = R"(model: fdtd
units: normalized
grid: {size: [2.4, 2], spacing: [0.025, 0.02], origin: [-1.2, -1]}
pml: {thickness: 0.4}
materials: {host: {epsilon: 1.5, mu: 1.2}}
background: host
sources: [{type: point, position: [0.1, 0.22], waveform: {type: gaussian, frequency: 0.6, bandwidth: 0.8}}]
monitors:
  - {type: projection, min: [-0.41, -0.3], max: [0.5, 0.47], frequencies: 0.6, onto: {min: [0.56, -4], max: [6, 2], cells: [7, 10]}}
snapshots: none
time: {end: 30}
)";

/// The main field of a unit current in `host`, to whose epsilon `added` is added.
Complex host_field(bool is_tm, double dx, double dy, Complex added = 0) {
  const double omega = 2 * pi * 0.6;
  const Complex epsilon = 1.5 + added;
  return -omega / 4 * (is_tm ? 1.2 : epsilon) *
         fdtd::hankel_pair(omega * std::sqrt(1.2 * epsilon) * std::hypot(dx, dy))[0];
}

/// The largest error of a projection, over its largest value.
double projection_error(const Results& results, bool is_tm,
                        const std::function<Complex(double, double)>& expected) {
  const auto read = [&](const std::string& name) { return results.dataset("projection.h5", name); };
  const Column x = read("x");
  const Column y = read("y");
  const Column re = read(is_tm ? "ez_re" : "hz_re");
  const Column im = read(is_tm ? "ez_im" : "hz_im");
  Column errors;
  Column sizes;
  for (std::size_t i = 0; i < x.size() * y.size(); ++i) {
    const Complex wanted = expected(x[i % x.size()], y[i / x.size()]);
    errors.push_back(std::abs(Complex(re.at(i), im.at(i)) - wanted));
    sizes.push_back(std::abs(wanted));
  }
  return largest_magnitude(errors) / largest_magnitude(sizes);
}

std::string polarization_key(bool is_tm) { return is_tm ? "polarization=tm" : "polarization=te"; }

TEST_P(Projections, CarryACurrentsFieldOffTheGrid) {
  for (const bool is_tm : {true, false}) {
    const Results results = run(boxed_current, {polarization_key(is_tm)});
    EXPECT_LT(projection_error(results, is_tm,
                               [&](double x, double y) { return host_field(is_tm, x - 0.1, y - 0.22); }),
              3e-3);
    EXPECT_DOUBLE_EQ(results.dataset("projection.h5", "y").back(), 2);
    EXPECT_THAT(results.summary.warnings, testing::IsEmpty());
  }
}

TEST_P(Projections, GoOnThroughPolesAndLosses) {
  const Complex added = Complex(0, 0.5 / (2 * pi * 0.6)) + 0.7 * 4 / (4 - 0.36);
  for (const bool is_tm : {true, false}) {
    const Results results =
        run(boxed_current, {polarization_key(is_tm), "materials.host.conductivity=0.5", "precision=float64",
                            "materials.host.lorentz=[{strength: 0.7, frequency: 2}]"});
    EXPECT_LT(
        projection_error(results, is_tm,
                         [&](double x, double y) { return host_field(is_tm, x - 0.1, y - 0.22, added); }),
        5e-3);
  }
}

TEST_P(Projections, HaveTheirImageInAWall) {
  for (const bool is_tm : {true, false}) {
    for (const std::string wall : {"pec", "pmc"}) {
      const double parity = is_tm == (wall == "pmc") ? 1 : -1;
      const Results results =
          run(boxed_current, {polarization_key(is_tm), "grid.origin=[-1.2, -0.3]", "grid.size=[2.4, 1.4]",
                              fmt::format("boundary={{x: pml, y: [{}, pml]}}", wall)});
      const auto expected = [&](double x, double y) {
        return host_field(is_tm, x - 0.1, y - 0.22) + parity * host_field(is_tm, x - 0.1, y + 0.82);
      };
      EXPECT_LT(projection_error(results, is_tm, expected), 5e-3) << is_tm << wall;
    }
  }
}

/// The field of a row of currents along y, whose phase grows by `bloch` for each length.
Complex row_field(bool is_tm, double dx, double dy, double period, double bloch) {
  const double omega = 2 * pi * 0.6;
  Complex sum;
  for (int order = -30; order <= 30; ++order) {
    const double along = bloch + 2 * pi * order / period;
    const Complex across = std::sqrt(Complex(1.8 * omega * omega - along * along));
    sum += std::exp(Complex(0, 1) * (along * dy + across * std::abs(dx))) / across;
  }
  return -omega * (is_tm ? 1.2 : 1.5) / (2 * period) * sum;
}

TEST_P(Projections, FromALineAcrossACellRepeatForEver) {
  const Overrides cell{
      "grid={size: [3, 0.6], spacing: 0.02, origin: [-1.5, 0]}", "pml.thickness=0.7", "time.end=55",
      "sources.0.waveform.bandwidth=0.25",
      ("monitors=[{type: projection, from: [-0.053, 0], to: [-0.053, 0.6], direction: -x, frequencies: 0.6,"
       "onto: {min: [-3, -1], max: [-0.1, 2], cells: [6, 11]}}]")};
  Overrides periodic = cell;
  periodic.insert(periodic.end(), {"polarization=te", "boundary={x: pml, y: periodic}", "bloch=[0, 0.2]"});
  const auto of_row = [](double x, double y) {
    return row_field(false, x - 0.1, y - 0.22, 0.6, 2 * pi * 0.2);
  };
  EXPECT_LT(projection_error(run(boxed_current, periodic), false, of_row), 5e-3);

  Overrides walled = cell;
  walled.emplace_back("boundary={x: pml, y: [pec, pmc]}");
  const auto of_images = [](double x, double y) {
    return row_field(true, x - 0.1, y - 0.22, 1.2, pi / 1.2) -
           row_field(true, x - 0.1, y + 0.22, 1.2, pi / 1.2);
  };
  EXPECT_LT(projection_error(run(boxed_current, walled), true, of_images), 5e-3);
}

TEST_P(Projections, APhasorHasTheModulusAndPhaseOfItsField) {
  for (const bool is_tm : {true, false}) {
    const Results results =
        run(boxed_current,
            {polarization_key(is_tm),
             fmt::format(
                 "monitors=[{{type: phasor, position: [-0.513, 0.22], frequencies: 0.6}},"
                 "{{name: partner, type: phasor, position: [-0.513, 0.22], field: {}, frequencies: 0.6}}]",
                 is_tm ? "hy" : "ey")});
    const auto phasor = [&](const std::string& name) {
      return std::polar(std::sqrt(results.table(name).at("intensity")[0]),
                        results.table(name).at("phase")[0] * pi / 180);
    };
    const double k = 2 * pi * 0.6 * std::sqrt(1.8);
    EXPECT_LT(std::abs(phasor("phasor") / host_field(is_tm, 0.613, 0) - 1.0), 6e-3);
    EXPECT_LT(
        std::abs(phasor("partner") / (Complex(0, is_tm ? -k : k) / 4.0 * exact::hankel(1, k * 0.613)) - 1.0),
        6e-3);
  }
}

TEST_P(Projections, WarnOfALineThatCutsTheField) {
  const Results results =
      run(boxed_current,
          {"monitors=[{type: projection, from: [0.4, -0.5], to: [0.4, 0.5], direction: +x, frequencies: 0.6,"
           "onto: {min: [3, 0], max: [3, 1], cells: [1, 5]}}]"});
  EXPECT_THAT(results.summary.warnings, testing::ElementsAre(HasSubstr("acts as a slit")));
}

INSTANTIATE_ON_TUNED_DEVICES(Projections);

TEST(ProjectionKeys, AreChecked) {
  EXPECT_THAT(errors_of(boxed_current, {"monitors.0.onto.min=[0.3, -4]"}), HasSubstr("outside the box"));
  EXPECT_THAT(errors_of(boxed_current, {"monitors.0.direction=+x"}),
              HasSubstr("either min and max, or from, to and direction"));
  EXPECT_THAT(errors_of(boxed_current, {"monitors.0.onto.cells=[1, 10]"}), HasSubstr("at least 2"));
  EXPECT_THAT(errors_of(boxed_current, {"monitors.0.onto.max=[0, 2]"}), HasSubstr("to the left of min"));
  EXPECT_THAT(errors_of(boxed_current,
                        {"geometry=[{shape: circle, center: [0.5, 0], radius: 0.1, material: vacuum}]"}),
              HasSubstr("one uniform material"));
  EXPECT_THAT(errors_of(boxed_current, {"monitors.0.min=[-0.4, -1]", "monitors.0.max=[0.4, 1]"}),
              HasSubstr("spans the grid"));
  EXPECT_THAT(warnings_of(boxed_current, {"boundary={x: pml, y: periodic}"}), HasSubstr("other periods"));
  EXPECT_THAT(
      errors_of(boxed_current, {"monitors=[{type: phasor, position: [0, 0], field: hz, frequencies: 0.6}]"}),
      HasSubstr("not a field of this case"));
}

}  // namespace
}  // namespace stencilsim
