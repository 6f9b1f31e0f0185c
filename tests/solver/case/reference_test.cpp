// What `new` and `keys` print.
#include <gmock/gmock.h>

#include <map>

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
  EXPECT_THAT(reference("grid.spacing"), HasSubstr("Takes a length (m) > 0, or a list of 2 or 3 of them."));
  EXPECT_THAT(reference("mobility"), HasSubstr("a formula of c"));
  EXPECT_THAT(reference("model"), HasSubstr("fdtd, cahn-hilliard or equations; required."));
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

/// Every help text in and below a type, each with the path of one key that has it.
std::map<std::string, std::string> help_texts(const schema::Type& type, const std::string& prefix = "") {
  std::map<std::string, std::string> texts;
  // The keys of a choice are only its words.
  if (type.form == schema::Type::Form::choice) return texts;
  for (const schema::Type& part : type.parts) texts.merge(help_texts(part, prefix));
  for (const schema::Key& key : type.keys) {
    texts.emplace(key.help, prefix + key.name);
    texts.merge(help_texts(key.type, prefix + key.name + '.'));
  }
  return texts;
}

TEST(KeyReference, HasASentenceForEveryKey) {
  const auto is_sentence = testing::Matches(testing::MatchesRegex(R"([[:upper:][:digit:]([{].*\.)"));
  std::string offenders;
  for (const auto& [help, path] : help_texts(key_table(models()))) {
    if (!is_sentence(help)) offenders.append(path).append(": ").append(help).append("\n");
  }
  EXPECT_TRUE(offenders.empty())
      << "Help must begin with a capital, a digit or a bracket, and end with a full stop:\n"
      << offenders;
}

TEST(KeyReference, HoldsEveryKeyWithinTheWidth) {
  const std::string page = reference("", 1000);
  for (const auto& [help, path] : help_texts(key_table(models())))
    EXPECT_NE(page.find(help), std::string::npos) << path;
  std::istringstream lines(reference("", 80));
  for (std::string line; getline(lines, line);) EXPECT_LE(line.size(), 80) << line;
}

}  // namespace
}  // namespace stencilsim
