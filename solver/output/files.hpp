// Writing files so that a kill or a full disk never leaves half of one in sight.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace stencilsim {

/// An open file descriptor. Failures throw OutputError, with the file's name.
class File {
 public:
  /// With the flags of open(2).
  File(std::filesystem::path path, int flags);
  File(File&& other) noexcept;
  File& operator=(File&&) = delete;
  ~File();

  /// All of it or, as far as the file allows, none.
  void append(std::string_view bytes);
  void sync();
  void truncate(std::int64_t bytes);
  /// Takes a lock that ends with this object, or with the process. False if another's is in the way.
  [[nodiscard]] bool try_lock(bool is_shared = false) const;
  void wait_for_lock() const;

 private:
  [[noreturn]] void fail(int error) const;

  std::filesystem::path path_;
  int descriptor_;
};

/// Where a file lies, hidden, while it is being written.
std::filesystem::path temporary_for(const std::filesystem::path& path);

/// Lets `write` fill a temporary file, syncs it, and renames it to `path`.
void write_whole(const std::filesystem::path& path,
                 const std::function<void(const std::filesystem::path&)>& write);

void write_whole_text(const std::filesystem::path& path, std::string_view text);

/// The same for a text too long to hold: `write` hands it over piece by piece.
using TextSink = std::function<void(std::string_view)>;
void write_whole_in_pieces(const std::filesystem::path& path,
                           const std::function<void(const TextSink&)>& write);

/// Empty if it cannot be read.
std::string text_of_file(const std::filesystem::path& path);

}  // namespace stencilsim
