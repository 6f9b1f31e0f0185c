// Domains, wetting and initial fields.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/solver/cahn_hilliard/support.hpp"

namespace stencilsim {
namespace {

using Domains = CaseTest;

const std::string disc = "domain=[{shape: circle, center: [22, 15], radius: 13}]";

/// In degrees, from the area and the outline of a circular cap.
double angle_of_cap(const Results& results, double area_of_domain) {
  const double outline = results.table("coarsening").at("interface").back();
  const double ratio =
      results.table("droplets").at("area_fraction").back() * area_of_domain / (outline * outline);
  double low = 0;
  double high = pi;
  for (int i = 0; i < 40; ++i) {
    const double angle = (low + high) / 2;
    ((angle - std::sin(2 * angle) / 2) / (4 * angle * angle) < ratio ? low : high) = angle;
  }
  return low * 180 / pi;
}

/// In degrees, for a drop that is centred on the y axis, on a post at the origin. Its outline is the circle
/// through its top and its widest point that is well clear of the post.
double angle_on_round_wall(const Frame& c, double post) {
  std::vector<Point> outline;
  for (std::size_t i = 0; i < c.x.size(); ++i) {
    for (std::size_t j = 1; j < c.y.size(); ++j) {
      const Point point{c.x[i], std::lerp(c.y[j - 1], c.y[j], c(i, j - 1) / (c(i, j - 1) - c(i, j)))};
      if (c(i, j - 1) > 0 && c(i, j) < 0 && std::hypot(point[0], point[1]) > post + 4)
        outline.push_back(point);
    }
  }
  const auto [x0, y0] = outline.at(0);
  const auto [x1, y1] = outline.back();
  const double center = (x0 * x0 + y0 * y0 - x1 * x1 - y1 * y1) / (2 * (y0 - y1));
  const double radius = std::hypot(x0, y0 - center);
  return std::acos((post * post + radius * radius - center * center) / (2 * post * radius)) * 180 / pi;
}

TEST_P(Domains, OfARectangleEqualAGridOfThatSize) {
  const Overrides common{"initial=0.4 * sin(0.3 * x + 0.2 * y)", "contact_angle=90",
                         "time={end: 20, method: rkc}"};
  const Results boxed = run(uneven_mixture, common + Overrides{"boundary=no-flux"});
  const Results cut =
      run(uneven_mixture, common + Overrides{"grid={cells: [80, 70], spacing: [1, 0.8], origin: [-7, -8]}",
                                             "boundary=periodic",
                                             "domain=[{shape: rectangle, min: [0, 0], max: [45, 30.4]}]"});
  EXPECT_LT(largest_difference(inside(cut.frame("c").values), boxed.frame("c").values), 1e-9);
  EXPECT_LT(
      largest_difference(cut.table("energy").at("free_energy"), boxed.table("energy").at("free_energy")),
      1e-8);
  EXPECT_NEAR(mean_of(cut.dataset("setup.h5", "domain")), 45.0 * 38 / 80 / 70, 1e-12);
}

TEST_P(Domains, KeepTheirMassAndLoseEnergyWithWettedWalls) {
  const Results results = run(uneven_mixture, {disc, "contact_angle=40", "mobility=1 - c^2 / 2"});
  expect_conserved_and_falling(results);
  EXPECT_NEAR(results.table("energy").at("mass").back() / (0.3 * pi * 13 * 13), 1, 0.025);
  EXPECT_EQ(inside(results.frame("c").values).size(),
            inside(run(uneven_mixture, {disc, "time.end=1e-9"}).frame("c").values).size());
}

TEST_P(Domains, LetAContactLineSlideAlongARoundWall) {
  for (const double angle : {55, 125}) {
    const Results results =
        run(uneven_mixture,
            {"grid={size: [24, 44], spacing: 0.8, origin: [0, -6]}", "boundary=no-flux", "time.end=12000",
             "domain=[{shape: circle, center: [0, 0], radius: 16, subtract: true}]",
             fmt::format("contact_angle={{domain: {}}}", angle), "monitors=[{type: energy, count: 2}]",
             "initial={value: -0.96, shapes: [{shape: circle, center: [0, 18], radius: 13, value: 1}]}"});
    EXPECT_NEAR(angle_on_round_wall(results.frame("c"), 16), angle, 4);
  }
}

TEST_P(Domains, StaySealedByAWallThatIsThinnerThanACell) {
  for (const auto& [wall, beyond] :
       {std::pair{"{shape: rectangle, min: [20.3, -1], max: [20.8, 40], subtract: true}", "x > 20.6"},
        {"{shape: rectangle, min: [20.6, -1], max: [20.7, 40], subtract: true}", "x > 20.6"},
        {"{shape: rectangle, min: [-1, 4.5], max: [50, 4.51], subtract: true}", "y > 4.5"},
        {"{shape: formula, inside: 'abs(y - 4.6) < 0.005', subtract: true}", "y > 4.6"},
        {"{shape: formula, inside: 'abs(y - 4.6 - sin(x / 3)) < 0.005', subtract: true}",
         "y > 4.6 + sin(x / 3)"},
        {"{shape: ring, center: [23, 12], radii: [7, 7.05], subtract: true}", "hypot(x - 23, y - 12) < 7"}}) {
    for (const char* angle : {"contact_angle=90", "contact_angle={domain: 89.999}"}) {
      const Table table = run(uneven_mixture, {fmt::format("domain=[{}]", wall), angle, "boundary=no-flux",
                                               fmt::format("initial=if({}, 1, 1.3)", beyond),
                                               "monitors=[{type: probe, position: [23, 9], count: 2}]"})
                              .table("probe");
      EXPECT_NEAR(table.at("c").back(), 1, 1e-4) << wall << angle;
    }
  }
}

TEST_P(Domains, CountADropOnEachSideOfAThinWall) {
  const Overrides periodic{"boundary=periodic", "time.end=1e-9", "monitors=[{type: droplets, times: [0]}]"};
  for (const auto& [cells, axes] : {std::pair{"[16, 16]", "xy"}, {"[16, 16, 16]", "xyz"}}) {
    const std::string_view names = axes;
    for (const char axis : names) {
      // The wall splits a layer that lies in the middle, or across the periodic sides.
      for (const int place : {8, 0}) {
        const auto corner = [&](double along, double across) {
          std::vector<double> point;
          for (const char name : names) point.push_back(name == axis ? along : across);
          return fmt::format("[{}]", fmt::join(point, ", "));
        };
        const Overrides drop{fmt::format("grid={{cells: {}, spacing: 1}}", cells),
                             fmt::format("domain=[{{shape: {}, min: {}, max: {}, subtract: true}}]",
                                         names.size() == 2 ? "rectangle" : "box", corner(place + 0.1, -1),
                                         corner(place + 0.2, 17)),
                             fmt::format("initial=if(cos(pi * ({} - {}) / 8) > 0.9, 1, -1)", axis, place)};
        EXPECT_EQ(run(uneven_mixture, periodic + drop).table("droplets").at("count").front(), 2)
            << cells << axis << place;
      }
    }
  }
}

TEST_P(Domains, MeasureNeitherAnInterfaceNorAProbeAcrossAThinWall) {
  for (const auto& [cells, axes] : {std::pair{"[16, 16]", "xy"}, {"[16, 16, 16]", "xyz"}}) {
    const std::string_view names = axes;
    for (const char axis : names) {
      const auto point = [&](double along, double across) {
        std::vector<double> parts;
        for (const char name : names) parts.push_back(name == axis ? along : across);
        return fmt::format("[{}]", fmt::join(parts, ", "));
      };
      // The phases meet at the wall, and in one true interface. The wall parts the probe from its cell's
      // centre.
      const auto results =
          run(uneven_mixture,
              {"boundary=no-flux", "time.end=1e-9", fmt::format("grid={{cells: {}, spacing: 1}}", cells),
               fmt::format("domain=[{{shape: {}, min: {}, max: {}, subtract: true}}]",
                           names.size() == 2 ? "rectangle" : "box", point(7.7, -1), point(7.75, 17)),
               fmt::format("initial=if(abs({} - 10) < 2, 1, -1)", axis),
               fmt::format(
                   "monitors=[{{type: coarsening, times: [0]}}, {{type: probe, times: [0], position: {}}}]",
                   point(7.8, 5.3))});
      EXPECT_NEAR(results.table("coarsening").at("interface").front(), names.size() == 2 ? 16 : 256, 1e-9)
          << cells << axis;
      EXPECT_NEAR(results.table("probe").at("c").front(), 1, 1e-12) << cells << axis;
    }
  }
}

TEST_P(Domains, NeedNoInitialValueOutside) {
  const Overrides dome{disc, "contact_angle=60", "initial=sqrt(169 - (x - 22)^2 - (y - 15)^2) / 13",
                       "time.end=1"};
  expect_conserved_and_falling(run(uneven_mixture, dome));
}

TEST_P(Domains, FromAnImageWarnOfContactLinesOnlyAtSteps) {
  const auto warnings = [](const std::string& shape) {
    const Results drawn = run(uneven_mixture, {shape, "time.end=1e-9"});
    return warnings_of(
        uneven_mixture,
        {"contact_angle=60", fmt::format("domain=[{{shape: image, file: '{}/setup.h5', dataset: domain}}]",
                                         drawn.folder->path().string())});
  };
  EXPECT_THAT(warnings(disc), HasSubstr("contact lines"));
  EXPECT_THAT(warnings("domain=[{shape: rectangle, min: [5, 5], max: [12, 12]}]"),
              testing::Not(HasSubstr("contact lines")));
  EXPECT_THAT(warnings_of(uneven_mixture, {disc, "contact_angle=60"}),
              testing::Not(HasSubstr("contact lines")));
}

TEST_P(Domains, StartWithTheMeanOfThePixelsInEachCell) {
  const Results fine = run(uneven_mixture, {"time.end=1e-9"});
  const Frame pixels = fine.frame("c", 0);
  const auto start = [&](const std::string& cells, const std::string& keys = "") {
    return run(uneven_mixture, {"grid={size: [45, 30.4], cells: " + cells + "}", "time.end=1e-9",
                                fmt::format("initial={{file: '{}/snapshots/000000.h5', dataset: c{}}}",
                                            fine.folder->path().string(), keys)})
        .frame("c", 0);
  };
  EXPECT_NEAR(start("[18, 38]")(1, 4), (pixels(2, 4) / 2 + pixels(3, 4) + pixels(4, 4)) / 2.5, 1e-6);
  for (const char* cells : {"[7, 11]", "[64, 50]"})
    EXPECT_NEAR(mean_of(start(cells).values), 0.3, 1e-6) << cells;
  // The value fills the third that the window leaves open.
  EXPECT_NEAR(mean_of(start("[7, 11]", ", value: 0.9, max: [30, 30.4]").values), 0.5, 1e-6);
}

TEST_P(Domains, HaveTheWallEnergyOfTheirTrueOutline) {
  // Young's law: one phase pays σ·cos θ more than the other, per length.
  const auto energy = [](const std::string& value) {
    return run(uneven_mixture, {disc, "grid={size: [45, 30], spacing: [0.25, 0.2]}",
                                "contact_angle={domain: 60}", value, "time.end=1e-9"})
        .table("energy")
        .at("free_energy")
        .front();
  };
  EXPECT_NEAR((energy("initial=-1") - energy("initial=1")) / (2 * pi * 13 * std::sqrt(8.0) / 3 / 2), 1, 0.01);
}

TEST_P(Domains, HoldTheDropOfTheExampleAtItsAngle) {
  const Overrides small{"grid={size: [48, 20], spacing: 0.5, origin: [-24, 0]}", "radius=11", "time.end=4000",
                        "monitors=[{type: droplets, count: 2}, {type: coarsening, count: 2}]"};
  EXPECT_NEAR(angle_of_cap(run_example("sessile_drop", small), 48 * 20), 60, 3);
  const Overrides blend{"free_energy={type: flory-huggins, chi: 2.6}", "initial.value=0.13",
                        "initial.shapes.0.value=0.88"};
  EXPECT_NEAR(angle_of_cap(run_example("sessile_drop", small + blend), 48 * 20), 60, 3);
}

TEST_P(Domains, LetAProbeSeeOnlyTheirOwnCells) {
  const Overrides probe{"domain=[{shape: formula, inside: x < 10}]", "initial=x / 100", "time.end=1e-9",
                        "monitors=[{type: probe, position: [10, 7], count: 2}]"};
  EXPECT_NEAR(run(uneven_mixture, probe).table("probe").at("c").front(), 0.095, 1e-12);
  EXPECT_THAT(errors_of(uneven_mixture, probe + Overrides{"monitors.0.position=[11, 7]"}),
              HasSubstr("outside the domain"));
}

TEST_P(Domains, GoOnFromAnEarlierSnapshot) {
  const Overrides common{disc, "time={end: 4, step: 0.25}"};
  const Results first = run(uneven_mixture, common);
  const std::string from =
      fmt::format("initial={{file: '{}/snapshots/000001.h5', dataset: c}}", first.folder->path().string());
  EXPECT_EQ(inside(run(uneven_mixture, common + Overrides{from}).frame("c").values),
            inside(run(uneven_mixture, common + Overrides{"time.end=8"}).frame("c").values));
  EXPECT_THAT(errors_of(uneven_mixture, {from}), HasSubstr("needs a value beside its file"));
  EXPECT_THAT(errors_of(uneven_mixture, {from, "initial.value=0"}), IsEmpty());
}

TEST_P(Domains, StartWithLaterShapesOverEarlierOnes) {
  const Frame frame =
      run(uneven_mixture,
          {"time.end=1e-9", "initial={value: -1, shapes: [{shape: formula, inside: x > 20, value: x / 100}, "
                            "{shape: circle, center: [30, 0], radius: 4, value: 1}]}"})
          .frame("c", 0);
  EXPECT_THAT((std::array{frame(19, 0), frame(20, 0), frame(30, 0), frame(30, 37)}),
              testing::ElementsAre(-1, 0.205, 1, 1));
}

TEST_P(Domains, SeparateInTheTOfPfhub) {
  const Results results = run_example("pfhub_1c", {"time.end=100"});
  expect_conserved_and_falling(results);
  EXPECT_EQ(inside(results.frame("c").values).size(), 4000U);
  const Results exact = run_example("pfhub_1c", {"time={end: 100, step: 0.1}"});
  EXPECT_NEAR(
      results.table("energy").at("free_energy").back() / exact.table("energy").at("free_energy").back(), 1,
      1e-3);
}

TEST(DomainErrors, NameAnEmptyDomainAndMethodsThatNeedARectangle) {
  EXPECT_THAT(errors_of(uneven_mixture, {"domain=[{shape: circle, center: [1, 1], radius: 0.1}]"}),
              HasSubstr("no cell"));
  EXPECT_THAT(errors_of(uneven_mixture, {disc, "time.method=etdrk4"}),
              HasSubstr("does not work with a domain"));
  EXPECT_THAT(errors_of(uneven_mixture, {disc, "laplacian=spectral"}),
              HasSubstr("does not work with a domain"));
}

INSTANTIATE_ON_TUNED_DEVICES(Domains);

}  // namespace
}  // namespace stencilsim
