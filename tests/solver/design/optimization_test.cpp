#include <gmock/gmock.h>

#include "solver/design/ascent.hpp"
#include "solver/models.hpp"
#include "tests/solver/design/junction.hpp"
#include "tests/support/case_runner.hpp"
#include "tests/support/thread_team.hpp"

namespace stencilsim {
namespace {

class Optimizations : public CaseTest {
 protected:
  void SetUp() override {
    CaseTest::SetUp();
    if (!design::can_ascend()) GTEST_SKIP() << "this build has no NLopt";
  }

  static Summary run_into(const Scratch& folder, const Overrides& overrides, const RunRequest& request = {},
                          Team& team = Team::alone()) {
    const auto device = open({.team = &team});
    const Case job =
        read_case(junction, "case.yaml", overrides, models(), [&]() -> Device& { return *device; });
    return run_in_folder(job, *device, {folder.path(), Earlier::resume}, request);
  }

  const Overrides short_search{"design.task=optimize", "design.iterations=8", "design.feature=0.2",
                               "time.end=30"};
};
INSTANTIATE_ON_TUNED_DEVICES(Optimizations);

TEST_P(Optimizations, FindTheQuarterWaveMirror) {
  const Results results = run(R"(model: fdtd
units: normalized
grid: {size: [4, 0.025], spacing: 0.025}
boundary: {x: pml, y: periodic}
materials: {high: {index: 2}}
design: {min: [1.5, 0], max: [2.375, 0.025], materials: [vacuum, high], maximize: in.backward, task: optimize, iterations: 60}
sources: [{type: plane-wave, from: [0.8, 0], to: [0.8, 0.025], direction: +x, waveform: {type: gaussian, frequency: 1}}]
monitors: [{name: in, type: port, from: [1, 0], to: [1, 0.025], frequencies: 1, relative_to: in}]
snapshots: none
time: {end: 200, decay: 1e-6}
)");
  // Three layers of a quarter wave and their two gaps fill the region. They have the admittance 2⁶.
  EXPECT_NEAR(results.summary.objective.value(), std::pow(63.0 / 65, 2), 0.01);
  EXPECT_EQ(std::ranges::count(results.dataset("design.h5", "density"), 1), 15);
}

TEST_P(Optimizations, GiveALayoutThatRunsAsTheirResultDoes) {
  const Results results = run(junction, short_search);
  const std::string layout = (results.folder->path() / "design.gds").string();
  const Results drawn =
      run(junction.substr(0, junction.find("design:")) + junction.substr(junction.find("sources:")),
          {"time.end=30", "geometry=[{shape: rectangle, min: [-9, -0.3], max: [9, 0.3], material: core}, "
                          "{shape: rectangle, min: [-0.4, -0.1], max: [0.3, 0.5], material: thin}, "
                          "{shape: gds, layer: 1, material: dense, file: '" +
                              layout + "'}]"});
  EXPECT_THAT(results.dataset("design.h5", "density"), testing::IsSupersetOf({0.0, 1.0}));
  EXPECT_LT(largest_difference(results.table("out").at("forward"), drawn.table("out").at("forward")), 1e-4);
}

TEST_P(Optimizations, EndWithTheSameBytesHoweverOftenTheyAreStopped) {
  for (const auto& [overrides, files] :
       {std::pair{short_search, std::vector{"history.csv", "design.h5", "out.csv"}},
        {{"design.task=gradient", "time.end=30"}, {"gradient.h5"}}}) {
    const Scratch whole;
    const Scratch broken;
    const Summary unbroken = run_into(whole, overrides);
    int calls = 1;
    // A deadline waits for some progress.
    while (run_into(broken, overrides, {.deadline = WallClock::now()}).status == "stopped")
      ASSERT_LT(++calls, 200);
    EXPECT_GT(calls, std::max<std::int64_t>(unbroken.iterations, 5));
    for (const char* file : files)
      EXPECT_EQ(read_file(broken.path() / file), read_file(whole.path() / file)) << file;
    EXPECT_EQ(run_into(broken, overrides).objective, unbroken.objective);
  }
}

TEST_P(Optimizations, ReplaceNothingIfTheyCannotStart) {
  const Results earlier = run(junction, {"time.end=30"});
  for (const std::string formula : {"sqrt(-out.forward)", "out.frequency"}) {
    const Case job =
        read_for_cpu(junction, {"design.task=optimize", "design.maximize=" + formula, "time.end=30"});
    EXPECT_THROW(run_in_folder(job, *open(), {earlier.folder->path(), Earlier::replace}), InputError);
    EXPECT_TRUE(exists(earlier.folder->path() / "design.h5"));
  }
}

TEST_P(Optimizations, WorkOnRanks) {
  const Results alone = run(junction, short_search);
  const Results shared{std::make_shared<Scratch>(), {}};
  on_ranks(2, [&](Team& team) { run_into(*shared.folder, short_search, {}, team); });
  EXPECT_LT(
      largest_difference(shared.table("history").at("objective"), alone.table("history").at("objective")),
      1e-6);
  EXPECT_EQ(shared.dataset("design.h5", "density"), alone.dataset("design.h5", "density"));
}

TEST_P(Optimizations, ImproveEachExample) {
  for (const auto& [name, floor] : {std::pair{"converter", 0.4},
                                    {"bend", 0.7},
                                    {"splitter", 0.7},
                                    {"demultiplexer", 0.3},
                                    {"metalens", 3.0}}) {
    const Results results = run_example(
        std::string("design_") + name,
        {"pixel=40 nm", "feature=120 nm", "design.task=optimize", "design.iterations=45", "time.decay=1e-4"});
    EXPECT_GT(results.summary.objective.value(), floor) << name;
    EXPECT_LT(results.table("history").at("objective").front(), floor / 2) << name;
  }
}

}  // namespace
}  // namespace stencilsim
