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

/// Creates a folder with its parents. Throws InputError if a file has its name, and OutputError for any other
/// failure.
void make_folder(const std::filesystem::path& path);

struct FolderRequest {
  std::filesystem::path path;
  /// The case and the files that it reads. They are never replaced or deleted.
  std::set<FileId> inputs;
  bool may_hold_results = false;
  bool has_frames = false;
  /// If true, other processes that also ask to share may have the folder at the same time.
  bool is_shared = false;
};

/// An output folder, which is followed if it is renamed. After take(), any thread may write through it.
class Folder {
 public:
  /// Locks the folder if it is one of ours. It changes nothing, and throws InputError if it cannot be taken.
  explicit Folder(FolderRequest request);

  /// What stencilsim wrote into a folder, whether or not it is still there.
  static std::vector<std::string> listed_in(const std::filesystem::path& folder) {
    return FileList(folder).names();
  }

  /// Where the folder lies now. Throws OutputError if it has been removed.
  [[nodiscard]] std::filesystem::path path() const { return directory_ ? directory_->path() : request_.path; }
  /// Do not call it while another thread writes.
  [[nodiscard]] const FileList& list() const { return list_; }
  /// Whether anything has that name.
  [[nodiscard]] bool has(const std::string& name) const;
  /// Whether stencilsim wrote this file, and it is still as it was.
  [[nodiscard]] bool holds(const std::string& name) const;
  /// True if writing a file of that name would lose nothing of the user's.
  [[nodiscard]] bool may_write(const std::string& name) const;
  /// Where the case as run will lie: case.yaml, unless a file of the user's has that name.
  [[nodiscard]] std::string case_name() const;

  /// Throws InputError unless all these files may be written.
  void require_free(const std::vector<std::string>& names) const;
  /// Like require_free(), for the frames from number `first` on.
  void require_free_frames(std::size_t first) const;

  void add_inputs(const std::set<FileId>& inputs) { request_.inputs.insert(inputs.begin(), inputs.end()); }
  /// Lists a file as stencilsim's own, once it has been read and found to be so.
  void adopt(const std::string& name);
  /// Reads the list again, since other processes may have added to that of a shared folder.
  void read_list();

  /// Creates and locks the folder, if it has to. Call it before any change.
  void take();
  /// Removes earlier results, those of a sweep's runs too. The folder must not be shared.
  void clear();
  /// Removes a file, unless it is the user's.
  void remove(const std::string& name);

  /// Says where to write a whole file. The writing fails if a file of the user's has taken the name.
  Destination claim(const std::string& name);
  void claim_run(std::size_t index);
  /// Opens a file that grows, cut back to the length of `start`. A link is first replaced by a copy.
  File claim_growing(const std::string& name, Checksum start);
  /// Lists a growing file by how it begins; enter() lists it by all that it holds in the end.
  void enter_start(const std::string& name, Checksum start);
  void enter(const std::string& name, const Fingerprint& whole);
  /// Takes the flags of open(2).
  [[nodiscard]] File open(const std::string& name, int flags) const;
  /// Waits until the list and the names of the files would outlast a loss of power.
  void sync();

 private:
  void lock_and_read(bool may_hold_results);
  /// Gives the folder a list of its own if a backup by `cp -al` shares it, and moves the lock there.
  void break_link_of_list();
  [[nodiscard]] Destination destination_of(const std::string& name) const;
  [[nodiscard]] std::filesystem::path anchor() const;
  [[nodiscard]] bool is_input(const std::string& name) const;
  /// These two checks throw OutputError.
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
