#include "solver/output/file_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <ranges>
#include <sstream>

#include "solver/output/bare_names.hpp"
#include "solver/output/file_names.hpp"

namespace stencilsim {
namespace {

namespace fs = std::filesystem;

/// Anyone can edit the list, so a name that leads out of the folder is ignored.
bool stays_inside(const std::string& name) {
  if (FileList::is_run(name))
    return name.size() > 1 && name.find_first_not_of("0123456789") == name.size() - 1;
  const fs::path parent = fs::path(name).parent_path();
  return !name.empty() && (parent.empty() || parent == file_names::frames);
}

Checksum checksum_of(const fs::path& file, const std::string& name) {
  return name.ends_with(".h5") ? Checksum::of_samples(file) : Checksum::of(file);
}

std::int64_t time_of_modification(const fs::path& file) {
  std::error_code ignored;
  return last_write_time(file, ignored).time_since_epoch().count();
}

}  // namespace

FileList::FileList(fs::path folder) : folder_(std::move(folder)) {
  std::ifstream list(folder_ / file_name);
  bool has_fingerprints = false;
  for (std::string line; getline(list, line);) {
    read_line(line);
    has_fingerprints = has_fingerprints || line.find('\t') != std::string::npos;
  }
  if (has_fingerprints) return;
  std::vector<std::string> bare = names();
  std::ranges::reverse(bare);
  for (const std::string& name : own_among_bare_names(folder_, bare))
    enter(name, {checksum_of(folder_ / name, name)});
}

Fingerprint FileList::fingerprint(const fs::path& file, const std::string& name) {
  Fingerprint found{checksum_of(file, name)};
  // A checkpoint needs no stamp, since even a damaged one may be replaced.
  if (name.ends_with(".h5") && name != file_names::checkpoint &&
      found.checksum.bytes > Checksum::sampled_bytes)
    found.stamp = Fingerprint::Stamp{time_of_modification(file), fast_hash_of(file)};
  return found;
}

std::vector<std::string> FileList::names() const {
  std::map<std::size_t, std::string, std::greater<>> by_line;
  for (const auto& [name, entry] : entries_) by_line[entry.last_line] = name;
  std::vector<std::string> all;
  for (auto& [line, name] : by_line) all.push_back(std::move(name));
  return all;
}

bool FileList::is_unchanged(const std::string& name, const Entry& entry) const {
  const fs::path file = folder_ / name;
  std::error_code not_a_file;
  const auto bytes = static_cast<std::int64_t>(file_size(file, not_a_file));
  if (not_a_file) return false;
  std::optional<Checksum> checksum;
  return std::ranges::any_of(entry.fingerprints | std::views::reverse, [&](const Fingerprint& known) {
    if (known.checksum.bytes != bytes) return false;
    if (!checksum) checksum = checksum_of(file, name);
    return known.checksum == checksum &&
           (!known.stamp || known.stamp->modified == time_of_modification(file) ||
            known.stamp->hash == fast_hash_of(file));
  });
}

bool FileList::is_own(const std::string& name) const {
  const auto found = entries_.find(name);
  if (found == entries_.end()) return false;
  if (is_unchanged(name, found->second)) return true;
  const std::optional<Checksum>& start = found->second.start;
  const fs::path file = folder_ / name;
  if (std::error_code ignored; !start || !is_regular_file(file, ignored)) return false;
  return (is_empty(file) || Checksum::of(file, start->bytes) == *start) &&
         std::ranges::any_of(entries_, [&](const auto& other) {
           return (other.first == file_names::summary || file_names::is_case(other.first)) &&
                  is_unchanged(other.first, other.second);
         });
}

bool FileList::has_results() const {
  return std::ranges::any_of(entries_, [&](const auto& entry) {
    const std::string& name = entry.first;
    return is_run(name) ? FileList(folder_ / name).has_results() : !name.starts_with('.') && is_own(name);
  });
}

void FileList::enter_run(const std::string& name) { add_line(name); }

void FileList::enter(const std::string& name, const Fingerprint& fingerprint) {
  const auto& [checksum, stamp] = fingerprint;
  add_line(fmt::format("{}\tis {} {}{}", name, checksum.bytes, checksum.sum,
                       stamp ? fmt::format(" {} {}", stamp->modified, stamp->hash) : ""));
}

void FileList::enter_start(const std::string& name, Checksum start) {
  add_line(fmt::format("{}\tbegins {} {}", name, start.bytes, start.sum));
}

void FileList::add_line(const std::string& line) {
  read_line(line);
  new_lines_ += line + '\n';
}

void FileList::read_line(const std::string& line) {
  std::istringstream words(line);
  std::string name;
  if (!getline(words, name, '\t') || !stays_inside(name)) return;
  Entry& entry = entries_[name];
  entry.last_line = lines_++;
  std::string verb;
  Checksum checksum;
  if (!(words >> verb >> checksum.bytes >> checksum.sum)) return;
  entry.start = verb == "begins" ? std::optional(checksum) : std::nullopt;
  if (verb != "is") return;
  entry.fingerprints.push_back({checksum});
  if (Fingerprint::Stamp stamp; words >> stamp.modified >> stamp.hash)
    entry.fingerprints.back().stamp = stamp;
}

}  // namespace stencilsim
