#include "solver/sweep/sweep.hpp"

#include <gmock/gmock.h>

#include "kernels/dispatch.hpp"
#include "solver/models.hpp"
#include "solver/output/file_list.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim::sweep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string pipe = R"(model: fdtd
params: {radius: 4 mm, depth: 2 * radius}
grid: {cells: 48, spacing: 1 mm}
materials: {"=sand": {epsilon: 6}}
geometry: [{shape: circle, center: [24 mm, 12 mm + depth], radius: radius, material: pec}]
sources: [{type: point, position: [20 mm, 34 mm], waveform: {type: ricker, frequency: 10 GHz}}]
monitors: [{type: probe, position: [26 mm, 34 mm], count: 3}]
time: {steps: 150}
)";

Plan plan_of(const Overrides& words, const std::string& more = "") {
  return {pipe + more, "pipe.yaml", words, true, models()};
}

std::vector<std::string> values_of(const std::string& word) {
  const Axis axis = plan_of({word}).axes().at(0);
  std::vector<std::string> values(axis.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = axis.value(i);
  return values;
}

TEST(SweepPlan, SplitsValuesOutsideBracketsAndWritesRangesAsPeopleWould) {
  EXPECT_THAT(values_of("grid.cells=[1,2], min(3,4),'a,b'"), ElementsAre("[1,2]", "min(3,4)", "'a,b'"));
  EXPECT_THAT(values_of("radius=-0.3:0.1:0.1"), ElementsAre("-0.3", "-0.2", "-0.1", "0", "0.1"));
  EXPECT_THAT(values_of("radius=3mm:0.001:-1 mm,9"), ElementsAre("3 mm", "2 mm", "1 mm", "9"));
  EXPECT_TRUE(plan_of({"radius=1>0?2:3", "time={steps: 3, courant: 0.5}"}).axes().empty());
  for (const char* word :
       {"radius=1:2", "radius=1:2:0", "radius=2:1:1", "radius=1,,2", "radius=1mm:2ns:1", "radius=0:1:1e-9"})
    EXPECT_THROW(plan_of({word}), InputError) << word;
  EXPECT_THROW(plan_of({"radius=1,2", "params.radius=3"}), InputError);
  EXPECT_THAT([] { plan_of({"radius=1:2000:1", "depth=1:2000:1"}); },
              ThrowsMessage<InputError>(HasSubstr("the most is")));
}

TEST(SweepPlan, AWordReplacesTheCasesOwnAxisOfItsKey) {
  const std::string own = "sweep:\n  radius: {from: 1 mm, to: 3 mm, count: 3}\n  sources.0.position: [[0.02, "
                          "0.03], [0.021, 0.03]]\n";
  EXPECT_EQ(plan_of({}, own).size(), 6);
  EXPECT_EQ(plan_of({"radius=2mm"}, own).size(), 2);
  EXPECT_EQ(plan_of({"sweep=none"}, own).size(), 1);
  EXPECT_THAT(plan_of({"depth=radius,2*radius"}, own).cells(11),
              ElementsAre("0.003", "[0.021, 0.03]", "0.006"));
  EXPECT_THAT([] { plan_of({}, "sweep: {radius: {from: 1, to: 2, setp: 1}}"); },
              ThrowsMessage<InputError>(HasSubstr("pipe.yaml:9:34: error: unknown key 'setp'")));
}

TEST(SweepPlan, KeepsNamesThatLookLikeNumbers) {
  const Plan plan = plan_of({"materials={'007': {epsilon: 2}, radius: {epsilon: 3}}",
                             "geometry.0.material=pec,007,radius", "time.steps=007,2*4"});
  EXPECT_THAT(plan.cells(2), ElementsAre("007", "7"));
  EXPECT_THAT(plan.cells(5), ElementsAre("radius", "8"));
}

class Sweep : public CaseTest {
 protected:
  Tally sweep(const Overrides& words, Earlier earlier = Earlier::refuse,
              std::optional<std::size_t> index = {}, bool is_late = false) {
    Request request{.folder = {scratch_.path(), earlier}, .index = index, .threads = is_late ? 1 : 2};
    if (is_late) request.run.deadline = WallClock::now();
    request.open_device = [](const DeviceOptions& options) { return open_device(GetParam(), options); };
    return run_sweep(plan_of(words), request);
  }
  [[nodiscard]] std::string file(const std::string& name) const { return read_file(scratch_.path() / name); }
  [[nodiscard]] bool has(const std::string& name) const { return exists(scratch_.path() / name); }
  [[nodiscard]] const Scratch& scratch() const { return scratch_; }

 private:
  Scratch scratch_;
};

TEST_P(Sweep, EachRunEqualsTheSingleOneAndTextStaysText) {
  EXPECT_EQ(sweep({"polarization=tm,te", "geometry.0.material==sand,pec", "radius=5mm"}).finished, 4);
  EXPECT_EQ(file("0003/probe.csv"),
            read_file(run(pipe, {"polarization=te", "radius=5mm"}).folder->path() / "probe.csv"));
  EXPECT_FALSE(has("0003/fields.xdmf"));
  EXPECT_THAT(file("probe.csv"),
              testing::AllOf(testing::StartsWith(
                                 "index,polarization,geometry.0.material,time,ez,hz\n0,tm,'=sand,0,0,\n"),
                             HasSubstr("\n3,te,pec,0,,0\n")));
}

TEST_P(Sweep, CallsThatAreOutOfTimeStillFinishItBitByBit) {
  const Overrides words{"radius=3mm:5mm:1mm"};
  EXPECT_GT(sweep(words, Earlier::resume, {}, true).left(), 0);
  EXPECT_THAT(file("sweep.csv"), HasSubstr(",stopped\n"));
  EXPECT_FALSE(has("probe.csv"));
  for (int calls = 0; sweep(words, Earlier::resume, {}, true).left() > 0;) ASSERT_LT(++calls, 100);
  const std::string in_pieces = file("probe.csv");
  sweep(words, Earlier::replace);
  EXPECT_EQ(file("probe.csv"), in_pieces);
}

TEST_P(Sweep, ARunThatDoesNotFitFailsAloneAlsoByIndex) {
  const Overrides words{"grid.cells=3e6,48"};
  EXPECT_EQ(sweep(words, Earlier::refuse, 0).failed, 1);
  EXPECT_TRUE(sweep(words, Earlier::refuse, 1).is_gathered);
  EXPECT_EQ(file("sweep.csv"), "index,grid.cells,status\n0,3000000,failed\n1,48,finished\n");
}

TEST_P(Sweep, AnotherSweepNeedsForceWhichLeavesOnlyTheUsersFiles) {
  sweep({"radius=3mm,4mm,5mm"});
  const auto notes = scratch().write("0001/notes.txt", "mine");
  EXPECT_THROW(sweep({"radius=3mm,4mm,5mm"}), InputError);
  EXPECT_THROW(sweep({"radius=3mm,6mm"}, Earlier::resume), InputError);
  EXPECT_THROW(sweep({"radius=3mm,6mm"}, Earlier::refuse, 1), InputError);
  sweep({"radius=2mm:2mm:1mm"}, Earlier::replace);
  EXPECT_FALSE(has("0002") || has("0001/probe.csv"));
  EXPECT_EQ(read_file(notes), "mine");
}

TEST_P(Sweep, RepeatsNoHeading) {
  Request request{.folder = {scratch().path()}};
  request.open_device = [](const DeviceOptions& options) { return open_device(GetParam(), options); };
  std::string text = pipe;
  text.insert(text.find("radius"), "index: 1, ez: 1, status: 1, ");
  run_sweep({text,
             "pipe.yaml",
             {"index=1:1:1", "ez=2:2:1", "status=3:3:1", "time={steps: 3},{steps: 4}"},
             true,
             models()},
            request);
  EXPECT_THAT(file("sweep.csv"), testing::StartsWith("index,params.index,ez,params.status,time,status\n"));
  EXPECT_THAT(file("probe.csv"), testing::StartsWith("index,params.index,params.ez,status,.time,time,ez\n"));
}

TEST_P(Sweep, CallsByIndexNeverStackRunsOfTwoCases) {
  const std::string axis = "radius=3mm,4mm";
  const Overrides edited{axis, "sources.0.amplitude=2"};
  sweep({axis}, Earlier::resume, 0);
  EXPECT_THAT([&] { sweep(edited, Earlier::resume, 1); },
              ThrowsMessage<InputError>(HasSubstr("amplitude is 2")));
  EXPECT_FALSE(sweep(edited, Earlier::replace, 1).is_gathered);
  EXPECT_EQ(file("sweep.csv"), "index,radius,status\n0,0.003,pending\n1,0.004,finished\n");
  EXPECT_TRUE(sweep(edited, Earlier::replace, 0).is_gathered);

  Overrides longer = edited;
  longer.emplace_back("time.steps=160");
  EXPECT_FALSE(sweep(longer, Earlier::resume, 0).is_gathered || has("probe.csv"));
  EXPECT_TRUE(sweep(longer, Earlier::resume, 1).is_gathered && has("probe.csv"));
}

TEST_P(Sweep, ACallByIndexKeepsTheOtherRunsWhenValuesAreAppendedAndRefusesOtherValues) {
  const std::string second = "sources.0.amplitude=1,2";
  sweep({"radius=3mm:3mm:1mm", second});
  const std::string stacked = file("probe.csv");
  for (const Overrides& other :
       {Overrides{"radius=2mm,3mm", second}, {"radius=3mm:3mm:1mm", second + ",3"}, {second}}) {
    EXPECT_THAT([&] { sweep(other, Earlier::replace, 1); },
                ThrowsMessage<InputError>(HasSubstr("--index replaces no run but its own")));
  }
  EXPECT_EQ(file("probe.csv"), stacked);

  const Overrides longer{"radius=3mm:4mm:1mm", second};
  EXPECT_THROW(sweep(longer, Earlier::resume, 2), InputError);
  EXPECT_FALSE(sweep(longer, Earlier::replace, 2).is_gathered || has("probe.csv"));
  EXPECT_TRUE(sweep(longer, Earlier::replace, 3).is_gathered);
  EXPECT_THAT(file("probe.csv"), testing::AllOf(testing::StartsWith(stacked), HasSubstr("\n3,0.004,2,")));
}

TEST_P(Sweep, AnAppendedRunIsNotStackedWithRunsOfAnotherOrAnUnknownCase) {
  sweep({"radius=3mm,4mm"});
  remove(scratch().path() / "0001/case.yaml");
  EXPECT_FALSE(sweep({"radius=3mm,4mm,5mm", "sources.0.amplitude=2"}, Earlier::replace, 2).is_gathered);
  EXPECT_EQ(file("sweep.csv"), "index,radius,status\n0,0.003,pending\n1,0.004,pending\n2,0.005,finished\n");
  EXPECT_TRUE(has("0000/probe.csv") && has("0001/probe.csv"));
}

TEST_P(Sweep, ARunSparesTheFileThatAnotherReads) {
  const Overrides words{"sources.0.waveform={type: ricker, frequency: 10 GHz},{type: samples, file: " +
                        (scratch().path() / "0000/probe.csv").string() + "}"};
  sweep(words, Earlier::refuse, 0);
  for (const std::optional<std::size_t> index : {std::optional<std::size_t>(0), {}}) {
    EXPECT_THAT(
        [&] { sweep(words, Earlier::replace, index); },
        ThrowsMessage<InputError>(HasSubstr("probe.csv, which this run would write. The case reads it")));
  }
}

TEST_P(Sweep, ForceLeavesABackupOfHardLinksWhole) {
  namespace fs = std::filesystem;
  sweep({"radius=3mm,4mm"});
  const Scratch backup;
  fs::copy(scratch().path(), backup.path(),
           fs::copy_options::recursive | fs::copy_options::create_hard_links);
  sweep({"radius=5mm,6mm"}, Earlier::replace);
  EXPECT_TRUE(FileList(backup.path()).is_own("sweep.csv"));
  EXPECT_TRUE(FileList(backup.path() / "0001").is_own("probe.csv"));
}

TEST_P(Sweep, ACallByIndexLooksOnlyAtRunsThatAreNotKnownToHaveEnded) {
  const Overrides words{"geometry.0.material==sand,pec", "sources.0.position=[0.02, 0.03],[0.03, 0.03]"};
  sweep(words, Earlier::refuse, 0);
  // Only the call that ends the sweep would notice that this summary is missing.
  remove(scratch().path() / "0000/summary.json");
  sweep(words, Earlier::refuse, 2);
  EXPECT_THAT(file("sweep.csv"),
              HasSubstr("\n0,'=sand,\"[0.02, 0.03]\",finished\n1,'=sand,\"[0.03, 0.03]\",pending\n"
                        "2,pec,\"[0.02, 0.03]\",finished\n"));
  sweep(words, Earlier::refuse, 1);
  EXPECT_FALSE(sweep(words, Earlier::refuse, 3).is_gathered);
}

TEST_P(Sweep, ForceLeavesTablesThatTheUserHasPutInPlaceOfItsOwn) {
  sweep({"radius=3mm,4mm"});
  for (const char* name : {"probe.csv", "0001/probe.csv"}) static_cast<void>(scratch().write(name, "mine"));
  EXPECT_THROW(sweep({"radius=3mm,4mm"}, Earlier::replace), InputError);
  sweep({"radius=3mm,4mm", "monitors.0.name=other"}, Earlier::replace);
  EXPECT_EQ(file("probe.csv") + file("0001/probe.csv"), "minemine");
}

INSTANTIATE_ON_TUNED_DEVICES(Sweep);

}  // namespace
}  // namespace stencilsim::sweep
