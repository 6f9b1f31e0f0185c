// The example scripts, and the signals that batch systems send.
#include <gmock/gmock.h>
#include <sched.h>
#include <sys/wait.h>

#include <cstdlib>

#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using testing::HasSubstr;

/// Defines `await COMMAND...`, which gives up on the last background job after a minute.
const std::string await =
    R"(await() { for _ in $(seq 3000); do "$@" && return; sleep 0.02; done; kill -KILL $!; exit 9; })";

class Shell : public testing::Test {
 protected:
  /// $STENCILSIM is the program, and $scripts its scripts. What lies in bin/ hides the machine's commands.
  int run(const std::string& script) {
    static_cast<void>(scratch_.write("script", script));
    const std::string command =
        "cd '" + scratch_.path().string() +
        "' && PATH=$PWD/bin:$PATH CUDA_VISIBLE_DEVICES=-1 STENCILSIM='" STENCILSIM_PROGRAM
        "' scripts='" STENCILSIM_CONFIGS "/../scripts' bash -e script >stdout 2>stderr";
    return WEXITSTATUS(std::system(command.c_str()));
  }
  void add_command(const std::string& name, const std::string& script) const {
    permissions(scratch_.write("bin/" + name, "#!/bin/bash\n" + script), std::filesystem::perms::owner_all);
  }
  [[nodiscard]] std::string file(const std::string& name) const { return read_file(scratch_.path() / name); }

  void expect_the_whole_sweep() {
    ASSERT_EQ(run("$STENCILSIM sweep blend.yaml 'grid.cells=[24,20],[20,24]' -o whole"), 0);
    EXPECT_EQ(file("out/blend/energy.csv"), file("whole/energy.csv"));
  }

 private:
  Scratch scratch_;
  std::filesystem::path case_ = scratch_.write("blend.yaml", R"(model: cahn-hilliard
grid: {cells: 24, spacing: 1}
kappa: 1
initial: {value: 0, noise: 0.1}
monitors: [{type: energy, count: 3}]
snapshots: none
time: {end: 1}
)");
};

TEST_F(Shell, TheLoopGoesOnAfterABadValue) {
  EXPECT_EQ(run("$scripts/sweep-loop.sh blend.yaml kappa -1 3/2"), 1);
  EXPECT_EQ(file("stdout"), "kappa=-1: exit 2\nkappa=3/2: exit 0\n");
  EXPECT_THAT(file("out/kappa=3_2/summary.json"), HasSubstr("finished"));
}

TEST_F(Shell, ParallelJobsLeaveTheWholeSweep) {
  if (run("parallel --version | grep GNU") != 0) GTEST_SKIP() << "needs GNU parallel";
  ASSERT_EQ(run("$scripts/sweep-parallel.sh blend.yaml 'grid.cells=[24,20],[20,24]'"), 0) << file("stderr");
  expect_the_whole_sweep();
}

TEST_F(Shell, SlurmTasksQueueAgainUntilTheyLeaveTheWholeSweep) {
  add_command("scontrol", "echo \"$@\" >>requeued; touch again");
  add_command("sbatch", R"(last=${1#--array=0-}; shift
for task in $(seq 0 $last); do
  touch again
  while rm again 2>/dev/null; do SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=$task "$@" || exit; done
done)");
  ASSERT_EQ(run("MINUTES=1e-9 $scripts/sweep-slurm.sh blend.yaml 'grid.cells=[24,20],[20,24]'"), 0)
      << file("stderr");
  EXPECT_THAT(file("requeued"), HasSubstr("requeue 7_1"));
  expect_the_whole_sweep();
}

TEST_F(Shell, SlurmTasksShareOutMoreRunsThanAnArrayMayHave) {
  add_command("sbatch", "echo $1");
  ASSERT_EQ(run("$scripts/sweep-slurm.sh blend.yaml seed=1:2001:1"), 0);
  EXPECT_EQ(file("stdout"), "--array=0-999\n");
  ASSERT_EQ(run(R"(SLURM_ARRAY_TASK_ID=0 $scripts/sweep-slurm.sh blend.yaml seed=1:2001:1
grep finished out/blend/sweep.csv)"),
            0);
  EXPECT_EQ(file("stdout"), "0,1,finished\n1000,1001,finished\n2000,2001,finished\n");
}

TEST_F(Shell, ASlurmTaskThatIsTerminatedOutlastsItsCheckpoint) {
  add_command("scontrol", "echo requeued");
  EXPECT_EQ(run(await + R"(
SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=0 $scripts/sweep-slurm.sh blend.yaml seed=1,2 'time={method: euler, end: 1e9}' &
await test -e out/blend/0000/energy.csv
kill -TERM $!
wait $! || echo $?
ls out/blend/0000/checkpoint.h5)"),
            0);
  EXPECT_EQ(file("stdout"), "4\nout/blend/0000/checkpoint.h5\n");
}

TEST_F(Shell, ARunTypedInASlurmShellGoesAlone) {
  if (run("command -v script") != 0) GTEST_SKIP() << "needs script(1), for a terminal";
  ASSERT_EQ(run(R"(export SLURM_PTY_PORT=1 SLURM_TASK_PID=$$ SLURM_STEP_NUM_TASKS=2 PMIX_RANK=0
script -qec '"$STENCILSIM" blend.yaml' /dev/null </dev/null)"),
            0);
  EXPECT_THAT(file("out/blend/summary.json"), HasSubstr("\"ranks\": 1"));
}

TEST_F(Shell, BoundThreadsOfASweepHaveACoreEach) {
  if (cpu_set_t cores{}; sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) < 2)
    GTEST_SKIP() << "needs two cores";
  EXPECT_EQ(run(await + R"(
OMP_PROC_BIND=true $STENCILSIM sweep blend.yaml seed=1,2 'time={method: euler, end: 1e9}' --threads 2 &
await test -e out/blend/0000/energy.csv -a -e out/blend/0001/energy.csv
grep -h Cpus_allowed_list /proc/$!/task/*/status | sort -u | wc -l
kill -TERM $!
wait $!)"),
            4);
  EXPECT_EQ(file("stdout"), "2\n");
}

TEST_F(Shell, Usr1WritesACheckpointAndTermStops) {
  EXPECT_EQ(run(await + R"(
$STENCILSIM blend.yaml 'time={method: euler, end: 1e9}' checkpoint=none &
await test -e out/blend/energy.csv
kill -USR1 $!
await test -e out/blend/checkpoint.h5
cp out/blend/summary.json between.json
kill -TERM $!
wait $!)"),
            4);
  EXPECT_THAT(file("between.json"), HasSubstr("running"));
  EXPECT_THAT(file("out/blend/summary.json"), HasSubstr("stopped"));
}

}  // namespace
}  // namespace stencilsim
