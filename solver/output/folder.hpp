// The output folder of a run or a sweep. A hidden list in it names the files that stencilsim wrote, which are
// the only ones that it ever deletes, and carries the lock that keeps a second run out.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "solver/output/files.hpp"

namespace stencilsim {

namespace file_names {
inline constexpr const char* summary = "summary.json";
inline constexpr const char* checkpoint = "checkpoint.h5";
inline constexpr const char* index = "fields.xdmf";
inline constexpr const char* setup = "setup.h5";
inline constexpr const char* preview = "preview.png";
inline constexpr const char* frames = "snapshots";
/// Relative to the folder.
std::string frame(std::size_t number);
/// The folder of one run of a sweep, with a slash at its end.
std::string run(std::size_t number);
}  // namespace file_names

/// With its parents. Throws InputError if a file has its name, and otherwise OutputError.
void make_folder(const std::filesystem::path& path);

struct FolderRequest {
  std::filesystem::path path;
  /// It is never replaced or deleted.
  std::filesystem::path input;
  bool may_hold_results = false;
  /// What the run will write, beside its case and its frames.
  std::vector<std::string> files = {};
  bool has_frames = false;
  /// Whether others that say the same may have the folder too.
  bool is_shared = false;
};

class Folder {
 public:
  /// Locks the folder if it is one of ours. It changes nothing, and throws InputError if it cannot be taken.
  explicit Folder(FolderRequest request);

  /// What stencilsim wrote into a folder, whether or not it is still there.
  static std::set<std::string> listed_in(const std::filesystem::path& folder);

  /// Creates the folder, if it has to. This comes before any change.
  void take();
  /// Throws InputError if the user has a file of one of these names.
  void require_free(const std::vector<std::string>& names);
  /// Removes earlier results, those of a sweep's runs too.
  void clear();
  /// Enters a file in the list, before it is written. Any thread may call it.
  std::filesystem::path claim(const std::string& name);

  [[nodiscard]] const std::filesystem::path& path() const { return request_.path; }
  /// Whether an earlier run wrote this file, and it is still there.
  [[nodiscard]] bool holds(const std::string& name) const;
  /// Where the case as run lies, or will: case.yaml, unless a file of the user's has that name.
  [[nodiscard]] std::string case_name() const;

 private:
  void lock_and_check();
  void read_list();

  FolderRequest request_;
  std::optional<File> list_;
  std::set<std::string> earlier_;
  std::mutex mutex_;
};

}  // namespace stencilsim
