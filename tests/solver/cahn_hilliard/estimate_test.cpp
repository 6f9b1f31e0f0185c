// What is said of a case before it runs.
#include "kernels/dispatch.hpp"
#include "tests/solver/cahn_hilliard/support.hpp"

namespace stencilsim {
namespace {

using testing::Pair;

Estimate estimate_of(const Case& job) { return job.problem->estimate({}, *open_device(DeviceKind::cpu)); }

TEST(MixtureEstimate, GivesThePhasesTheSpinodalAndTheTension) {
  const auto facts = [](const Overrides& change) {
    return estimate_of(read_for_cpu(uneven_mixture, change)).facts;
  };
  // ±1/√3 and √(8κ)/3.
  EXPECT_THAT(facts({"kappa=4"}), testing::ElementsAre(Pair("phases", "c = -1 and 1"),
                                                       Pair("spinodal", "c from -0.5774 to 0.5774"),
                                                       Pair("tension", testing::StartsWith("1.886,"))));
  // Where c(1 − c) = 1/(2χ).
  EXPECT_THAT(facts({"free_energy={type: flory-huggins, chi: 3.125}"}),
              testing::Contains(Pair("spinodal", "c from 0.2 to 0.8")));
  EXPECT_THAT(facts({"free_energy={type: flory-huggins, chi: 1}"}),
              testing::ElementsAre(Pair("phases", testing::StartsWith("one"))));
}

TEST(MixtureEstimate, FindsEveryExampleResolved) {
  int examples = 0;
  for (const auto& file : std::filesystem::directory_iterator(STENCILSIM_CONFIGS)) {
    const std::string yaml = read_file(file.path());
    if (yaml.find("model: cahn-hilliard") == std::string::npos) continue;
    ++examples;
    EXPECT_THAT(estimate_of(read_for_cpu(yaml)).remarks.warnings(),
                testing::Each(testing::Not(HasSubstr("too coarse"))))
        << file;
  }
  EXPECT_GE(examples, 9);
}

TEST(MixtureCheckpoints, OfFormat1AreNoStartWhereTheEquationsHaveChanged) {
  const auto corrected = [](const Overrides& change, int format = 1) {
    return read_for_cpu(uneven_mixture, change).problem->corrected_since(format).has_value();
  };
  const std::string round = "domain=[{shape: circle, center: [22, 15], radius: 13}]";
  EXPECT_TRUE(corrected({"mobility=1 - c^2"}));
  EXPECT_TRUE(corrected({round, "contact_angle=60"}));
  EXPECT_FALSE(corrected({round, "contact_angle=60"}, 2));
  EXPECT_FALSE(corrected({round}));
  EXPECT_FALSE(corrected({"contact_angle=60", "long_range=0.1", "time.method=etdrk4"}));
}

}  // namespace
}  // namespace stencilsim
