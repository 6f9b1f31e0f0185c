// What is said of typed equations before they run.
#include "kernels/dispatch.hpp"
#include "solver/case/differences.hpp"
#include "solver/case/text/words.hpp"
#include "solver/run/inspection.hpp"
#include "tests/solver/equations/support.hpp"

namespace stencilsim {
namespace {

const std::string sound_system = R"(model: equations
grid: {cells: [16, 12], spacing: 1}
params: {k: 2}
let:
  bulk: (c^2 - 1)^2 / 4
  supply: 0.1 * heat
energy: >
  bulk +
  k * grad2(c) / 2
fields:
  c: {conserved: 1, initial: 0.1 * cos(x)}
  heat: {rate: "lap(heat) + supply", initial: 1}
  grain: {count: 3, rate: -grain}
time: {end: 2}
)";

std::string errors_with(const std::string& old, const std::string& replacement) {
  return errors_of(replaced(sound_system, old, replacement));
}

TEST(TypedCases, WarnOfTheSpeedOfLightAndOfAScaleWithoutEffect) {
  using testing::HasSubstr;
  EXPECT_EQ(warnings_of(sound_system, {"fields.heat.scale=1", "params.c0=1", "params.k=2 * c0"}), "");
  EXPECT_THAT(warnings_of(sound_system, {"fields.heat.scale=1", "time.step=0.001"}),
              HasSubstr("fields.heat.scale has no effect"));
  EXPECT_THAT(warnings_of(sound_system, {"params.k=2 + mu0"}),
              HasSubstr("params.k takes 'mu0' for the vacuum's"));
  EXPECT_THAT(warnings_of(sound_system, {"time.end=1e9 * eps0"}),
              HasSubstr("time.end takes 'eps0' for the vacuum's"));
}

TEST(TypedFormulas, HaveTheirMistakesReportedAtLineAndColumn) {
  ASSERT_EQ(errors_of(sound_system), "");
  const std::vector<std::array<std::string, 4>> mistakes{
      {"+ supply", "+ suply", ":12:29:", "did you mean 'supply'"},
      {"k * grad2", "k * grad", ":9:7:", "did you mean 'grad2'"},
      {"k * grad2(c) / 2", "k * grad2(c) / / 2", ":9:18:", "expected a number"},
      {"0.1 * heat", "0.1 * c0", ":6:17:", "nothing is called 'c0'"},
      {"0.1 * heat", "0.1 * supply", ":6:17:", "supply -> supply"},
      {"0.1 * heat", "rate(heat)", ":12:", "rate(heat) -> rate(heat)"},
      {"+ supply", "+ grain", ":12:29:", "is a family"},
      {"+ supply", "+ i", ":12:29:", "only within sum()"},
      {"+ supply", "+ sum(c)", ":12:29:", "needs a family"},
      {"+ supply", "+ mean(c)", ":12:29:", "only in a monitor"},
      {"+ supply", "+ mu(2 * c)", ":12:29:", "the name of a field"},
      {"+ supply", "+ diffuse(c)", ":12:29:", "takes 2 argument(s)"},
      {"bulk +", "mu(c) +", ":8:3:", "cannot hold mu()"},
      {"cos(x)", "heat", ":11:36:", "no field"},
      {"lap(heat)", "lap(lap(lap(lap(lap(lap(lap(heat)))))))", ":12:", "reach 7 cells"},
      {"initial: 1", "boundary: {x: {value: 1}}", ":12:", "periodic"},
      {"initial: 1", "boundary: {flux: 1}", ":12:", "no wall"},
      {"conserved: 1", "conserved: {grain: 1}", ":11:", "no single field"},
      {"conserved: 1", "conserved: -1", ":11:", "at least 0"},
      {"  grain:", "  k:", ":13:", "which a param"},
      {"  grain:", "  time:", ":13:", "has a meaning"},
      {"{end: 2}", "{end: 2, method: euler, step: 0.02}", ":14:", "unstable"}};
  for (const auto& [old, replacement, place, words] : mistakes) {
    const std::string errors = errors_with(old, replacement);
    EXPECT_THAT(errors, testing::AllOf(HasSubstr(place), HasSubstr(words))) << replacement;
    EXPECT_LE(std::ranges::count(errors, '\n'), 1) << errors;
  }
}

TEST(TypedFormulas, ThatPassALimitAreRefused) {
  EXPECT_THAT(errors_with("  grain:", "  a: {count: 32}\n  b: {count: 32}\n  grain:"), HasSubstr("over 64"));
  std::string lets = "  part0: grain * x\n";
  for (int i = 1; i < 400; ++i)
    lets += "  part" + std::to_string(i) + ": sin(part" + std::to_string(i - 1) + " + i) * heat\n";
  EXPECT_THAT(errors_of(replaced(sound_system, "  supply: 0.1 * heat\n", lets + "  supply: sum(part399)\n"),
                        {"fields.grain.count=32"}),
              HasSubstr("too large"));
}

TEST(TypedFormulas, AreShownWithTheirDerivatives) {
  const Case job = read_for_cpu(sound_system, {"fields.grain.count=1", "fields.heat.velocity=[k, 0]"});
  std::vector<std::string> lines;
  for (const auto& [name, words] : inspect(job, *open_device(DeviceKind::cpu)).facts) lines.push_back(words);
  EXPECT_THAT(lines,
              testing::ElementsAre("dc/dt = lap(mu(c))", "dheat/dt = lap(heat) + supply - ddx(k * heat)",
                                   "dgrain1/dt = -grain1", "mu(c) = c * (c^2 - 1) - k * lap(c)"));
}

TEST(TypedFormulas, DifferIfANameOrAParamDoes) {
  const auto differs = [](const Overrides& overrides) {
    return first_difference(read_for_cpu(sound_system).values, read_for_cpu(sound_system, overrides).values,
                            [](const Value& value) { return value.path() == "params"; })
        .has_value();
  };
  EXPECT_FALSE(differs({"let.supply=0.1*heat"}));
  for (const char* change : {"k=3", "let.supply=0.1*c", "fields.heat.rate=lap(c) + supply",
                             "fields.heat.rate=lap(2 * heat) + supply"})
    EXPECT_TRUE(differs({change})) << change;
}

}  // namespace
}  // namespace stencilsim
