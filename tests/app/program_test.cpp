// The program as a shell sees it: exit statuses, messages and files.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>

#include "solver/pictures/figure.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using testing::HasSubstr;

class Program : public testing::Test {
 protected:
  /// Runs in the scratch folder, with every GPU hidden. `before` is shell text.
  int run(const std::string& arguments, const std::string& before = "") {
    const std::string command = "cd '" + scratch_.path().string() + "' && " + before +
                                " CUDA_VISIBLE_DEVICES=-1 '" STENCILSIM_PROGRAM "' " + arguments +
                                " >stdout 2>stderr";
    return WEXITSTATUS(std::system(command.c_str()));
  }
  [[nodiscard]] std::string file(const std::string& name) const { return read_file(scratch_.path() / name); }
  [[nodiscard]] bool wrote_anything() const { return exists(scratch_.path() / "out"); }

 private:
  Scratch scratch_;
  std::filesystem::path case_ = scratch_.write("wave.yaml", R"(model: fdtd
grid: {cells: 200, spacing: 1 mm}
sources: [{type: point, position: [0.1, 0.1], waveform: {type: ricker, frequency: 5 GHz}}]
snapshots: {count: 3}
time: {steps: 200}
)");
};

TEST_F(Program, RunsIntoTheDefaultFolderOnceAndAgainWithForce) {
  EXPECT_EQ(run("wave.yaml"), 0);
  EXPECT_THAT(file("stderr"), testing::AllOf(HasSubstr("on cpu"), HasSubstr("out/wave/fields.xdmf")));
  EXPECT_EQ(run("wave.yaml"), 2);
  EXPECT_EQ(run("wave.yaml time.steps=7 --force --quiet --json --threads 1"), 0);
  EXPECT_EQ(file("stderr"), "");
  EXPECT_EQ(file("stdout"), file("out/wave/summary.json"));
  EXPECT_THAT(file("stdout"), HasSubstr("\"steps\": 7,"));
}

TEST_F(Program, ChecksACaseAndWritesNothing) {
  EXPECT_EQ(run("check wave.yaml"), 0);
  EXPECT_THAT(file("stderr"), testing::Not(HasSubstr("using the CPU")));
  EXPECT_THAT(file("stdout"), testing::AllOf(HasSubstr("200 x 200, each 1 mm"), HasSubstr("200 steps"),
                                             HasSubstr("cells per wavelength"), HasSubstr("for 3 frames")));
  EXPECT_EQ(run("check wave.yaml 'sweep={time.steps: [1, 2, 3]}'"), 0);
  EXPECT_THAT(file("stdout"), HasSubstr("3 runs"));
  EXPECT_EQ(run("check wave.yaml 'sweep={sources.0.position: [[0, 0], [9, 9], [0, 0]]}'"), 2);
  EXPECT_THAT(file("stderr"), HasSubstr("in run 0001"));
  EXPECT_FALSE(wrote_anything());
}

TEST_F(Program, ChecksWhatOnlyTheSetUpShows) {
  const std::string check = "check " STENCILSIM_CONFIGS "/pfhub_1c.yaml ";
  EXPECT_EQ(run(check + "'monitors=[{type: probe, position: [50, 10]}]'"), 2);
  EXPECT_THAT(file("stderr"), HasSubstr("outside the domain"));
  EXPECT_EQ(run(check + "time.method=euler time.step=1"), 2);
  EXPECT_THAT(file("stderr"), HasSubstr("unstable"));
  EXPECT_EQ(run(check + "kappa=0.1"), 0);
  EXPECT_THAT(file("stderr"), HasSubstr("too coarse"));
}

TEST_F(Program, EndsWithItsResultsAndItsPictures) {
  const std::string probe = " 'monitors=[{name: near, type: probe, position: [0.11, 0.1]}]' time.steps=50";
  EXPECT_EQ(run("wave.yaml" + probe), 0);
  EXPECT_THAT(file("stderr"), HasSubstr("near.csv: ez peaks with"));
  EXPECT_THAT(file("stderr"), HasSubstr(pictures::can_draw() ? "out/wave/near.png" : "no Cairo"));
  EXPECT_EQ(run("sweep wave.yaml grid.spacing=1mm,2mm -o swept" + probe), 0);
  EXPECT_THAT(file("stderr"), HasSubstr(pictures::can_draw() ? "swept/near.png" : "no Cairo"));
}

TEST_F(Program, PrintsExamplesAndKeys) {
  EXPECT_EQ(run("new"), 0);
  EXPECT_THAT(file("stdout"), testing::ContainsRegex("\nspinodal +Spinodal decomposition"));
  EXPECT_EQ(run("new spinodal"), 0);
  EXPECT_EQ(file("stdout"), read_file(STENCILSIM_CONFIGS "/spinodal.yaml"));
  EXPECT_EQ(run("keys time.courant"), 0);
  EXPECT_THAT(file("stdout"), HasSubstr("default: 0.99"));
  EXPECT_EQ(run("keys --schema"), 0);
  EXPECT_THAT(file("stdout"), HasSubstr("json-schema.org"));
}

TEST_F(Program, RefusesBadInputAndWritesNothing) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"", "CASE"},
      {"missing.yaml", "missing.yaml"},
      {"chek wave.yaml", "did you mean 'check'"},
      {"wave.yaml --device gpu", "--device"},
      {"wave.yaml --threads 0", "--threads"},
      {"new spinodel", "did you mean 'spinodal'"},
      {"keys grid.spcing", "did you mean 'spacing'"},
      {"wave.yaml --gpu-memory 512", "with its unit"},
      {"wave.yaml --resume --force", "excludes"},
      {"wave.yaml --max-minutes 0", "--max-minutes"},
      {"sweep wave.yaml time.steps=1,2 --index -1", "--index"},
      {"sweep wave.yaml time.steps=1,2 --index 2", "--index"},
      {"sweep wave.yaml time.steps=1,0", "in run 0001"},
      {"wave.yaml -o wave.yaml", "a file has that name"},
      {"wave.yaml grid.spacing=-1", "grid.spacing"}};
  for (const auto& [arguments, cause] : cases) {
    EXPECT_EQ(run(arguments), 2) << arguments;
    EXPECT_THAT(file("stderr"), HasSubstr(cause));
  }
  EXPECT_FALSE(wrote_anything());
}

TEST_F(Program, FailsWithoutTheGpuOrTheMemoryThatItNeeds) {
  EXPECT_EQ(run("wave.yaml --device cuda"), 1);
  EXPECT_THAT(file("stderr"), HasSubstr("GPU"));
  EXPECT_EQ(run("wave.yaml grid.cells=3e6"), 1);
  EXPECT_THAT(file("stderr"), HasSubstr("3000000 x 3000000 cells needs"));
  EXPECT_FALSE(wrote_anything());
}

TEST_F(Program, ReportsABlowUp) {
  EXPECT_EQ(run("wave.yaml sources.0.amplitude=1e38"), 3);
  EXPECT_THAT(file("out/wave/summary.json"), HasSubstr("\"status\": \"diverged\""));
}

TEST_F(Program, ReportsAFrameThatDoesNotFitOnTheDisk) {
  EXPECT_EQ(run("wave.yaml", "ulimit -f 100 &&"), 1);
  EXPECT_THAT(file("stderr"), testing::AllOf(HasSubstr("cannot write out/wave/setup.h5"),
                                             testing::Not(HasSubstr("HDF5-DIAG"))));
  EXPECT_THAT(file("out/wave/summary.json"), HasSubstr("\"status\": \"failed\""));
}

TEST_F(Program, WritesMoreTablesThanItMayOpenFiles) {
  std::string probes;
  for (int i = 0; i < 24; ++i)
    probes += fmt::format("{{name: p{}, type: probe, position: [0.1, 0.1], count: 2}},", i);
  EXPECT_EQ(run("wave.yaml time.steps=1 snapshots=none 'monitors=[" + probes + "]'", "ulimit -n 20 &&"), 0);
  EXPECT_EQ(std::ranges::count(file("out/wave/p23.csv"), '\n'), 3);
}

TEST_F(Program, FailsIfItsAnswerIsLost) {
  for (const char* arguments :
       {"wave.yaml time.steps=1 --json", "sweep wave.yaml time.steps=1,2 --count",
        "sweep wave.yaml time.steps=1,2 --json -o swept", "check wave.yaml", "--version"}) {
    EXPECT_EQ(run(arguments, "ln -sf /dev/full stdout &&"), 1) << arguments;
    EXPECT_THAT(file("stderr"), HasSubstr("cannot write to standard output"));
  }
}

TEST_F(Program, WaitsForNoOtherRankWhereThereIsNothingToShare) {
  const std::string launcher = "SLURM_STEP_NUM_TASKS=2 PMIX_RANK=";
  for (const char* arguments :
       {"--version", "sweep --help", "new", "sweep wave.yaml time.steps=1,2 --count"}) {
    EXPECT_EQ(run(arguments, launcher + "0"), 0) << arguments;
    EXPECT_NE(file("stdout"), "");
    EXPECT_EQ(run(arguments, launcher + "1"), 0) << arguments;
    EXPECT_EQ(file("stdout"), "");
  }
}

class Ranks : public Program {
 protected:
  void SetUp() override {
    if (std::string_view(STENCILSIM_MPIRUN).empty()) GTEST_SKIP() << "this build has no MPI";
  }
  int run_on(int ranks, const std::string& arguments, const std::string& before = "") {
    return run(
        arguments,
        before +
            " OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "
            "timeout 100 '" STENCILSIM_MPIRUN "' -n " +
            std::to_string(ranks) + " env");
  }
  [[nodiscard]] int times_said(const std::string& words) const {
    const std::string said = file("stderr");
    int count = 0;
    for (auto at = said.find(words); at != std::string::npos; at = said.find(words, at + 1)) ++count;
    return count;
  }
};

TEST_F(Ranks, ShareAGridAndASweep) {
  ASSERT_EQ(run("wave.yaml -o alone"), 0);
  ASSERT_EQ(run_on(3, "wave.yaml --json"), 0);
  EXPECT_THAT(file("stdout"), HasSubstr("\"ranks\": 3"));
  EXPECT_EQ(file("stdout"), file("out/wave/summary.json"));
  EXPECT_TRUE(file("out/wave/snapshots/000002.h5") == file("alone/snapshots/000002.h5"));
  EXPECT_EQ(run_on(2, "sweep wave.yaml sources.0.amplitude=1,1e38,1 -o swept"), 1);
  EXPECT_EQ(times_said("2 of 3 runs finished"), 1);
  EXPECT_THAT(file("swept/sweep.csv"), HasSubstr("diverged"));
}

TEST_F(Ranks, GoOnFromACheckpointOfOthers) {
  const std::string blend =
      STENCILSIM_CONFIGS "/spinodal.yaml grid.cells=50 'snapshots={every: 1}' monitors=[] --resume ";
  ASSERT_EQ(run(blend + "time.end=2 -o alone"), 0);
  ASSERT_EQ(run(blend + "time.end=1 -o shared"), 0);
  ASSERT_EQ(run_on(2, blend + "time.end=2 -o shared"), 0);
  EXPECT_THAT(file("stderr"), HasSubstr("resuming after t = 1"));
  EXPECT_TRUE(file("shared/snapshots/000002.h5") == file("alone/snapshots/000002.h5"));
}

TEST_F(Ranks, EndTogetherWithOneMessage) {
  EXPECT_EQ(run_on(3, "wave.yaml grid.spacing=-1"), 2);
  EXPECT_EQ(times_said("grid.spacing must"), 1);
  EXPECT_EQ(run_on(3, "wave.yaml sources.0.amplitude=1e38"), 3);
  EXPECT_EQ(times_said("stencilsim: error"), 1);
  EXPECT_THAT(file("out/wave/summary.json"), HasSubstr("diverged"));
  // Only the leader sees that the folder is taken.
  EXPECT_EQ(run_on(3, "wave.yaml"), 2);
  EXPECT_EQ(times_said("--force"), 1);
}

}  // namespace
}  // namespace stencilsim
