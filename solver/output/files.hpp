// Writing files so that a kill or a full disk never leaves half of one in sight.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "solver/output/destination.hpp"

namespace stencilsim {

/// Identifies a file, whichever link or path leads to it.
struct FileId {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  /// Empty if there is no such file.
  static std::optional<FileId> of(const std::filesystem::path& path);
  auto operator<=>(const FileId&) const = default;
};

/// An open file descriptor. Failures throw OutputError, with the file's name.
class File {
 public:
  /// Takes the flags of open(2). `shown` is the path that messages show.
  File(const std::filesystem::path& path, int flags, std::filesystem::path shown);
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  [[nodiscard]] std::int64_t size() const;
  [[nodiscard]] FileId id() const;
  /// A path that leads to the file even after it has been renamed.
  [[nodiscard]] std::filesystem::path anchor() const;

  /// Appends all the bytes. On an error it cuts the file back to its old length, if it can.
  void append(std::string_view bytes);
  void sync();
  void truncate(std::int64_t bytes);
  /// Takes a lock that ends with this object, or with the process. False if another's is in the way.
  [[nodiscard]] bool try_lock(bool is_shared = false) const;
  void wait_for_lock() const;

 private:
  [[noreturn]] void fail(int error) const;

  std::filesystem::path shown_;
  int descriptor_;
};

/// A folder that is held open, so that it is not mistaken for another that takes its name.
class Directory {
 public:
  explicit Directory(const std::filesystem::path& path);

  [[nodiscard]] std::filesystem::path anchor() const { return file_.anchor(); }
  /// Where the folder lies now: the given path, unless it has moved. Throws OutputError if it has been
  /// removed.
  [[nodiscard]] std::filesystem::path path() const;
  [[nodiscard]] File open(const std::string& name, int flags) const {
    return {anchor() / name, flags, given_ / name};
  }

 private:
  std::filesystem::path given_;
  File file_;
};

/// Where a file lies, hidden, while it is being written.
std::filesystem::path temporary_for(const std::filesystem::path& path);

/// Lets `write` fill a temporary file, syncs it, and renames it.
void write_whole(const Destination& destination,
                 const std::function<void(const std::filesystem::path&)>& write);

void write_whole_text(const Destination& destination, std::string_view text);

using AddText = std::function<void(std::string_view)>;
/// Like write_whole_text(), for a text too long to hold: `write` hands it over piece by piece.
void write_whole_in_pieces(const Destination& destination, const std::function<void(const AddText&)>& write);

/// True for a symbolic link, and for a file with several hard links.
bool is_linked(const std::filesystem::path& path);
/// Breaks a link, so that changes to the file no longer show under its other names.
void replace_by_copy(const Destination& destination);

/// Returns an empty text if the file cannot be read.
std::string text_of_file(const std::filesystem::path& path);

}  // namespace stencilsim
