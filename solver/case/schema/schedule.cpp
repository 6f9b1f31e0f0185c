#include "solver/case/schema/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace stencilsim {
namespace {

constexpr double max_samples = 1e15;

Schedule listed_times(const Value& list, RunEnd end, Diagnostics& diagnostics) {
  std::vector<double> times;
  for (const Value& item : list.items()) {
    if (item.number() <= end.actual * (1 + time_tolerance))
      times.push_back(std::min(item.number(), end.actual));
  }
  if (const std::size_t late = list.items().size() - times.size(); late > 0) {
    list.warn(diagnostics,
              fmt::format("has {} time(s) after the end, {:.7g}; they are not reached", late, end.asked));
  }
  return Schedule::of(std::move(times));
}

}  // namespace

Schedule Schedule::every(double interval, double end) {
  const double exact = end / interval;
  const bool reaches_end = std::abs(exact - std::round(exact)) <= time_tolerance * exact;
  const auto last = static_cast<std::int64_t>(reaches_end ? std::round(exact) : std::floor(exact));
  return {last + 1,
          [=](std::int64_t i) { return i == last && reaches_end ? end : static_cast<double>(i) * interval; }};
}

Schedule Schedule::evenly(std::int64_t count, RunEnd end) {
  return {count, [=](std::int64_t i) {
            return i == count - 1 ? end.actual
                                  : end.asked * static_cast<double>(i) / static_cast<double>(count - 1);
          }};
}

Schedule Schedule::geometric(double from, std::int64_t count, RunEnd end) {
  return {count, [=](std::int64_t i) {
            if (i == count - 1) return end.actual;
            return std::min(end.asked, from * std::pow(end.asked / from, static_cast<double>(i) /
                                                                             static_cast<double>(count - 1)));
          }};
}

Schedule Schedule::thinning(double knee, std::int64_t count, RunEnd end) {
  const std::int64_t dense = 3 * count / 5;
  return {count, [=, later = geometric(knee, count - dense, end)](std::int64_t i) {
            return i < dense ? knee * static_cast<double>(i) / static_cast<double>(dense) : later[i - dense];
          }};
}

Schedule Schedule::of(std::vector<double> times) {
  std::ranges::sort(times);
  const auto size = std::ssize(times);
  return {size, [sorted = std::move(times)](std::int64_t i) { return sorted[i]; }};
}

schema::Keys schedule_keys() {
  using namespace schema;
  return {
      optional("every", number(dimension::time, positive),
               "Samples at time 0 and at each multiple of this interval."),
      optional("times", list(number(dimension::time, not_negative), 1), "Samples at these times."),
      optional("count", integer(1, max_samples),
               "Samples this many times, evenly spaced from time 0 to the end."),
      optional("log",
               record({required("from", number(dimension::time, positive), "The time of the first sample."),
                       required("count", integer(1, max_samples), "The number of samples.")}),
               "Samples at logarithmically spaced times, up to the end.")};
}

std::optional<Schedule> read_schedule(const Value& record, RunEnd end, Diagnostics& diagnostics) {
  const Value* given = record.one_of({"every", "times", "count", "log"});
  if (given == nullptr) return std::nullopt;
  if (given->key() == "times") return listed_times(*given, end, diagnostics);
  if (given->key() == "count") return Schedule::evenly(given->integer(), end);
  if (given->key() == "every") {
    if (end.asked / given->number() > max_samples) given->fail("is too short for the length of the run");
    return Schedule::every(given->number(), end.asked);
  }
  const Value& from = (*given)["from"];
  if (from.number() > end.asked) from.fail(fmt::format("lies after the end, {:.7g}", end.asked));
  return Schedule::geometric(from.number(), (*given)["count"].integer(), end);
}

}  // namespace stencilsim
