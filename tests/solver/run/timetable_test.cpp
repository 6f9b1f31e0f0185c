#include "solver/run/timetable.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace stencilsim {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;

std::vector<double> times_of(const Schedule& schedule, const Timeline& timeline = {}) {
  Timetable timetable(schedule, timeline);
  std::vector<double> times;
  while (const auto time = timetable.take_until(HUGE_VAL)) times.push_back(*time);
  return times;
}

TEST(Schedule, IncludesAnEndThatIsAMultipleButForRounding) {
  EXPECT_EQ(times_of(Schedule::every(0.1, 0.7)).size(), 8);
  EXPECT_EQ(times_of(Schedule::every(0.1, 0.7)).back(), 0.7);
  EXPECT_THAT(times_of(Schedule::every(2, 5)), ElementsAre(0, 2, 4));
}

TEST(Schedule, CountsUpToTheLastStep) {
  EXPECT_THAT(times_of(Schedule::evenly(3, {6, 6.5})), ElementsAre(0, 3, 6.5));
  EXPECT_THAT(times_of(Schedule::evenly(1, {6, 6})), ElementsAre(6));
  EXPECT_THAT(times_of(Schedule::geometric(0.06, 3, {6, 6})), ElementsAre(0.06, DoubleEq(0.6), 6));
}

TEST(Timetable, CountsEachLandingOnceHoweverDenseTheSchedule) {
  const Timeline whole_steps{{3, 3}, [](double time) { return std::round(time); }};
  EXPECT_THAT(times_of(Schedule::every(1e-12, 3), whole_steps), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(times_of(Schedule::of({2.1, 0.9, 1.9}), whole_steps), ElementsAre(1, 2));
}

}  // namespace
}  // namespace stencilsim
