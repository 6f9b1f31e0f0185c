// What `new` and `keys` print.
#include <gmock/gmock.h>

#include "solver/case/examples.hpp"
#include "solver/case/schema/key_reference.hpp"
#include "solver/models.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

TEST(Examples, AreTheFilesOfConfigsAndEachHasASummary) {
  for (const auto& entry : std::filesystem::directory_iterator(STENCILSIM_CONFIGS)) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() != ".yaml") continue;
    const Example example = find_example(file.filename());
    EXPECT_EQ(example.text, read_file(file));
    EXPECT_THAT(example.summary().size(), AllOf(testing::Gt(10), testing::Lt(130))) << file;
  }
  EXPECT_EQ((Example{"", "# At 1.5 um,\n# on two lines. More.\nmodel: fdtd\n"}.summary()),
            "At 1.5 um, on two lines");
}

TEST(Examples, AreSuggestedForAWrongName) {
  EXPECT_THAT([] { find_example("spinodel"); },
              ThrowsMessage<InputError>(HasSubstr("did you mean 'spinodal'?")));
  EXPECT_THAT([] { find_example("radar"); }, ThrowsMessage<InputError>(HasSubstr("'ground_radar'")));
  EXPECT_THAT([] { find_example("zzz"); },
              ThrowsMessage<InputError>(HasSubstr("'stencilsim new' lists them")));
}

std::string reference(const std::string& path, std::size_t width = 200) {
  return schema::key_reference(key_table(models()), path, width);
}

TEST(KeyReference, GivesTypeUnitLimitsAndDefault) {
  EXPECT_THAT(reference("fdtd.time.courant"),
              AllOf(HasSubstr("a number > 0 and <= 1"), HasSubstr("default: 0.99")));
  EXPECT_THAT(reference("grid.spacing"), HasSubstr("a length (m) > 0, or a pair of them"));
  EXPECT_THAT(reference("mobility"), HasSubstr("a formula of c"));
  EXPECT_THAT(reference("model"), HasSubstr("fdtd or cahn-hilliard; required"));
}

TEST(KeyReference, FollowsThePathsOfOverrides) {
  EXPECT_EQ(reference("sources.0.waveform"), reference("FDTD.sources.waveform"));
  EXPECT_EQ(reference("materials.glass.drude.0.damping"), reference("fdtd.materials.drude.damping"));
  EXPECT_THAT(reference("monitors.probe"),
              AllOf(HasSubstr("# fdtd.monitors.probe"), HasSubstr("# cahn-hilliard.monitors.probe"),
                    Not(HasSubstr("flux"))));
}

TEST(KeyReference, SuggestsAKeyForAWrongPath) {
  EXPECT_THAT([] { reference("monitors.porbe"); },
              ThrowsMessage<InputError>(HasSubstr("in monitors; did you mean 'probe'?")));
  EXPECT_THAT([] { reference("courant"); },
              ThrowsMessage<InputError>(HasSubstr("did you mean fdtd.time.courant?")));
}

void expect_help_of_all_keys(const schema::Type& type, const std::string& page) {
  for (const schema::Type& part : type.parts) expect_help_of_all_keys(part, page);
  for (const schema::Key& key : type.keys) {
    EXPECT_NE(page.find(key.help), std::string::npos) << key.name;
    expect_help_of_all_keys(key.type, page);
  }
}

TEST(KeyReference, HoldsEveryKeyWithinTheWidth) {
  expect_help_of_all_keys(key_table(models()), reference("", 1000));
  std::istringstream lines(reference("", 80));
  for (std::string line; getline(lines, line);) EXPECT_LE(line.size(), 80) << line;
}

}  // namespace
}  // namespace stencilsim
