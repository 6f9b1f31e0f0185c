// The hidden list in an output folder. It has a line for each state in which stencilsim left a file, so a
// file is known by what it holds: a copy of the folder is still stencilsim's, and a user's file of a listed
// name is not.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "solver/output/checksum.hpp"

namespace stencilsim {

/// What the list knows a whole file by.
struct Fingerprint {
  struct Stamp {
    std::int64_t modified = 0;
    std::uint64_t hash = 0;
  };

  Checksum checksum;
  /// Covers what a checksum of samples leaves out. The hash of the whole file is compared only if the time of
  /// modification differs, as it does after an edit and in a copy.
  std::optional<Stamp> stamp = {};
};

class FileList {
 public:
  static constexpr const char* file_name = ".stencilsim-files";

  FileList() = default;
  /// Reads a folder's list. It is empty if the folder has none.
  explicit FileList(std::filesystem::path folder);

  /// True if the name is that of a run's folder in a sweep, and not of a file.
  static bool is_run(const std::string& name) { return name.ends_with('/'); }
  /// `name` is the name that the file is to have.
  static Fingerprint fingerprint(const std::filesystem::path& file, const std::string& name);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// All listed names, also those of files that are gone. The latest entry comes first.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool lists(const std::string& name) const { return entries_.contains(name); }
  /// Whether the file is there, and is as stencilsim left it.
  [[nodiscard]] bool is_own(const std::string& name) const;
  /// True if any visible file is_own(), here or in the folder of a sweep's run.
  [[nodiscard]] bool has_results() const;

  void enter_run(const std::string& name);
  void enter(const std::string& name, const Fingerprint& fingerprint);
  /// Enters a growing file. Until its next entry, a file that begins like this counts as the run's own, as
  /// long as the run's summary or case does.
  void enter_start(const std::string& name, Checksum start);
  /// The lines that the list's file still lacks.
  std::string take_new_lines() { return std::exchange(new_lines_, ""); }

 private:
  struct Entry {
    /// Every fingerprint that the file ever had, since a kill may come between an entry and its file.
    std::vector<Fingerprint> fingerprints;
    std::optional<Checksum> start;
    std::size_t last_line = 0;
  };

  [[nodiscard]] bool is_unchanged(const std::string& name, const Entry& entry) const;
  void add_line(const std::string& line);
  void read_line(const std::string& line);

  std::filesystem::path folder_;
  std::map<std::string, Entry> entries_;
  std::size_t lines_ = 0;
  std::string new_lines_;
};

}  // namespace stencilsim
