// The energy of the long-range term.
#include "tests/solver/cahn_hilliard/support.hpp"

namespace stencilsim {
namespace {

using LongRangeEnergy = CaseTest;

const Overrides copolymer{"long_range=0.1", "mobility=2"};

double first_energy(const Results& results) { return results.table("energy").at("free_energy").front(); }

TEST_P(LongRangeEnergy, OfAWaveGoesAsOneOverItsKSquared) {
  const double kx = 7 * pi / 45;
  const double ky = 4 * pi / 30.4;
  for (const auto& [laplacian, k2] :
       {std::pair{"laplacian=five-point", five_point_k2(kx, 1) + five_point_k2(ky, 0.8)},
        {"laplacian=spectral", kx * kx + ky * ky}}) {
    const Overrides wave{"initial=0.2 + 0.6 * cos(7 * pi * x / 45) * sin(4 * pi * y / 30.4)", "time.end=1e-9",
                         laplacian};
    EXPECT_NEAR(first_energy(run(uneven_mixture, wave + copolymer)) - first_energy(run(uneven_mixture, wave)),
                0.1 / 2 / 2 * 45 * 30.4 * 0.6 * 0.6 / 4 / k2, 1e-9)
        << laplacian;
  }
}

TEST_P(LongRangeEnergy, OfTwoSeparateRectanglesIsThatOfTwoBoxes) {
  const Overrides common = copolymer + Overrides{"initial=0.4 * sin(0.3 * x + 0.2 * y) + x / 200",
                                                 "time.end=1e-9", "boundary=no-flux"};
  const Overrides both{"grid.cells=[100, 38]",
                       "domain=[{shape: rectangle, min: [45, -1], max: [55, 40], subtract: true}]"};
  EXPECT_NEAR(first_energy(run(uneven_mixture, common + both)),
              first_energy(run(uneven_mixture, common)) +
                  first_energy(run(uneven_mixture, common + Overrides{"grid.origin=[55, 0]"})),
              1e-8);
}

TEST_P(LongRangeEnergy, MakesTheFreeEnergyFall) {
  const Overrides slabs = copolymer + Overrides{"initial=tanh(3 * cos(2 * pi * x / 45) + sin(y))"};
  for (const Overrides& change :
       {Overrides{}, Overrides{"time.method=etdrk4"},
        Overrides{"domain=[{shape: circle, center: [22, 15], radius: 14}]", "contact_angle=60"}})
    expect_conserved_and_falling(run(uneven_mixture, slabs + change));
}

TEST_P(LongRangeEnergy, LeavesEachPieceOfADomainItsOwnMass) {
  const Overrides pieces =
      copolymer + Overrides{"domain=[{shape: rectangle, min: [20, -1], max: [25, 40], subtract: true}]",
                            "initial=if(x < 22, 0.3, -0.2) + 0.1 * cos(2 * pi * y / 30.4)", "time.end=50",
                            "boundary=no-flux"};
  for (const Overrides& change :
       {Overrides{}, Overrides{"time.method=euler"}, Overrides{"thermal_noise=1e-9"}}) {
    const Results results = run(uneven_mixture, pieces + change);
    const Frame c = results.frame("c");
    double left = 0;
    for (std::size_t j = 0; j < c.y.size(); ++j) {
      for (std::size_t i = 0; i < 20; ++i) left += c(i, j);
    }
    EXPECT_NEAR(left / 20 / static_cast<double>(c.y.size()), 0.3, 1e-12);
    if (change.empty()) expect_conserved_and_falling(results);
  }
}

TEST(LongRangeWarnings, SayThatAVaryingMobilityHasNoSuchEnergy) {
  EXPECT_THAT(warnings_of(uneven_mixture, {"long_range=0.1", "mobility=1 - c^2"}),
              HasSubstr("leaves long_range out"));
}

INSTANTIATE_ON_TUNED_DEVICES(LongRangeEnergy);

}  // namespace
}  // namespace stencilsim
