// What bench reports and stores. How fast anything is, is not a matter for a test.
#include <gmock/gmock.h>

#include "kernels/dispatch.hpp"
#include "kernels/rules/tm.hpp"
#include "solver/bench/device_report.hpp"
#include "solver/bench/speed_table.hpp"
#include "solver/bench/tuning.hpp"
#include "tests/support/case_runner.hpp"

namespace stencilsim::bench {
namespace {

constexpr Patience hasty{1, 0};

using Bench = OnDevice;

TEST_P(Bench, HasARowForEachCaseAndNoneForAGridThatDoesNotFit) {
  const auto device = open();
  SpeedTable table(*device, hasty);
  for (const Workload& workload : workloads()) {
    if (workload.only_side > 1024) {
      // These are too large to step in a test.
      EXPECT_EQ(workload.at(workload.only_side, *device).problem->output_spec().mesh.extent().width,
                workload.only_side);
      continue;
    }
    const SpeedRow row =
        table.add(workload, workload.axes == 3 ? 24 : std::max(128, workload.only_side)).value_or(SpeedRow{});
    EXPECT_EQ(row.workload, workload.name);
    EXPECT_TRUE(std::isnormal(row.rate) && std::isnormal(row.copy_limit)) << row.to_text();
    EXPECT_EQ(std::isnormal(row.two_pass.value_or(0)), !workload.stencil && workload.axes == 2)
        << row.to_text();
    EXPECT_EQ(row.one_thread.has_value(), GetParam() == DeviceKind::cuda);
  }
  for (const Workload& workload : workloads()) {
    if (workload.name == "rkc" || workload.stencil) {
      EXPECT_FALSE(table.add(workload, workload.axes == 3 ? 1 << 14 : 1 << 20));
    }
  }
  EXPECT_THAT(table.to_json(), testing::HasSubstr("\"ratio_to_two_pass\""));
}

TEST_P(Bench, TunesToOneOfTheTilingsThatItTried) {
  std::vector<Tiling> tried;
  const TunedTiling winner = tune(
      workloads().front(), 128, [](Tiling tiling) { return open({.tiling = tiling}); }, hasty,
      [&](const Trial& trial) { tried.push_back(trial.tiling); });
  EXPECT_GT(tried.size(), 5);
  EXPECT_THAT(tried, testing::Contains(winner.tiling));
  EXPECT_TRUE(winner.serves(open({})->hardware(), "tm", 4, 129 * 129));
}

TEST_P(Bench, StoredTilingsReachTheEngineOfTheirRuleAndSize) {
  const Scratch scratch;
  const std::filesystem::path file = scratch.path() / "new/tuning.json";
  const std::string hardware = open({})->hardware();
  store_tuning(file, {{hardware, "tm", 4, 1 << 16, {6, 16}},
                      {"another card", "tm", 4, 1 << 20, {6, 16}},
                      {hardware, "te", 4, 1 << 16, {4, 8}}});
  store_tuning(file, {{hardware, "tm", 4, 1 << 16, {5, 12}}, {hardware, "te", 4, 1 << 16, {}}});
  const auto device = open({.tuned = load_tuning(file).value_or(std::vector<TunedTiling>{})});
  EXPECT_EQ(device->options().tuned.size(), 2);
  const auto depth_on = [&](int side) {
    return make_engine<rules::Tm<float>>(Grid(*device, FeatureMap({side, side})))->depth();
  };
  EXPECT_EQ(depth_on(257), 5);
  EXPECT_NE(depth_on(1024), 5);
  EXPECT_FALSE(load_tuning(scratch.write("damaged.json", "{\"tilings\": [{}]}")));
}

INSTANTIATE_ON_TUNED_DEVICES(Bench);

TEST(DeviceSurvey, HasTheCpuAndEachGpuOrWhyThereIsNone) {
  using testing::HasSubstr;
  const std::vector<DeviceReport> reports = survey_devices(2, hasty);
  ASSERT_EQ(reports.size(), 1 + std::max(1, count_gpus()));
  for (const DeviceReport& report : reports) {
    for (const DeviceFact& fact : report.facts) EXPECT_TRUE(std::isnormal(fact.value)) << fact.key;
  }
  EXPECT_THAT(reports.front().to_text(), testing::AllOf(testing::StartsWith("cpu: "), HasSubstr("GB/s")));
  EXPECT_EQ(reports.back().problem.empty(), count_gpus() > 0);
  EXPECT_THAT(to_json(reports),
              HasSubstr(count_gpus() > 0 ? "pageable_download_bytes_per_second" : "\"usable\": false"));
}

}  // namespace
}  // namespace stencilsim::bench
