#include "solver/run/stored_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "solver/case/differences.hpp"
#include "solver/case/document.hpp"
#include "solver/output/checksum.hpp"

namespace stencilsim {
namespace {

std::string checksums_of_files(const Value& values) {
  std::string lines;
  for_each_file(values, [&](const Value& file) {
    const Checksum checksum = Checksum::of(file.text());
    lines += fmt::format("{}\t{} {}\n", file.path(), checksum.bytes, checksum.sum);
  });
  return lines;
}

Value values_of(const StoredCase& stored, const schema::Type& keys) {
  Diagnostics diagnostics;
  Value values;
  diagnostics.attempt(
      [&] { values = read_document(stored.yaml, "the earlier case", {}, keys, diagnostics); });
  diagnostics.throw_if_failed();
  return values;
}

/// What a param does shows where it is used.
bool may_change(const Value& value) {
  constexpr std::array free{"params",     "checkpoint", "time.end",
                            "time.steps", "time.decay", "snapshots.compress"};
  constexpr std::array schedule{"every", "times", "count", "log"};
  const std::string& path = value.path();
  const auto dots = std::ranges::count(path, '.');
  const bool is_in_output =
      (path.starts_with("snapshots.") && dots == 1) || (path.starts_with("monitors.") && dots == 2);
  return std::ranges::count(free, path) > 0 ||
         (is_in_output && std::ranges::count(schedule, value.key()) > 0);
}

[[noreturn]] void refuse_to_resume(std::string_view reason) {
  throw InputError({},
                   fmt::format("cannot resume: {}. Only the end and the schedules may change; to start over, "
                               "use --force or another folder",
                               reason));
}

}  // namespace

StoredCase StoredCase::of(const Value& values) {
  return {fmt::format("# The case as stencilsim {} ran it; format {}.\n{}", version(), format_version,
                      to_yaml(values)),
          checksums_of_files(values)};
}

bool check_same_physics(const StoredCase& before, const StoredCase& now, const schema::Type& keys) {
  // Both go through their text, which fills in the same defaults.
  const Value earlier = values_of(before, keys);
  const Value later = values_of(now, keys);
  if (const std::optional<Difference> difference = first_difference(earlier, later, may_change)) {
    refuse_to_resume(
        difference->now == difference->before
            ? fmt::format("{} is {} as before, but a param in it has changed", difference->path,
                          difference->now)
            : fmt::format("{} is {}, but was {}", difference->path, difference->now, difference->before));
  }
  const std::string known = '\n' + (before.files.empty() ? checksums_of_files(earlier) : before.files);
  std::istringstream lines(now.files);
  for (std::string line; getline(lines, line);) {
    if (known.find('\n' + line + '\n') == std::string::npos)
      refuse_to_resume(
          fmt::format("the file of {} holds other data than it did", line.substr(0, line.rfind('\t'))));
  }
  return !first_difference(earlier["time"], later["time"]);
}

}  // namespace stencilsim
