#include "solver/output/file_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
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
    enter(name, fingerprint(folder_ / name, name));
}

// HDF5 files are only sampled: reading all of each frame again would slow the writer.
Checksum FileList::fingerprint(const fs::path& file, const std::string& name) {
  return name.ends_with(".h5") ? Checksum::of_samples(file) : Checksum::of(file);
}

std::vector<std::string> FileList::names() const {
  std::map<std::size_t, std::string, std::greater<>> by_line;
  for (const auto& [name, entry] : entries_) by_line[entry.last_line] = name;
  std::vector<std::string> all;
  for (auto& [line, name] : by_line) all.push_back(std::move(name));
  return all;
}

bool FileList::is_unchanged(const std::string& name, const Entry& entry) const {
  std::error_code not_a_file;
  const auto bytes = static_cast<std::int64_t>(file_size(folder_ / name, not_a_file));
  return !not_a_file && std::ranges::count(entry.fingerprints, bytes, &Checksum::bytes) > 0 &&
         std::ranges::count(entry.fingerprints, fingerprint(folder_ / name, name)) > 0;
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

void FileList::enter(const std::string& name, Checksum fingerprint) {
  add_line(fmt::format("{}\tis {} {}", name, fingerprint.bytes, fingerprint.sum));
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
  if (verb == "is") entry.fingerprints.push_back(checksum);
}

}  // namespace stencilsim
