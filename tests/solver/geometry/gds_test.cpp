#include <gmock/gmock.h>

#include <numbers>
#include <random>

#include "kernels/dispatch.hpp"
#include "solver/geometry/gds/layer.hpp"
#include "solver/geometry/shapes/shape_union.hpp"
#include "tests/solver/geometry/gds_writer.hpp"
#include "tests/solver/geometry/shape_area.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

namespace w = gds_writer;
using testing::HasSubstr;

const std::string layout_case = R"(model: fdtd
units: normalized
params: {u: 1, speed: 1}
grid: {cells: 80, spacing: 0.1 * u, origin: [-4.013 * u, -4.027 * u]}
boundary: pec
materials: {core: {epsilon: 5}}
sources: [{type: point, position: [0, 0], waveform: {type: sine, frequency: 0.1 * speed / u}}]
snapshots: {count: 1}
time: {steps: 1}
)";

const std::string tooth_cell = w::cell("tooth", w::boundary({0, 0, 60, 0, 0, 30}));

std::string gds_geometry(const Scratch& scratch, const std::string& bytes, const std::string& keys) {
  return "geometry=[{shape: gds, material: core, file: " + scratch.write("chip.gds", bytes).string() + ", " +
         keys + "}]";
}

Column smoothed_epsilon(const Overrides& overrides) {
  return run_on(*open_device(DeviceKind::cpu), layout_case, overrides).dataset("setup.h5", "epsilon");
}

/// The largest difference in epsilon between a layout and the polygons that it stands for.
double difference_from(const std::vector<std::string>& polygons, const std::string& cells,
                       const std::string& keys = "layer: 1", Overrides overrides = {}) {
  std::string drawn;
  for (const std::string& vertices : polygons)
    drawn += "{shape: polygon, material: core, vertices: [" + vertices + "]},";
  const Scratch scratch;
  overrides.push_back(gds_geometry(scratch, w::library(cells), keys));
  return largest_difference(smoothed_epsilon(overrides), smoothed_epsilon({"geometry=[" + drawn + "]"}));
}

std::string layout_error(const std::string& bytes, const std::string& keys = "layer: 1") {
  const Scratch scratch;
  return errors_of(layout_case, {gds_geometry(scratch, bytes, keys)});
}

/// The area of a layout's layer 1, in square database units.
double flattened_area(const std::string& bytes, int lines = 4000) {
  const gds::Library library = gds::parse_library(bytes);
  std::vector<std::unique_ptr<Shape>> parts;
  for (const Corners& corners : gds::flatten_layer(library, gds::top_cell(library), {1}).polygons)
    parts.push_back(make_polygon(corners, FillRule::nonzero));
  return area_by_cuts(*make_union(std::move(parts)), lines);
}

TEST(Gds, MirrorsMagnifiesAndTurnsThroughEveryLevel) {
  const std::string middle = w::cell("middle", w::place("tooth", {100, 0}, w::pose(0, 2, 90)));
  const std::string top = w::cell("top", w::place("middle", {-50, 100}, w::pose(w::mirrored, 1.5, -90)));
  EXPECT_LT(difference_from({"[-0.5, -0.5], [-2.3, -0.5], [-0.5, 0.4]"}, top + middle + tooth_cell), 1e-5);

  const std::string fixed =
      w::cell("middle", w::place("tooth", {100, 0}, w::pose(w::absolute_size_and_angle, 2, 90)));
  EXPECT_LT(difference_from({"[-0.5, -0.5], [-0.5, 0.7], [0.1, -0.5]"}, top + fixed + tooth_cell), 1e-5);
}

TEST(Gds, StepsAnArrayInItsParentsFrame) {
  const std::string top =
      w::cell("top", w::array("tooth", 2, 2, {0, 0, 200, 40, -60, 300}, w::pose(0, 1, 180)));
  EXPECT_LT(difference_from({"[0, 0], [-0.6, 0], [0, -0.3]", "[1, 0.2], [0.4, 0.2], [1, -0.1]",
                             "[-0.3, 1.5], [-0.9, 1.5], [-0.3, 1.2]", "[0.7, 1.7], [0.1, 1.7], [0.7, 1.4]"},
                            top + tooth_cell),
            1e-5);
}

TEST(Gds, ChoosesLayerDatatypeCellOffsetAndUnit) {
  const std::string cells = tooth_cell + w::cell("$$$CONTEXT_INFO$$$", w::place("top")) +
                            w::cell("top", w::boundary({0, 0, -90, 0, 0, -90}, 1, 7) + w::label("pin") +
                                               w::boundary({0, 0, 300, 0, 0, 300}, 2) + w::place("tooth"));
  const std::string own = "[0, 0], [-0.9, 0], [0, -0.9]";
  const std::string placed = "[0, 0], [0.6, 0], [0, 0.3]";
  EXPECT_LT(difference_from({own, placed}, cells), 1e-5);
  EXPECT_LT(difference_from({own}, cells, "layer: [1, 7]"), 1e-5);
  EXPECT_LT(difference_from({own}, cells, "layer: 1/7"), 1e-5);
  EXPECT_LT(difference_from({placed}, cells, "layer: u / 0"), 1e-5);
  EXPECT_LT(difference_from({own}, cells, "layer: core", {"params={u: 1, speed: 1, core: etch, etch: 1/7}"}),
            1e-5);
  EXPECT_LT(
      difference_from({"[1, 2], [1.6, 2], [1, 2.3]"}, cells, "layer: 1, cell: tooth, offset: [1 um, 2 um]",
                      {"units=si", "u=1e-6", "speed=c0"}),
      1e-5);
}

TEST(Gds, WarnsOfAnAbsentCellAndDrawsTheRest) {
  const std::string cells = tooth_cell + w::cell("top", w::place("coupler") + w::place("tooth"));
  EXPECT_LT(difference_from({"[0, 0], [0.6, 0], [0, 0.3]"}, cells), 1e-5);
  const Scratch scratch;
  EXPECT_THAT(warnings_of(layout_case, {gds_geometry(scratch, w::library(cells), "layer: 1")}),
              HasSubstr("not in the file, so nothing is drawn for them: 'coupler'"));
}

TEST(Gds, LeavesNoSeamBetweenPiecesThatAbutOrOverlap) {
  const std::string pieces =
      w::box(0, 0, 103, 57) + w::box(103, 0, 200, 57) + w::box(0, 57, 200, 90) + w::box(50, 20, 150, 70);
  EXPECT_LT(difference_from({"[0, 0], [2, 0], [2, 0.9], [0, 0.9]"}, w::cell("top", pieces)), 1e-5);
  EXPECT_LT(difference_from({"[0, -0.2], [2.2, -0.2], [2.2, 1], [1.8, 1], [1.8, 0.2], [0, 0.2]"},
                            w::cell("top", w::path({0, 0, 200, 0, 200, 0, 200, 100}, 40))),
            1e-5);
}

TEST(Gds, GivesPathsTheirEnds) {
  const auto area = [](const std::string& figure) {
    return flattened_area(w::library(w::cell("top", figure)));
  };
  // Two legs of 500, at an obtuse angle.
  const w::Numbers spine{0, 0, 300, 400, 800, 400};
  EXPECT_NEAR(area(w::path(spine, 100)), 100 * 1000, 50);
  EXPECT_NEAR(area(w::path(spine, 100, 1)), 100 * 1000 + std::numbers::pi * 50 * 50, 50);
  EXPECT_NEAR(area(w::path(spine, 100, 2)), 100 * 1100, 50);
  EXPECT_NEAR(area(w::path(spine, 100, 4, 30, -110)), 100 * 920, 50);
  EXPECT_NEAR(area(w::path(spine, 100, 4, -600, 0)), 100 * 400, 50);
  const std::string unscaled =
      w::cell("line", w::path(spine, -100)) + w::cell("top", w::place("line", {0, 0}, w::pose(0, 3, 30)));
  EXPECT_NEAR(flattened_area(w::library(unscaled)), 100 * 3000, 150);
}

TEST(Gds, SaysWhatIsWrongWithAFile) {
  const std::string sound = w::library(tooth_cell);
  EXPECT_THAT(layout_error("model: fdtd"), HasSubstr("not a GDSII file"));
  EXPECT_THAT(layout_error(sound.substr(0, sound.size() - 9)), HasSubstr("cut short"));
  EXPECT_THAT(layout_error(w::library(w::cell("top", w::record(0x0800)))), HasSubstr("damaged at byte"));
  EXPECT_THAT(layout_error(sound, "layer: 4"), HasSubstr("nothing on that layer; it has [1, 0]"));
  EXPECT_THAT(layout_error(sound, "layer: 1, cell: toth"), HasSubstr("did you mean 'tooth'?"));
  EXPECT_THAT(layout_error(w::library(tooth_cell + w::cell("other", ""))), HasSubstr("several top cells"));
  EXPECT_THAT(layout_error(w::library(w::cell("top", w::place("lost")))),
              HasSubstr("nothing is drawn for them: 'lost'"));
  EXPECT_THAT(layout_error(w::library(w::cell("top", w::place("top")))), HasSubstr("places itself"));
  const std::string cycle = w::cell("a", w::place("b")) + w::cell("b", w::place("a"));
  EXPECT_THAT(layout_error(w::library(cycle)), HasSubstr("places itself"));
  EXPECT_THAT(layout_error(w::library(cycle + w::cell("top", w::place("a")))), HasSubstr("places itself"));
}

TEST(Gds, RefusesWhatWouldExplodeAndSkipsItOnOtherLayers) {
  const auto tower = [](int levels, int copies) {
    std::string cells = w::cell("0", w::boundary({0, 0, 9, 0, 0, 9}, 2));
    for (int level = 1; level <= levels; ++level)
      cells += w::cell(std::to_string(level),
                       w::array(std::to_string(level - 1), copies, copies, {0, 0, 9, 0, 0, 9}));
    return w::library(cells + w::cell("top", w::place(std::to_string(levels)) + w::box(0, 0, 50, 50)));
  };
  EXPECT_THAT(layout_error(tower(50, 30000), "layer: 2"), HasSubstr("ten million corners"));
  EXPECT_EQ(layout_error(tower(50, 30000)), "");
  EXPECT_THAT(layout_error(tower(5000, 1)), HasSubstr("nested more than"));
}

TEST(Gds, ReadsOrRefusesEveryDamagedCopyOfAFile) {
  const std::string sound = w::library(
      tooth_cell +
      w::cell("line", w::path({0, 0, 50, 70, 20, 0}, -9, 1) + w::path({5, 5, 90, 5}, 8, 4, 3, -2)) +
      w::cell("top", w::box(0, 0, 7, 7) + w::label("pin") +
                         w::place("line", {3, 4}, w::pose(w::mirrored, 2, 33)) +
                         w::array("tooth", 2, 1, {0, 0, 200, 0, 0, 90})));
  std::mt19937 random(8);
  int refused = 0;
  constexpr int trials = 3000;
  for (int trial = 0; trial < trials; ++trial) {
    std::string bytes = sound;
    for (int change = 0; change <= trial % 3; ++change) {
      const std::size_t at = random() % bytes.size();
      if (trial % 5 == 0) bytes.insert(at, sound.substr(random() % sound.size(), 2 * (random() % 16)));
      if (trial % 5 == 1) bytes.erase(at, 2 * (random() % 8));
      if (trial % 5 > 1) bytes[at] = static_cast<char>(random());
    }
    try {
      EXPECT_GE(flattened_area(bytes, 4), 0) << trial;
    } catch (const gds::LayoutError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, trials / 4);
  EXPECT_LT(refused, trials);
}

}  // namespace
}  // namespace stencilsim
