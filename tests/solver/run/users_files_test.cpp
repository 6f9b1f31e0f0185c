// Nothing that the program did not write, and nothing that a case reads, is deleted or overwritten.
#include <gmock/gmock.h>

#include <fstream>

#include "kernels/dispatch.hpp"
#include "solver/run/folder_sink.hpp"
#include "solver/run/run.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string small_blend = R"(model: cahn-hilliard
grid: {cells: [12, 10], spacing: 1}
kappa: 1
initial: {value: 0.1, noise: 0.2}
monitors: [{type: energy, every: 1}]
snapshots: {every: 2}
time: {end: 4}
)";

class UsersFiles : public testing::Test {
 protected:
  using Contents = std::map<fs::path, std::string>;

  Summary run(Earlier earlier, const Overrides& overrides = {}, const std::string& yaml = small_blend) {
    const RunRequest request = std::exchange(next_, {});
    const Case job = read_for_cpu(yaml, overrides);
    const std::unique_ptr<Device> device = open_device(DeviceKind::cpu);
    FolderSink sink(job, device->team(), {folder(), earlier}, request);
    Summary summary = run_case(job, *device, sink, request);
    last_folder_ = sink.path();
    return summary;
  }

  /// Calls `act` during the next run, once its first rows are out.
  void meanwhile(std::function<void()> act) {
    next_.progress = [act = std::move(act), is_done = false](const Progress& progress) mutable {
      if (progress.fraction > 0.3 && !std::exchange(is_done, true)) act();
    };
  }

  void expect_refusal(Earlier earlier, const Overrides& overrides, const std::string& cause,
                      const std::string& yaml = small_blend) {
    const Contents before = contents();
    EXPECT_THAT([&] { run(earlier, overrides, yaml); }, ThrowsMessage<InputError>(HasSubstr(cause)));
    EXPECT_TRUE(contents() == before) << cause;
  }

  [[nodiscard]] Contents contents() const {
    Contents found;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder()))
      found[entry.path()] = entry.is_regular_file() ? read_file(entry.path()) : "";
    return found;
  }

  void remove_all_visible() const {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder())) {
      if (!entry.path().filename().native().starts_with('.')) remove_all(entry.path());
    }
  }

  /// Copies a folder that version 1.0.0 wrote, and returns the text of its case.
  [[nodiscard]] std::string copy_folder_of_format_1() const {
    remove_all(folder());
    fs::copy(STENCILSIM_FIXTURES "/format-1/cahn-hilliard", folder(), fs::copy_options::recursive);
    return file("case.yaml");
  }

  [[nodiscard]] fs::path folder() const { return scratch_.path() / "out"; }
  [[nodiscard]] std::string file(const std::string& name) const { return read_file(folder() / name); }
  void write(const std::string& name, const std::string& text) const {
    std::ofstream(folder() / name) << text;
  }

  Scratch scratch_;
  RunRequest next_;
  /// Where the folder of the last run lay when that ended.
  fs::path last_folder_;
};

const std::string look_alike = "time,free_energy,mass,min,max\n0,1,2,3,4\n";

TEST_F(UsersFiles, ThatTakeTheNamesOfDeletedResultsStay) {
  for (const Earlier earlier : {Earlier::refuse, Earlier::replace, Earlier::resume}) {
    remove_all(folder());
    run(Earlier::refuse);
    remove_all_visible();
    write("energy.csv", look_alike);
    write("case.yaml", "# mine\n");
    expect_refusal(earlier, {}, "energy.csv");
    run(earlier, {"monitors.0.name=other"});
    EXPECT_EQ(file("energy.csv"), look_alike);
    EXPECT_EQ(file("case.yaml"), "# mine\n");
  }
}

TEST_F(UsersFiles, IncludeResultsThatTheUserHasChanged) {
  run(Earlier::refuse);
  for (const char* name :
       {"energy.csv", "summary.json", "fields.xdmf", "snapshots/000001.h5", "checkpoint.h5"}) {
    const std::string original = file(name);
    write(name, '#' + original.substr(1));
    expect_refusal(Earlier::replace, {}, name);
    write(name, original);
  }
  std::ofstream(folder() / "energy.csv", std::ios::app) << "# a note\n";
  expect_refusal(Earlier::resume, {"time.end=6"}, "energy.csv");
}

TEST_F(UsersFiles, DoNotIncludeACopyOfTheFolderOrACheckpointThatIsCutShort) {
  run(Earlier::refuse);
  rename(folder(), scratch_.path() / "original");
  fs::copy(scratch_.path() / "original", folder(), fs::copy_options::recursive);
  EXPECT_EQ(run(Earlier::resume, {"time.end=6"}).counters.time, 6);
  resize_file(folder() / file_names::checkpoint, 500);
  run(Earlier::replace, {"snapshots=none", "checkpoint=none"});
  EXPECT_FALSE(exists(folder() / file_names::checkpoint) || exists(folder() / file_names::frames));
}

TEST_F(UsersFiles, IncludeALargeFrameWithOneByteChangedButNotItsCopy) {
  const Overrides large{"grid.cells=512", "time.end=1e-3", "snapshots={count: 2}", "checkpoint=none"};
  run(Earlier::refuse, large);
  const std::string name = file_names::frame(1);
  const std::string original = file(name);
  const fs::file_time_type later = last_write_time(folder() / name) + std::chrono::seconds(2);
  const Checksum samples = Checksum::of_samples(folder() / name);
  for (const std::size_t place : {std::size_t{20'000}, original.size() - 20'000}) {
    std::string edited = original;
    edited[place] ^= 1;
    write(name, edited);
    last_write_time(folder() / name, later);
    ASSERT_EQ(Checksum::of_samples(folder() / name), samples);
    expect_refusal(Earlier::replace, large, name);
  }
  write(name, original);
  last_write_time(folder() / name, later);
  run(Earlier::replace, {"snapshots=none"});
  EXPECT_FALSE(exists(folder() / name));
}

TEST_F(UsersFiles, IncludeTheFileBehindALinkedTable) {
  run(Earlier::refuse);
  const std::string table = file("energy.csv");
  rename(folder() / "energy.csv", scratch_.path() / "kept.csv");
  create_symlink("../kept.csv", folder() / "energy.csv");
  run(Earlier::resume, {"time.end=6"});
  EXPECT_EQ(read_file(scratch_.path() / "kept.csv"), table);
  EXPECT_THAT(file("energy.csv"), testing::AllOf(testing::StartsWith(table), HasSubstr("\n6,")));
}

TEST_F(UsersFiles, IncludeABackupOfHardLinks) {
  const fs::path backup = scratch_.path() / "backup";
  run(Earlier::refuse);
  for (const Earlier earlier : {Earlier::resume, Earlier::replace}) {
    const Contents before = contents();
    fs::copy(folder(), backup, fs::copy_options::recursive | fs::copy_options::create_hard_links);
    meanwhile([&] { EXPECT_THROW(Folder({folder(), {}, true}), InputError) << "the lock is lost"; });
    run(earlier, {"time.end=6"});
    remove_all(folder());
    rename(backup, folder());
    EXPECT_TRUE(contents() == before);
  }
  EXPECT_EQ(run(Earlier::resume, {"time.end=8"}).counters.time, 8);
}

TEST_F(UsersFiles, IncludeTheSnapshotThatACaseStartsFrom) {
  run(Earlier::refuse);
  const std::string frame = file(file_names::frame(2));
  create_symlink(folder() / file_names::frame(2), scratch_.path() / "start.h5");
  const std::string start = "initial={file: " + (scratch_.path() / "start.h5").string() + ", dataset: c}";
  expect_refusal(Earlier::replace, {start}, "The case reads it");
  run(Earlier::replace, {start, "snapshots=none"});
  EXPECT_TRUE(file(file_names::frame(2)) == frame);
}

TEST_F(UsersFiles, AreToldFromThoseOfAFolderWithOnlyNamesInItsList) {
  const std::string yaml = copy_folder_of_format_1();
  const std::string edited = yaml + "# mine\n";
  write("case.yaml", edited);
  write("energy.csv", look_alike);
  write("preview.png", "mine");
  expect_refusal(Earlier::replace, {}, "energy.csv");
  remove(folder() / "preview.png");
  run(Earlier::replace, {"monitors=[]", "snapshots=none"});
  EXPECT_EQ(file("energy.csv"), look_alike);
  EXPECT_EQ(file("case.yaml"), edited);
  EXPECT_FALSE(exists(folder() / file_names::frames));

  static_cast<void>(copy_folder_of_format_1());
  remove_all_visible();
  write("energy.csv", look_alike);
  expect_refusal(Earlier::resume, {}, "energy.csv", yaml);

  static_cast<void>(copy_folder_of_format_1());
  remove(folder() / file_names::checkpoint);
  expect_refusal(Earlier::resume, {"kappa=7"}, "kappa", yaml);
  EXPECT_EQ(run(Earlier::resume, {"time.end=9"}, yaml).counters.time, 9);
}

TEST_F(UsersFiles, ThatAppearDuringARunStay) {
  meanwhile([&] { write("energy.png", "mine"); });
  EXPECT_EQ(run(Earlier::refuse).status, "finished");
  EXPECT_EQ(file("energy.png"), "mine");
  remove(folder() / "energy.png");
  for (const std::string name : {"checkpoint.h5", "energy.csv"}) {
    meanwhile([&] { write(name, "mine"); });
    EXPECT_THAT([&] { run(Earlier::replace); }, ThrowsMessage<OutputError>(HasSubstr(name)));
    EXPECT_EQ(file(name), "mine");
    remove_all(folder());
  }
}

TEST_F(UsersFiles, ARunFollowsItsFolderAndLeavesTheNextOfThatNameAlone) {
  const fs::path kept = scratch_.path() / "kept";
  Contents of_the_next;
  const auto run_the_next = [&] {
    run(Earlier::refuse, {"kappa=2"});
    of_the_next = contents();
  };
  meanwhile([&] {
    rename(folder(), kept);
    run_the_next();
  });
  run(Earlier::refuse);
  EXPECT_TRUE(contents() == of_the_next);
  EXPECT_EQ(last_folder_, canonical(kept));

  run(Earlier::replace);
  for (const char* name : {"energy.csv", "fields.xdmf", "snapshots/000002.h5"})
    EXPECT_TRUE(read_file(kept / name) == file(name)) << name;
}

TEST_F(UsersFiles, ARunWhoseFolderIsRemovedFails) {
  const std::string mine = "mine";
  meanwhile([&] {
    remove(folder() / FileList::file_name);
    write(file_names::summary, mine);
  });
  EXPECT_THAT([&] { run(Earlier::refuse); }, ThrowsMessage<OutputError>(HasSubstr("has been removed")));
  EXPECT_EQ(file(file_names::summary), mine);
}

TEST_F(UsersFiles, ARunWithoutACheckpointIsResumedOnlyByItsOwnCase) {
  meanwhile([] { throw std::runtime_error("killed"); });
  EXPECT_THROW(run(Earlier::refuse), std::runtime_error);
  expect_refusal(Earlier::resume, {"kappa=2"}, "kappa is 2, but was 1");
  rename(folder() / "case.yaml", scratch_.path() / "case.yaml");
  expect_refusal(Earlier::resume, {"kappa=2"}, "neither a checkpoint nor the case");
  rename(scratch_.path() / "case.yaml", folder() / "case.yaml");
  EXPECT_EQ(run(Earlier::resume).status, "finished");
}

TEST_F(UsersFiles, AnEditedDataFileIsNoticedWithoutACheckpoint) {
  const std::string driven = R"(model: fdtd
units: normalized
grid: {cells: 8, spacing: 1}
boundary: pec
snapshots: none
checkpoint: none
time: {steps: 5}
sources: [{type: point, position: [4, 4], waveform: {type: samples, file: )" +
                             scratch_.write("pulse.csv", "0,0\n1,1\n2,0\n").string() + "}}]\n";
  run(Earlier::refuse, {}, driven);
  EXPECT_EQ(run(Earlier::resume, {}, driven).status, "finished");
  static_cast<void>(scratch_.write("pulse.csv", "0,0\n1,5\n2,0\n"));
  expect_refusal(Earlier::resume, {}, "sources.0.waveform.file", driven);
}

}  // namespace
}  // namespace stencilsim
