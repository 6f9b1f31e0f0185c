#include <gmock/gmock.h>

#include "solver/case/text/diagnostics.hpp"
#include "solver/output/checksum.hpp"
#include "solver/output/output_stream.hpp"
#include "solver/output/xdmf.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(WriteWhole, KeepsTheOldFileWhenWritingFails) {
  const Scratch scratch;
  const auto path = scratch.write("file", "old");
  const auto fail_midway = [&](const std::filesystem::path& temporary) {
    EXPECT_EQ(scratch.write(temporary.filename(), "half"), temporary);
    throw OutputError("disk full");
  };
  EXPECT_THROW(write_whole(path, fail_midway), OutputError);
  EXPECT_EQ(read_file(path), "old");
  EXPECT_FALSE(exists(temporary_for(path)));
}

void write_into(const FolderRequest& request, const std::string& name, const std::string& text) {
  Folder folder(request);
  folder.take();
  write_whole_text(folder.claim(name), text);
}

TEST(Folder, ReplacesOnlyItsOwnFilesAndOnlyWithForce) {
  const Scratch scratch;
  FolderRequest request{.path = scratch.path()};
  write_into(request, "a.csv", "result");
  const auto notes = scratch.write("notes.csv", "mine");
  EXPECT_THAT([&] { const Folder refused(request); }, ThrowsMessage<InputError>(HasSubstr("--force")));

  request.may_hold_results = true;
  Folder folder(request);
  EXPECT_THAT([&] { folder.require_free({"a.csv", "notes.csv"}); },
              ThrowsMessage<InputError>(HasSubstr("notes.csv")));
  folder.clear();
  EXPECT_FALSE(exists(scratch.path() / "a.csv"));
  EXPECT_EQ(read_file(notes), "mine");
  EXPECT_THAT([&] { const Folder refused(request); }, ThrowsMessage<InputError>(HasSubstr("another run")));
}

TEST(Folder, NeverReplacesTheInputFile) {
  const Scratch scratch;
  FolderRequest request{.path = scratch.path(), .may_hold_results = true};
  write_into(request, "case.yaml", "stored");
  request.inputs = {FileId::of(scratch.path() / "case.yaml").value()};
  Folder folder(request);
  folder.clear();
  EXPECT_EQ(folder.case_name(), "case-2.yaml");
  EXPECT_EQ(read_file(scratch.path() / "case.yaml"), "stored");
}

TEST(Folder, KnowsALargeFileBySamplesFromEndToEnd) {
  const Scratch scratch;
  const FolderRequest request{.path = scratch.path(), .may_hold_results = true};
  const std::string large(1 << 20, 'x');
  write_into(request, "large.h5", large);
  const Folder folder(request);
  for (const std::string& bytes : {large + 'x', 'y' + large.substr(1), large.substr(1) + 'y', large}) {
    static_cast<void>(scratch.write("large.h5", bytes));
    EXPECT_EQ(folder.holds("large.h5"), bytes == large);
  }
}

TEST(Xdmf, KeepsTimesApartByMoreThanEpsilon) {
  const Scratch scratch;
  const auto index_of = [&](const std::vector<double>& times) {
    write_xdmf_index(scratch.path() / "index", {}, {}, times);
    return read_file(scratch.path() / "index");
  };
  const double gap = 0x1p-54;
  EXPECT_THAT(index_of({0, NAN, gap, 1e-12}),
              testing::AllOf(HasSubstr(R"("time_factor" Value="1000000000000000")"),
                             HasSubstr(R"(<Time Value="0.0555111512312)")));
  EXPECT_THAT(index_of({0, 8 * gap}), testing::AllOf(testing::Not(HasSubstr("time_factor")),
                                                     HasSubstr(R"(<Time Value="4.44089209850)")));
}

using Snapshots = CaseTest;

const std::string wave = R"(model: fdtd
units: normalized
grid: {cells: [50, 41], spacing: [0.1, 0.08], origin: [-1, 2]}
sources: [{type: point, position: [1, 3.5], waveform: {type: sine, frequency: 1}}]
monitors: [{type: probe, position: [2, 4], fields: [ez, hx, hy]}]
snapshots: {every: 0.05, fields: [ez, hx, hy]}
time: {step: 0.05, steps: 60}
)";

TEST_P(Snapshots, HoldWhatAProbeSeesAtEveryStep) {
  const Results results = run(wave);
  const Table probe = results.table("probe");
  ASSERT_EQ(results.frame_count(), 61);
  for (const char* field : {"ez", "hx", "hy"}) {
    Column from_frames;
    for (int i = 0; i <= 60; ++i) from_frames.push_back(results.frame(field, i)(30, 25));
    EXPECT_LT(largest_difference(from_frames, probe.at(field)), 1e-6 * largest_magnitude(from_frames))
        << field;
  }
  EXPECT_THAT(read_file(results.folder->path() / "fields.xdmf"), HasSubstr("snapshots/000060.h5:/hy"));
}

TEST_P(Snapshots, KeepValuesAndCoordinatesInACompressedWindow) {
  const Frame whole = run(wave, {"snapshots={count: 1, fields: hx}"}).frame("hx");
  const Frame part =
      run(wave, {"snapshots={count: 1, fields: hx, min: [0, 2.5], max: [inf, 4], stride: 3, compress: true}"})
          .frame("hx");
  ASSERT_THAT((std::array{part.x.size(), part.y.size()}), testing::ElementsAre(14, 7));
  EXPECT_NEAR(part.x[2], whole.x[16], 1e-14);
  EXPECT_NEAR(part.y[2], whole.y[13], 1e-14);
  for (std::size_t i = 0; i < part.values.size(); ++i)
    ASSERT_EQ(part.values[i], whole(10 + i % 14 * 3, 7 + i / 14 * 3));
  EXPECT_GT(largest_magnitude(part.values), 0);
}

INSTANTIATE_ON_TUNED_DEVICES(Snapshots);

TEST(FastHash, SeesAChangeInEveryPartOfALargeFile) {
  const Scratch scratch;
  std::string bytes((9 << 20) + 3, 'x');
  const std::uint64_t hash = fast_hash_of(scratch.write("file", bytes));
  EXPECT_EQ(fast_hash_of(scratch.write("copy", bytes)), hash);
  for (const int place : {0, (4 << 20) - 1, 4 << 20, 8 << 20, (9 << 20) + 2}) {
    bytes[place] = 'y';
    EXPECT_NE(fast_hash_of(scratch.write("file", bytes)), hash) << place;
    bytes[place] = 'x';
  }
}

}  // namespace
}  // namespace stencilsim
