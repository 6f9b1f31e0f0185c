// Folders that a release wrote, which every later version has to open and resume. They are never made anew.
#include <gmock/gmock.h>

#include "solver/models.hpp"
#include "solver/output/folder.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

namespace fs = std::filesystem;

class StoredFiles : public CaseTest {
 protected:
  /// Resumes a copy of a fixture, which ended at t = 8 with three frames, up to t = 16.
  static Results resume(const std::string& name, std::string& notes) {
    Results resumed{std::make_shared<Scratch>()};
    const fs::path folder = resumed.folder->path();
    fs::copy(fs::path(STENCILSIM_FIXTURES) / name, folder, fs::copy_options::recursive);
    const std::optional<Summary> stored = Summary::from_json(read_file(folder / file_names::summary));
    EXPECT_EQ(stored.value_or(Summary{}).status, "finished");

    const auto device = open();
    run_in_folder(read_case(read_file(folder / "case.yaml"), "case.yaml", Overrides{"time.end=16"}, models(),
                            [&]() -> Device& { return *device; }),
                  *device, {folder, Earlier::resume},
                  {.note = [&](const std::string& note) { notes += note; }});
    return resumed;
  }

  static Results run_straight(const std::string& name) {
    return run(read_file(fs::path(STENCILSIM_FIXTURES) / name / "case.yaml"), {"time.end=16"});
  }

  /// Expects the resumed fixture to agree with an unbroken run of this version.
  static void expect_to_resume(const std::string& name, const std::string& field, double rounding) {
    std::string notes;
    const Results resumed = resume(name, notes);
    EXPECT_THAT(notes, testing::AllOf(testing::StartsWith("resuming after t = 8"),
                                      testing::Not(testing::HasSubstr("corrected"))));

    const Results straight = run_straight(name);
    const auto expect_alike = [&](const Column& found, const Column& expected) {
      EXPECT_LE(largest_difference(found, expected), rounding * largest_magnitude(expected));
    };
    ASSERT_EQ(resumed.frame_count(), 5);
    ASSERT_GT(largest_magnitude(straight.frame(field, 2).values), 0);
    for (int i = 0; i < 5; ++i) expect_alike(resumed.frame(field, i).values, straight.frame(field, i).values);
    for (const std::string& file : Folder::listed_in(resumed.folder->path())) {
      if (!file.ends_with(".csv")) continue;
      const std::string monitor = fs::path(file).stem();
      for (const auto& [column, values] : straight.table(monitor))
        expect_alike(resumed.table(monitor).at(column), values);
    }
  }
};

TEST_P(StoredFiles, OfFdtdInFormat1GoOnWithTheCorrectedMetalAndKeepWhatTheyHad) {
  std::string notes;
  const Results resumed = resume("format-1/fdtd", notes);
  EXPECT_THAT(notes, testing::HasSubstr("has corrected the materials and the absorber"));

  const Results straight = run_straight("format-1/fdtd");
  ASSERT_EQ(resumed.frame_count(), 5);
  ASSERT_GT(largest_magnitude(straight.frame("hz", 3).values), 0);
  for (const int i : {3, 4}) EXPECT_EQ(resumed.frame("hz", i).values, straight.frame("hz", i).values);
  EXPECT_EQ(resumed.table("scattering"), straight.table("scattering"));

  const fs::path stored = fs::path(STENCILSIM_FIXTURES) / "format-1/fdtd";
  EXPECT_THAT(read_file(resumed.folder->path() / "probe.csv"),
              testing::StartsWith(read_file(stored / "probe.csv")));
  EXPECT_EQ(resumed.table("probe").at("time"), straight.table("probe").at("time"));
  EXPECT_EQ(read_file(resumed.folder->path() / file_names::frame(2)),
            read_file(stored / file_names::frame(2)));
}

TEST_P(StoredFiles, OfABlochCellInFormat1) { expect_to_resume("format-1/bloch", "ez", 1e-4); }
TEST_P(StoredFiles, OfCahnHilliardInFormat1) { expect_to_resume("format-1/cahn-hilliard", "c", 1e-7); }
TEST_P(StoredFiles, OfFdtdInFormat2) { expect_to_resume("format-2/fdtd", "hz", 1e-4); }
TEST_P(StoredFiles, OfTypedEquationsInFormat2) { expect_to_resume("format-2/equations", "u", 1e-7); }
TEST_P(StoredFiles, OfAVolumeInFormat2) { expect_to_resume("format-2/volume", "c", 1e-7); }

INSTANTIATE_ON_TUNED_DEVICES(StoredFiles);

}  // namespace
}  // namespace stencilsim
