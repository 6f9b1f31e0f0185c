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

/// The same for all names of a file.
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
  /// With the flags of open(2). `shown` is what messages call it.
  File(const std::filesystem::path& path, int flags, std::filesystem::path shown);
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  [[nodiscard]] std::int64_t size() const;
  [[nodiscard]] FileId id() const;
  /// A path that leads to it whatever it is called by now.
  [[nodiscard]] std::filesystem::path anchor() const;

  /// All of it or, as far as the file allows, none.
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
  /// The path that it was opened by, unless it has moved. Throws OutputError if it has been removed.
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

/// The same for a text too long to hold: `write` hands it over piece by piece.
using TextSink = std::function<void(std::string_view)>;
void write_whole_in_pieces(const Destination& destination, const std::function<void(const TextSink&)>& write);

/// Empty if it cannot be read.
std::string text_of_file(const std::filesystem::path& path);

}  // namespace stencilsim
