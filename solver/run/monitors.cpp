#include "solver/run/monitors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "solver/case/text/words.hpp"

namespace stencilsim {

std::optional<double> ScheduledMonitor::next_stop() const {
  return needs_ == Needs::a_stop ? timetable_.next() : std::nullopt;
}

void ScheduledMonitor::collect(double now, std::vector<double>& rows) {
  while (const std::optional<double> time = timetable_.take_until(now)) {
    rows.push_back(*time);
    sample_(*time, rows);
  }
}

schema::Key monitors_key(schema::Keys variants) {
  using namespace schema;
  for (Key& kind : variants) {
    kind.type.keys =
        Keys{optional("name", text(),
                      "The name of the monitor's files, such as NAME.csv. The default is its type.")} +
        kind.type.keys;
  }
  return optional("monitors", list(tagged("type", std::move(variants))), "The quantities to measure.");
}

Timetable read_timetable(Value& monitor, const Timeline& timeline, Diagnostics& diagnostics) {
  constexpr int usual_count = 201;
  std::optional<Schedule> schedule = read_schedule(monitor, timeline.end, diagnostics);
  if (!schedule) monitor.assume("count", std::to_string(usual_count));
  return {schedule ? *std::move(schedule) : Schedule::evenly(usual_count, timeline.end), timeline};
}

std::string read_monitor_name(Value& monitor, std::set<std::string>& taken) {
  constexpr std::size_t longest = 200;
  constexpr std::array reserved{"case",  "summary", "fields",     "snapshots",
                                "setup", "preview", "checkpoint", "sweep"};
  if (!monitor["name"]) monitor.assume("name", monitor["type"].text());
  const Value& value = monitor["name"];
  const std::string& name = value.text();
  const auto is_unsafe = [](unsigned char c) { return c < ' ' || c == '/' || c == '\\'; };
  if (name.empty() || name.size() > longest || name.front() == '.' || std::ranges::any_of(name, is_unsafe)) {
    value.fail(fmt::format("{} cannot name a file: it needs 1 to {} characters, no slash, and no '.' first",
                           in_quotes(name), longest));
  }
  // Results get copied to file systems that ignore case.
  if (std::ranges::count(reserved, lower_case(name)) > 0) {
    value.fail(fmt::format("{} is the name of another output file; choose another", in_quotes(name)));
  }
  if (!taken.insert(lower_case(name)).second) {
    value.fail(fmt::format("{} is used by an earlier monitor; give each a name of its own", in_quotes(name)));
  }
  return name;
}

}  // namespace stencilsim
