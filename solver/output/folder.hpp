// The output folder of a run or a sweep. Only files that its list knows as stencilsim's own are ever deleted
// or replaced. The list also carries the lock that keeps a second run out.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "solver/output/file_list.hpp"
#include "solver/output/file_names.hpp"
#include "solver/output/files.hpp"

namespace stencilsim {

/// With its parents. Throws InputError if a file has its name, and otherwise OutputError.
void make_folder(const std::filesystem::path& path);

struct FolderRequest {
  std::filesystem::path path;
  /// The case and the files that it reads. They are never replaced or deleted.
  std::set<FileId> inputs;
  bool may_hold_results = false;
  bool has_frames = false;
  /// Whether others that say the same may have the folder too.
  bool is_shared = false;
};

/// It follows a folder that is renamed. Once it is taken, any thread may write through it.
class Folder {
 public:
  /// Locks the folder if it is one of ours. It changes nothing, and throws InputError if it cannot be taken.
  explicit Folder(FolderRequest request);

  /// What stencilsim wrote into a folder, whether or not it is still there.
  static std::vector<std::string> listed_in(const std::filesystem::path& folder) {
    return FileList(folder).names();
  }

  /// Where it lies now. Throws OutputError if it has been removed.
  [[nodiscard]] std::filesystem::path path() const { return directory_ ? directory_->path() : request_.path; }
  /// Not while another thread writes.
  [[nodiscard]] const FileList& list() const { return list_; }
  /// Whether anything has that name.
  [[nodiscard]] bool has(const std::string& name) const;
  /// Whether stencilsim wrote this file, and it is still as it was.
  [[nodiscard]] bool holds(const std::string& name) const;
  /// Whether writing it loses nothing of the user's.
  [[nodiscard]] bool may_write(const std::string& name) const;
  /// Where the case as run will lie: case.yaml, unless a file of the user's has that name.
  [[nodiscard]] std::string case_name() const;

  /// Each throws InputError unless all of these may be written.
  void require_free(const std::vector<std::string>& names) const;
  void require_free_frames(std::size_t first) const;

  void add_inputs(const std::set<FileId>& inputs) { request_.inputs.insert(inputs.begin(), inputs.end()); }
  /// Takes a file for stencilsim's own, since it has been read as such.
  void adopt(const std::string& name);
  /// Others may have added to a shared folder's list.
  void read_list();

  /// Creates the folder, if it has to. This comes before any change.
  void take();
  /// Removes earlier results, those of a sweep's runs too.
  void clear();
  /// Leaves it if it is the user's.
  void remove(const std::string& name);

  /// For a file that is written whole. The writing fails if a file of the user's has taken the name.
  Destination claim(const std::string& name);
  void claim_run(std::size_t index);
  /// For a file that grows: opens it, cut back to this start.
  File claim_growing(const std::string& name, Checksum start);
  /// Says how such a file begins by now, or all that it holds in the end.
  void enter_start(const std::string& name, Checksum start);
  void enter(const std::string& name, Checksum whole);
  /// With the flags of open(2).
  [[nodiscard]] File open(const std::string& name, int flags) const;
  /// Waits until the list and the names of the files would outlast a loss of power.
  void sync();

 private:
  void lock_and_read(bool may_hold_results);
  [[nodiscard]] std::filesystem::path anchor() const;
  [[nodiscard]] bool is_input(const std::string& name) const;
  /// Each throws OutputError.
  void require_still_taken() const;
  void require_still_free(const std::string& name) const;
  template <class Change>
  void change_list(const Change& change);

  FolderRequest request_;
  std::optional<Directory> directory_;
  std::optional<File> list_file_;
  FileList list_;
  mutable std::mutex list_mutex_;
};

}  // namespace stencilsim
