// Folders that a release wrote, which every later version has to open and resume. They are never made anew.
#include <gmock/gmock.h>

#include "solver/models.hpp"
#include "solver/output/folder.hpp"
#include "solver/run/run.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

namespace fs = std::filesystem;

class StoredFiles : public CaseTest {
 protected:
  /// Each has ended at t = 8, with three frames. Resumed to 16, it has to be as a straight run is today.
  static void expect_to_resume(const std::string& name, const std::string& field, double rounding) {
    Results resumed{std::make_shared<Scratch>()};
    const fs::path folder = resumed.folder->path();
    fs::copy(fs::path(STENCILSIM_FIXTURES) / name, folder, fs::copy_options::recursive);
    const std::string yaml = read_file(folder / "case.yaml");
    const std::optional<Summary> stored = Summary::from_json(read_file(folder / file_names::summary));
    ASSERT_EQ(stored.value_or(Summary{}).status, "finished");

    const auto device = open();
    std::string notes;
    run_case(read_case(yaml, "case.yaml", Overrides{"time.end=16"}, models(),
                       [&]() -> Device& { return *device; }),
             *device, {.folder = folder, .earlier = Earlier::resume, .note = [&](const std::string& note) {
                         notes += note;
                       }});
    EXPECT_EQ(notes, "resuming after t = 8");

    const Results straight = run(yaml, {"time.end=16"});
    const auto expect_alike = [&](const Column& found, const Column& expected) {
      EXPECT_LE(largest_difference(found, expected), rounding * largest_magnitude(expected));
    };
    ASSERT_EQ(resumed.frame_count(), 5);
    ASSERT_GT(largest_magnitude(straight.frame(field, 2).values), 0);
    for (int i = 0; i < 5; ++i) expect_alike(resumed.frame(field, i).values, straight.frame(field, i).values);
    for (const std::string& file : Folder::listed_in(folder)) {
      if (!file.ends_with(".csv")) continue;
      const std::string monitor = fs::path(file).stem();
      for (const auto& [column, values] : straight.table(monitor))
        expect_alike(resumed.table(monitor).at(column), values);
    }
  }
};

TEST_P(StoredFiles, OfFdtdInFormat1) { expect_to_resume("format-1/fdtd", "hz", 1e-4); }
TEST_P(StoredFiles, OfABlochCellInFormat1) { expect_to_resume("format-1/bloch", "ez", 1e-4); }
TEST_P(StoredFiles, OfCahnHilliardInFormat1) { expect_to_resume("format-1/cahn-hilliard", "c", 1e-7); }

INSTANTIATE_ON_TUNED_DEVICES(StoredFiles);

}  // namespace
}  // namespace stencilsim
