// The preview and the strip of frames, as a run draws them into its folder.
#include "solver/run/run_pictures.hpp"

#include <gmock/gmock.h>

#include <fstream>

#include "kernels/dispatch.hpp"
#include "solver/output/frame_reader.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

constexpr const char* two_ramps = R"(
model: equations
grid: {cells: [12, 8], spacing: 1}
boundary: no-flux
fields:
  u: {rate: 1, initial: x}
  v: {rate: -v, initial: y}
snapshots: {every: 1}
time: {end: 10, method: euler, step: 0.25}
)";

class RunPictures : public testing::Test {
 protected:
  void SetUp() override {
    if (!pictures::can_draw()) GTEST_SKIP() << "this build has no Cairo";
  }

  void run(Earlier earlier, const Overrides& overrides = {}) {
    RunRequest request;
    request.warn = [&](const std::string& line) { warnings_ += line; };
    run_in_folder(read_for_cpu(two_ramps, overrides), *open_device(DeviceKind::cpu), {path(""), earlier},
                  request);
  }

  [[nodiscard]] std::filesystem::path path(const std::string& name) const {
    return scratch_.path() / "out" / name;
  }
  [[nodiscard]] std::string strip() const { return read_file(path(file_names::strip)); }

  [[nodiscard]] pictures::Figure strip_figure(const std::vector<double>& times,
                                              const Overrides& overrides = {}) const {
    const Folder folder({.path = path(""), .may_hold_results = true});
    return strip_of(read_for_cpu(two_ramps, overrides), folder, times).value().figure();
  }

  Scratch scratch_;
  std::string warnings_;
};

TEST_F(RunPictures, ThePreviewHasAPanelForEachFieldButNoneForALet) {
  const Case job = read_for_cpu(two_ramps, {"let={w: u * v}"});
  const std::unique_ptr<Device> device = open_device(DeviceKind::cpu);
  const Simulation simulation = job.problem->set_up(*device);
  const pictures::Figure figure = preview_of(job, *simulation.model, *device).value().figure();
  ASSERT_EQ(figure.panels.size(), 2U);
  EXPECT_EQ(figure.panels[0].bar.value().ruler.last, 11.5);
  EXPECT_EQ(figure.panels[1].bar.value().ruler.last, 7.5);
}

TEST_F(RunPictures, ARunThatDecaysEarlyShowsItsPulseAndKnowsItsEnd) {
  const Case job = read_for_cpu(R"(
model: fdtd
units: normalized
grid: {size: 6, spacing: 0.1}
sources: [{type: point, position: [3, 3], waveform: {type: gaussian, frequency: 1, bandwidth: 1}}]
time: {end: 1000, decay: 1e-6}
)");
  RunRequest request;
  std::map<double, double> fractions;
  request.progress = [&](const Progress& now) { fractions[now.summary.counters.time] = now.fraction; };
  const double end = run_in_folder(job, *open_device(DeviceKind::cpu), {path("")}, request).counters.time;
  ASSERT_LT(end, 50);
  for (const auto& [time, fraction] : fractions) EXPECT_NEAR(fraction, time / end, 0.5) << time;
  EXPECT_TRUE(std::filesystem::exists(path(file_names::frame(30))));
  const Folder folder({.path = path(""), .may_hold_results = true});
  const pictures::Figure figure = preview_of_pulse(job, folder, std::vector<double>(31)).value().figure();
  EXPECT_GT(figure.panels.at(0).bar.value().ruler.last, 0.1);
}

TEST_F(RunPictures, TheStripShowsTheStoredWindow) {
  const Overrides window{"snapshots={every: 5, min: [4, 2], stride: 2, compress: true}"};
  run(Earlier::refuse, window);
  const pictures::Figure figure = strip_figure({0, 5, 10}, window);
  ASSERT_EQ(figure.panels.size(), 6U);
  const pictures::Panel& last = figure.panels[2];
  EXPECT_EQ(last.title, "t = 10");
  EXPECT_EQ(last.raster.value().from, (pictures::Point{3.5, 1.5}));
  EXPECT_NEAR(last.bar.value().ruler.first, 4.5, 1e-4);
  EXPECT_NEAR(last.bar.value().ruler.last, 20.5, 1e-4);
}

TEST_F(RunPictures, AFrameIsReadAtEveryNthPoint) {
  run(Earlier::refuse);
  FrameFormat format = read_for_cpu(two_ramps).snapshots.value().format;
  const auto read = [&] { return read_frame_window(path(file_names::frame(0)), format, {1, 2, 4, {2, 2}}); };
  EXPECT_EQ(read(), (std::vector<Column>{{1.5, 5.5, 1.5, 5.5}, {2.5, 2.5, 6.5, 6.5}}));
  ++format.x.count;
  EXPECT_THROW(read(), OutputError);
}

TEST_F(RunPictures, TheStripOfAResumedRunEqualsThatOfAnUnbrokenOne) {
  run(Earlier::refuse);
  const std::string unbroken = strip();
  run(Earlier::replace, {"time.end=4"});
  EXPECT_FALSE(strip() == unbroken);
  run(Earlier::resume);
  EXPECT_TRUE(strip() == unbroken);
  run(Earlier::replace, {"snapshots=none"});
  EXPECT_FALSE(exists(path(file_names::strip)));
}

TEST_F(RunPictures, TheStripDoesWithoutFramesThatAreGoneOrDamaged) {
  run(Earlier::refuse, {"time.end=3"});
  remove(path(file_names::frame(0)));
  std::ofstream(path(file_names::frame(2))) << "mine";
  const pictures::Figure figure = strip_figure({0, 1, 2, 3});
  EXPECT_EQ(figure.columns, 2);
  EXPECT_EQ(figure.panels.at(0).title, "t = 1");
  EXPECT_EQ(figure.panels.at(1).title, "t = 3");
}

TEST_F(RunPictures, TheStripGivesWayToAFileOfTheUsers) {
  run(Earlier::refuse, {"time.end=4"});
  std::ofstream(path(file_names::strip)) << "mine";
  for (const Earlier earlier : {Earlier::resume, Earlier::replace}) {
    run(earlier);
    EXPECT_EQ(strip(), "mine");
    EXPECT_THAT(std::exchange(warnings_, ""), testing::HasSubstr("snapshots.png is not drawn"));
    EXPECT_THAT(read_file(path(file_names::summary)), testing::HasSubstr("snapshots.png is not drawn"));
  }
}

TEST_F(RunPictures, NoMonitorCanTakeTheNameOfTheStrip) {
  const std::string stem = std::filesystem::path(file_names::strip).stem();
  EXPECT_THAT(errors_of(two_ramps, {"monitors=[{type: probe, position: [1, 1], name: " + stem + "}]"}),
              testing::HasSubstr("another output file"));
}

}  // namespace
}  // namespace stencilsim
