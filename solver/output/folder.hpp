// A run's output folder. A hidden list in it names the files that stencilsim wrote, which are the only ones
// that it ever deletes, and carries the lock that keeps a second run out.
#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

#include "solver/output/files.hpp"

namespace stencilsim {

namespace file_names {
inline constexpr const char* summary = "summary.json";
inline constexpr const char* index = "fields.xdmf";
inline constexpr const char* setup = "setup.h5";
/// Relative to the folder.
std::string frame(std::size_t number);
}  // namespace file_names

struct FolderRequest {
  std::filesystem::path path;
  /// It is never replaced or deleted.
  std::filesystem::path input;
  bool force = false;
  /// What the run will write, beside its case and its frames.
  std::vector<std::string> files = {};
  bool has_frames = false;
};

class Folder {
 public:
  /// Throws InputError if the folder cannot be taken. It changes nothing.
  static void check(const FolderRequest& request);

  /// Creates and locks the folder, and removes earlier results.
  explicit Folder(const FolderRequest& request);

  /// Enters a file in the list, before it is written. Any thread may call it.
  std::filesystem::path claim(const std::string& name);

  /// case.yaml, unless a file of the user's has that name.
  [[nodiscard]] const std::string& case_name() const { return case_name_; }

 private:
  std::filesystem::path path_;
  File list_;
  std::mutex mutex_;
  std::string case_name_ = "case.yaml";
};

}  // namespace stencilsim
