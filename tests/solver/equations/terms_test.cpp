// Each kind of term and of wall, against exact solutions.
#include "tests/solver/equations/support.hpp"

namespace stencilsim {
namespace {

using Terms = CaseTest;
INSTANTIATE_ON_TUNED_DEVICES(Terms);

TEST_P(Terms, OfTheDoubleWellAreThoseOfCahnHilliard) {
  const std::string common = R"(grid: {cells: [45, 38], spacing: [1, 0.8]}
boundary: {x: no-flux, y: periodic}
domain: [{shape: circle, center: [20, 15], radius: 6.3, subtract: true}]
monitors: [{type: energy, count: 3}, {type: values, count: 3, of: {work: integral(c * mu)}}]
time: {end: 2, method: euler, step: 0.005}
)";
  const Results built_in =
      run("model: cahn-hilliard\nkappa: 0.9\nmobility: 1.3\ninitial: {value: 0.2, noise: 0.5}\n" + common);
  const Results own = run(typed(R"(energy: (c^2 - 1)^2 / 4 + 0.45 * grad2(c)
let: {mu: mu(c)}
fields: {c: {conserved: 1.3, initial: {value: 0.2, noise: 0.5}}}
)" + common));
  EXPECT_LT(largest_difference(inside(own.frame("c").values), inside(built_in.frame("c").values)), 1e-12);
  EXPECT_LT(
      largest_difference(own.table("energy").at("free_energy"), built_in.table("energy").at("free_energy")),
      1e-9);
  EXPECT_LT(largest_difference(own.table("values").at("work"), built_in.table("values").at("work")), 1e-9);
}

TEST_P(Terms, HaveAPotentialThatIsTheSlopeOfTheEnergy) {
  const std::string tangled = typed(R"(params: {nudge: 0}
grid: {cells: [24, 20], spacing: [0.7, 1.1]}
domain: [{shape: circle, center: [8, 9], radius: 4.2, subtract: true}]
let: {push: cos(2 * x + y^2)}
energy: >
  sqrt(1 + ddx(u)^2 + 2 * ddy(u * v)^2 + ddx(u) * ddy(u) / 2) + exp(u) * grad2(u + v) + (1 + y / 9) * lap(u^2)^2 / 7
  + ddx(ddx(u))^2 + cos(4 * atan2(ddy(u), ddx(u))) * grad2(u) / 9
wall_energy: 0.3 * u^3 * x
fields:
  u: {relaxes: 1, initial: sin(x * y) / 2 + nudge * push, boundary: {x: [{value: y / 9}, no-flux], domain: {value: 0.2}}}
  v: {initial: cos(x + y)}
  w: {initial: push}
monitors: [{type: energy, times: [0]}, {type: values, times: [0], of: {slope: integral(mu(u) * w)}}]
time: {end: 1e-9}
)");
  const auto energy = [&](const char* nudge) {
    return run(tangled, {nudge}).table("energy").at("free_energy").at(0);
  };
  EXPECT_NEAR(
      run(tangled).table("values").at("slope").at(0) * 2e-5 / (energy("nudge=1e-5") - energy("nudge=-1e-5")),
      1, 1e-6);
}

TEST_P(Terms, HoldValuesOnWallsAtSecondOrder) {
  const std::string heat = typed(R"(grid: {size: [1, 1.5], cells: 16, origin: [-0.3, 0.2]}
boundary: no-flux
let: {exact: exp(t / 2 + x) * cos(sqrt(0.5) * y + 0.3)}
energy: grad2(v) / 2
fields:
  u: {rate: lap(u), initial: exact, boundary: {value: exact}}
  v: {relaxes: 1, initial: exact, boundary: {value: exact}}
  w: {rate: 'diffuse(2 * w, w)', initial: 1 + x + 2 * t, boundary: {x: {value: 1 + x + 2 * t}}}
time: {end: 0.5, tolerance: 1e-7}
)");
  Column errors;
  for (const char* cells : {"grid.cells=16", "grid.cells=32"}) {
    const Results results = run(heat, {cells});
    errors.push_back(largest_error(results.frame("u"), [](double x, double y) {
      return std::exp(0.25 + x) * std::cos(std::sqrt(0.5) * y + 0.3);
    }));
    EXPECT_LT(largest_difference(results.frame("u").values, results.frame("v").values), 1e-12);
    EXPECT_LT(largest_error(results.frame("w"), [](double x, double) { return 2 + x; }), 1e-3);
  }
  EXPECT_LT(errors[1], 3e-4);
  EXPECT_GT(errors[0] / errors[1], 3.4);
}

TEST_P(Terms, ConductThroughMaterialsInSeries) {
  const Results results = run(typed(R"(grid: {cells: [10, 3], spacing: 1}
boundary: {x: no-flux}
let: {by_place: 1 + 99 * (x > 4)}
energy: w^2 / 2
fields:
  map: {initial: by_place}
  u: {rate: 'diffuse(by_place, u)', boundary: {x: [{value: 0}, {value: 4.06}]}}
  v: {rate: 'diffuse(map * 2 * v, v)', initial: 1, boundary: {x: [{value: 1}, {flux: 1}]}}
  w: {conserved: abs(x - 4.5) > 0.5, initial: x > 5}
time: {end: 400, tolerance: 1e-5}
)"));
  const auto resistance = [](double x) { return std::min(x, 4.0) + std::max(x - 4, 0.0) / 100; };
  EXPECT_LT(largest_error(results.frame("u"), [&](double x, double) { return resistance(x); }), 1e-6);
  EXPECT_LT(largest_error(results.frame("v"), [&](double x, double) { return std::sqrt(1 + resistance(x)); }),
            1e-6);
  EXPECT_EQ(largest_error(results.frame("w"), [](double x, double) { return x > 5 ? 1 : 0; }), 0);
}

TEST_P(Terms, DiffuseAboveAThresholdAsItsIntegralDoes) {
  const Results results = run(typed(R"yaml(grid: {cells: [40, 3], spacing: 1}
let: {start: 3 * (abs(x - 20) < 4)}
fields:
  u: {rate: 'lap(max(u - 1, 0))', initial: start}
  v: {rate: 'diffuse(v > 1, v)', initial: start}
  w: {rate: 'diffuse(w <= 1 ? 0 : 1, w)', initial: start}
time: {end: 30}
)yaml"));
  EXPECT_GT(results.frame("u")(27, 0), 1);
  for (const char* field : {"v", "w"})
    EXPECT_LT(largest_difference(results.frame(field).values, results.frame("u").values), 1e-10) << field;
}

TEST_P(Terms, TakeInFluxesByTheTrueLengthOfAWall) {
  const Table table = run(typed(R"(grid: {size: [30, 24], spacing: [0.25, 0.3], origin: [-15, 0]}
domain: [{shape: circle, center: [0.1, 12.05], radius: 7, subtract: true}]
fields:
  sides: {rate: lap(sides), boundary: {x: [{flux: 0.3}, no-flux], y: [no-flux, {flux: -0.001 * x^2 * t}]}}
  edge: {rate: lap(edge), boundary: {domain: {flux: (x - 0.1)^2}}}
  even: {boundary: {domain: {flux: 1}}}
monitors: [{type: values, count: 2, of: {sides: integral(sides), edge: integral(edge), even: integral(even)}}]
time: {end: 2}
)"))
                          .table("values");
  EXPECT_NEAR(table.at("sides").back(), 0.3 * 24 * 2 - 0.001 * 2250 * 2, 1e-3);
  EXPECT_NEAR(table.at("edge").back() / (2 * pi * std::pow(7, 3)), 1, 0.005);
  EXPECT_NEAR(table.at("even").back() / (2 * 2 * pi * 7), 1, 5e-4);
}

TEST_P(Terms, CarryAFieldAroundAndThroughWalls) {
  const std::string wave = typed(R"(grid: {size: 2 * pi, cells: 32}
fields: {u: {velocity: [1, -2 * t], initial: sin(x + y)}}
time: {end: 1.5, tolerance: 1e-6}
)");
  const auto error = [&](const char* cells) {
    return largest_error(run(wave, {cells}).frame("u"),
                         [](double x, double y) { return std::sin(x + y + 0.75); });
  };
  EXPECT_GT(error("grid.cells=32") / error("grid.cells=64"), 7);
  const Results flushed = run(typed(R"(grid: {cells: [40, 3], spacing: 0.1}
boundary: {x: no-flux}
fields: {u: {velocity: [2, 0], boundary: {x: [{value: 3}, {value: 0}]}}}
time: {end: 10}
)"));
  EXPECT_NEAR(flushed.frame("u")(20, 1), 3, 1e-3);
}

TEST_P(Terms, OfAFamilyKnowTheirMember) {
  const Results results = run(typed(R"(grid: {cells: [40, 5], spacing: 1}
let: {own: i * q}
fields:
  q: {count: 3, rate: -own, initial: {value: 0, shapes: [{shape: rectangle, min: [10 * i, 0], max: [10 * i + 5, 5], value: i^2}]}}
  total: {rate: sum(own + lap(q))}
monitors: [{type: probe, position: [22, 2], count: 2}, {type: values, count: 2, of: {all: integral(total + sum(q))}}]
time: {end: 1, tolerance: 1e-6}
)"));
  EXPECT_NEAR(results.table("probe").at("q2").back(), 4 * std::exp(-2), 1e-4);
  EXPECT_EQ(results.table("probe").at("q1").back(), 0);
  EXPECT_NEAR(results.table("values").at("all").back(), 25 * 14, 1e-9);
}

TEST_P(Terms, SampleTheBoltzmannWeightUnderNoise) {
  // The cells are independent, and each has the variance kT/(stiffness · area) about its minimum, whatever L
  // is.
  const Table table = run(typed(R"(grid: {cells: 64, spacing: 0.5}
thermal_noise: 0.05
energy: u^2 + c^2 / 2
fields: {u: {relaxes: 1 + tanh(2 * u) / 2}, c: {conserved: 0.1 + c^2 / 5}}
monitors: [{type: values, every: 2, of: {u: mean(u), uu: mean(u^2), c: mean(c), cc: mean(c^2)}}]
time: {end: 40, step: 0.01}
)"))
                          .table("values");
  const auto settled = [&](const char* name) {
    return mean_of({table.at(name).begin() + 5, table.at(name).end()});
  };
  EXPECT_NEAR(settled("u"), 0, 0.005);
  EXPECT_NEAR(settled("uu") / 0.1, 1, 0.03);
  EXPECT_NEAR(settled("c"), 0, 1e-14);
  EXPECT_NEAR(settled("cc") / 0.2, 1, 0.03);
}

TEST_P(Terms, HaveTheReferencesBitsAtWallsAndInBothPrecisions) {
  const std::string system = typed(R"(grid: {cells: [70, 41], spacing: [1, 0.9]}
domain: [{shape: circle, center: [20, 15], radius: 6.3, subtract: true}]
energy: (c^2 - 1)^2 / 4 + (1 + cos(4 * atan2(ddy(c), ddx(c))) / 30) * (ddx(c)^2 + ddy(c)^2) / 2
wall_energy: 0.2 * c
fields:
  c: {conserved: 1 / (1 + u^2), initial: {value: 0, noise: 0.5}}
  u: {rate: lap(u) + rate(c) * x / 70, velocity: [c, t], boundary: {x: {value: y * t / 40}, domain: {flux: -u}}}
time: {end: 0.05}
)");
  for (const Overrides& overrides :
       {Overrides{}, {"precision=float32"}, {"thermal_noise=0.01", "time.step=0.005"}}) {
    const Results wanted = run_on_reference(system, overrides);
    const Results found = run(system, overrides);
    for (const char* field : {"c", "u"})
      EXPECT_EQ(inside(found.frame(field).values), inside(wanted.frame(field).values)) << field;
  }
}

TEST_P(Terms, AreMeasuredWithinTheDomain) {
  const Results results = run(typed(R"(grid: {cells: [8, 6], spacing: 0.5}
domain: [{shape: rectangle, min: [0, 0], max: [3, 2]}]
let: {load: u * y}
fields: {u: {rate: 1, initial: x}}
monitors:
  - {type: values, times: [1], of: {total: integral(load), top: maximum(load) + t, variance: mean((u - mean(u))^2)}}
  - {type: profile, times: [1], field: load, along: x}
  - {type: droplets, times: [1], threshold: 3}
time: {end: 1}
)"));
  const Table values = results.table("values");
  EXPECT_NEAR(values.at("total").at(0), 6 * 2.5, 1e-12);
  EXPECT_NEAR(values.at("top").at(0), 3.75 * 1.75 + 1, 1e-12);
  EXPECT_NEAR(values.at("variance").at(0), 35.0 / 48, 1e-12);
  const Column profile = results.table("profile").at("value");
  EXPECT_LT(largest_difference(inside(profile), Column{1.25, 1.75, 2.25, 2.75, 3.25, 3.75}), 1e-12);
  EXPECT_EQ(profile.size(), 8);
  EXPECT_NEAR(results.table("droplets").at("area_fraction").at(0), 1.0 / 3, 1e-12);
}

}  // namespace
}  // namespace stencilsim
