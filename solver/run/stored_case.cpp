#include "solver/run/stored_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "solver/case/differences.hpp"
#include "solver/case/document.hpp"
#include "solver/output/checksum.hpp"
#include "solver/output/file_names.hpp"

namespace stencilsim {
namespace {

constexpr std::string_view checksum_mark = "# Length and sum of ";

std::string checksums_of_files(const Value& values) {
  std::string lines;
  for_each_file(values, [&](const Value& file) {
    Checksum checksum;
    if (const std::string* const held = file.held_bytes()) {
      checksum.add(*held);
    } else {
      checksum = Checksum::of(file.text());
    }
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

/// A changed param is no change by itself: it shows in the keys that use it.
bool changes_no_result(const Value& value) {
  return value.path() == "params" || value.path() == "checkpoint" || value.path() == "snapshots.compress";
}

bool may_change(const Value& value) {
  constexpr std::array ends{"time.end", "time.steps", "time.decay"};
  constexpr std::array schedule{"every", "times", "count", "log"};
  const std::string& path = value.path();
  const auto dots = std::ranges::count(path, '.');
  const bool is_in_output =
      (path.starts_with("snapshots.") && dots == 1) || (path.starts_with("monitors.") && dots == 2);
  return changes_no_result(value) || std::ranges::count(ends, path) > 0 ||
         (is_in_output && std::ranges::count(schedule, value.key()) > 0);
}

}  // namespace

StoredCase StoredCase::of(const Value& values) {
  return {fmt::format("# The case as stencilsim {} ran it; format {}.\n{}", version(), format_version,
                      to_yaml(values)),
          checksums_of_files(values)};
}

std::optional<StoredCase> StoredCase::in(const FileList& folder) {
  const std::vector<std::string> names = folder.names();
  const auto name = std::ranges::find_if(
      names, [&](const std::string& one) { return file_names::is_case(one) && folder.is_own(one); });
  if (name == names.end()) return std::nullopt;
  StoredCase stored{text_of_file(folder.folder() / *name), ""};
  std::istringstream lines(stored.yaml);
  for (std::string line; getline(lines, line);) {
    if (line.starts_with(checksum_mark)) stored.files += line.substr(checksum_mark.size()) + '\n';
  }
  return stored;
}

std::string StoredCase::to_text() const {
  std::string text = yaml;
  std::istringstream lines(files);
  for (std::string line; getline(lines, line);) text += fmt::format("{}{}\n", checksum_mark, line);
  return text;
}

std::set<FileId> inputs_of(const Value& values) {
  std::set<FileId> inputs;
  for_each_file(values, [&](const Value& file) {
    if (file.held_bytes() != nullptr) return;
    if (const std::optional<FileId> id = FileId::of(file.text())) inputs.insert(*id);
  });
  return inputs;
}

std::optional<std::string> find_change(const StoredCase& before, const StoredCase& now,
                                       const schema::Type& keys, Leeway leeway) {
  // Both cases are read from their text, so that they get the same defaults.
  const Value earlier = values_of(before, keys);
  if (const std::optional<Difference> difference =
          first_difference(earlier, values_of(now, keys),
                           leeway == Leeway::end_and_schedules ? may_change : changes_no_result)) {
    return difference->now == difference->before
               ? fmt::format("{} is {} as before, but a param in it has changed", difference->path,
                             difference->now)
               : fmt::format("{} is {}, but was {}", difference->path, difference->now, difference->before);
  }
  const std::string known = '\n' + (before.files.empty() ? checksums_of_files(earlier) : before.files);
  std::istringstream lines(now.files);
  for (std::string line; getline(lines, line);) {
    if (known.find('\n' + line + '\n') == std::string::npos)
      return fmt::format("the file of {} holds other data than it did", line.substr(0, line.rfind('\t')));
  }
  return std::nullopt;
}

bool check_same_physics(const StoredCase& before, const StoredCase& now, const schema::Type& keys) {
  if (const std::optional<std::string> change = find_change(before, now, keys, Leeway::end_and_schedules)) {
    throw InputError({}, fmt::format("cannot resume: {}. Only the end and the schedules may change; to start "
                                     "over, use --force or another folder",
                                     *change));
  }
  return !first_difference(values_of(before, keys)["time"], values_of(now, keys)["time"]);
}

}  // namespace stencilsim
