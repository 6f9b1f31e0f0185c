// From text to a checked case: YAML, params, overrides and the key table.
#include <gmock/gmock.h>

#include "solver/case/text/text_file.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const std::string base = R"(model: fdtd
params: {wide: 2 * narrow, narrow: 15 mm}
grid: {size: [wide + 1 cm, narrow * 2], spacing: 1 mm}
boundary: pec
sources:
  - {type: point, position: [0.01, 0.01], waveform: {type: ricker, frequency: 9 GHz}}
monitors:
  - {name: near, type: probe, position: [0.02, 0.01]}
time: {steps: 10}
)";

Case read(const std::string& text, const Overrides& overrides = {}) { return read_for_cpu(text, overrides); }
std::string stored(const std::string& text, const Overrides& overrides = {}) {
  return to_yaml(read(text, overrides).values);
}

TEST(Document, WorksOutParamsInAnyOrder) {
  EXPECT_EQ(read(base).problem->output_spec().mesh.x().cells, 40);
  EXPECT_EQ(read(base, {"narrow=20 mm"}).problem->output_spec().mesh.x().cells, 50);
  EXPECT_THAT(errors_of(base, {"narrow=wide / 2"}), HasSubstr("cycle"));
}

TEST(Document, TakesALongChainOfParams) {
  std::string chain = "params={";
  for (int i = 0; i < 50'000; ++i) chain += "p" + std::to_string(i) + ": p" + std::to_string(i + 1) + ", ";
  EXPECT_EQ(errors_of(base, {chain + "p50000: 0.015, narrow: p0, wide: p0}"}), "");
}

TEST(Document, StoresACaseThatReadsBackTheSame) {
  const std::string once = stored(base, {"monitors.near.every='1 > 0 ? 1 ps : min(2, 3)'"});
  EXPECT_THAT(once, AllOf(HasSubstr("polarization: tm"), HasSubstr("count: 51")));
  EXPECT_EQ(stored(once), once);
}

TEST(Document, OverridesReachByIndexByNameAndIntoBareValues) {
  EXPECT_EQ(stored(base, {"monitors.0.count=3"}), stored(base, {"monitors.near.count=3"}));
  EXPECT_EQ(stored(base, {"boundary.x=pmc"}), stored(base, {"boundary={x: pmc, y: pec}"}));
  EXPECT_EQ(stored(base + "snapshots: none\n", {"snapshots.count=3"}),
            stored(base + "snapshots: {count: 3}\n"));
  EXPECT_THAT(errors_of(base, {"sources.2.amplitude=1"}), HasSubstr("has no item 2"));
  EXPECT_THAT(errors_of(base, {"grid.spacing.x=1"}), HasSubstr("no keys to override"));
  EXPECT_THAT(errors_of(base, {"narow=1"}), HasSubstr("did you mean 'narrow'"));
  EXPECT_THAT(errors_of(base, {"stray"}), HasSubstr("KEY=VALUE"));
}

TEST(Document, ReportsAllErrorsWithTheirPlaces) {
  const std::string errors = errors_of(
      base + "precision: half\ngeometry:\n  - {shape: circle, center: [0, 0], raduis: 1, material: pec}\n",
      {"sources.0.position=[1, 0]"});
  EXPECT_THAT(
      errors,
      AllOf(HasSubstr("case.yaml:10:12: error: precision cannot be 'half'"),
            HasSubstr("case.yaml:12:37: error: unknown key 'raduis' in geometry.0; did you mean 'radius'?"),
            HasSubstr("sources.0.position lies outside the grid")));
  EXPECT_EQ(std::ranges::count(errors, '\n'), 2) << errors;
}

TEST(Document, TakesKeysThatAskForNothing) {
  EXPECT_EQ(errors_of(base, {"bloch=[0, 0]", "sweep=none", "checkpoint={minutes: 15}"}), "");
  EXPECT_EQ(errors_of(base, {"checkpoint=none"}), "");
}

TEST(Document, RefusesDoubtfulYaml) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"boundary: pmc\n", "repeated"},
      {"---\nunits: si\n", "second YAML document"},
      {"units: !si\n", "tags"},
      {"units: \"si\n", "quote"},
      {"pml: {cells: 1,5}\n", "comma"},
      {"pml: &a {<<: *a}\n", "itself"},
      {"pml:\n\tcells: 3\n", "tab"},
      {"pml:\n  cells:\u00A03\n  thickness: 1\n", "non-breaking"},
      {"pml: {thickness: 3 \xB5m}\n", "save the file as UTF-8"},
      {"```\n", "Markdown"},
      {"pml:\n  cells:\n", "has no value"},
      {"pml: " + std::string(70, '[') + std::string(70, ']'), "nested"}};
  for (const auto& [extra, cause] : cases) EXPECT_THAT(errors_of(base + extra), HasSubstr(cause)) << extra;
  EXPECT_THAT(errors_of(","), HasSubstr("error"));
}

TEST(Document, RefusesHugeBracketsBeforeParsingThem) {
  std::string values = "{pml: [";
  for (int i = 0; i <= 1'000'000; ++i) values += "1,";
  // Parsing would have met the missing bracket first.
  EXPECT_THAT(errors_of(values + "}"), HasSubstr("case.yaml:1:1: error: the case holds more than a million"));
  const std::string brackets(100, '[');
  EXPECT_THAT(errors_of("\n" + brackets + "}"), HasSubstr("case.yaml:2:1: error: this is nested"));
  EXPECT_EQ(errors_of(base + "materials: {'it''s " + brackets + "': {}, \"\\\"" + brackets + "\": {}}  # " +
                      brackets),
            "");
}

TEST(Document, StopsAfterFiftyErrors) {
  std::string params = "params={";
  for (int i = 0; i < 1000; ++i) params += "p" + std::to_string(i) + ": unknown, ";
  const std::string errors = errors_of(base, {params + "}"});
  EXPECT_EQ(std::ranges::count(errors, '\n'), 50);
  EXPECT_THAT(errors, testing::EndsWith("only the first 50 errors are shown"));
}

TEST(Document, MergesWithOwnKeysWinning) {
  EXPECT_EQ(stored(base + "materials: {a: &a {epsilon: 2, mu: 3}, b: {epsilon: 5, <<: *a}}\n"),
            stored(base + "materials: {a: {epsilon: 2, mu: 3}, b: {epsilon: 5, mu: 3}}\n"));
}

TEST(Document, FitsASizeThatIsNoWholeNumberOfCells) {
  const Mesh mesh =
      read(base, {"grid.size=[30.5 mm, 30.5 mm]", "boundary.y=periodic"}).problem->output_spec().mesh;
  EXPECT_DOUBLE_EQ(mesh.x().length(), 0.031);
  EXPECT_DOUBLE_EQ(mesh.y().length(), 0.0305);
  EXPECT_EQ(mesh.y().cells, 31);
}

TEST(Document, RefusesNamesThatAreNoSafeFiles) {
  for (const char* name : {"../x", "summary", ".hidden", "''"}) {
    EXPECT_THAT(errors_of(base, {std::string("monitors.0.name=") + name}), HasSubstr("monitors.0.name"))
        << name;
  }
}

TEST(TextFile, ReadsWhatEditorsSave) {
  const Scratch scratch;
  using namespace std::string_literals;
  for (const std::string& bytes :
       {"\xEF\xBB\xBF\u00B5\r\nb\r"s, "\xFF\xFE\xB5\0\n\0b\0\n\0"s, "\xFE\xFF\0\xB5\0\r\0b\0\n"s}) {
    EXPECT_EQ(read_text_file(scratch.write("text", bytes)), "\u00B5\nb\n");
  }
  EXPECT_THROW(read_text_file(scratch.write("text", "a\0b"s)), InputError);
  EXPECT_THROW(read_text_file(scratch.path()), InputError);
}

}  // namespace
}  // namespace stencilsim
